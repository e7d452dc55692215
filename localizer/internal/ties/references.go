package ties

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
)

var identifier = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)

// reference is a line that names an element or a file. A line of 0 is the element as a whole.
type reference struct {
	line    int
	element *code.Element
	file    *resource.File
}

// references finds what code refers to without running it.
type references struct {
	*corpus
	known map[*code.Element][]reference
	// files holds the resources by their stems, and settings the parts of properties and YAML by their keys.
	files    map[string][]*resource.File
	settings map[term][]*code.Element
	// bound holds the settings by the names that code may have for them.
	bound map[term][]*code.Element
}

func newReferences(c *corpus) *references {
	r := &references{c, map[*code.Element][]reference{}, map[string][]*resource.File{}, map[term][]*code.Element{}, map[term][]*code.Element{}}
	for _, f := range c.resources.Files {
		if f.IsSource() {
			continue
		}
		r.files[stem(f.Path)] = append(r.files[stem(f.Path)], f)
		if c.paths[f.Path] && isSettings(f) {
			for _, part := range f.Parts() {
				r.settings[termOf(part.Name)] = append(r.settings[termOf(part.Name)], part)
				if last := lastWords(part.Name); last != "" && c.isBound(part.Name) {
					r.bound[last] = append(r.bound[last], part)
				}
			}
		}
	}
	return r
}

// isBound reports whether the header of a class names a start of the key, and so may take its values.
func (c *corpus) isBound(key string) bool {
	for end := strings.LastIndexByte(key, '.'); end > 0; end = strings.LastIndexByte(key[:end], '.') {
		if slices.ContainsFunc(c.holders[termOf(key[:end])], func(e *code.Element) bool { return e.Kind == code.KindClass }) {
			return true
		}
	}
	return false
}

// of returns what an element's lines refer to.
func (r *references) of(e *code.Element) []reference {
	found, ok := r.known[e]
	if ok {
		return found
	}
	for _, class := range r.declared[e.Class.Simple] {
		if class.Kind == code.KindClass && class.Class == e.Class && class != e {
			found = append(found, reference{element: class})
		}
	}
	for i, text := range strings.Split(r.index.Code(e), "\n") {
		line := e.StartLine + i
		if line <= e.Line {
			line = 0 // Annotations count whenever the element does.
		}
		if e.InFile() {
			found = r.named(found, text, 0)
			continue
		}
		for _, name := range identifier.FindAllString(text, -1) {
			if len(r.bound) > 0 {
				for _, part := range r.bound[termOf(accessor.ReplaceAllString(name, "$1"))] {
					found = append(found, reference{line: line, element: part})
				}
			}
			for _, target := range r.declared[name] {
				if target != e && (target.Path == e.Path || strings.Contains(r.index.Text(e.Path), target.Class.Simple) || target.Class.IsFile) {
					found = append(found, reference{line: line, element: target})
				}
			}
		}
		for _, text := range literal.FindAllString(text, -1) {
			found = r.named(found, text, line)
		}
	}
	r.known[e] = found
	return found
}

// named adds the settings and files that a text names.
func (r *references) named(found []reference, text string, line int) []reference {
	for _, whole := range compound.FindAllString(text, -1) {
		if strings.Contains(whole, ".") || len(whole)+len(`""`) == len(text) {
			for _, part := range r.settings[termOf(whole)] {
				found = append(found, reference{line: line, element: part})
			}
		}
		if strings.ContainsAny(whole, "./") || len(whole)+len(`""`) == len(text) {
			for _, f := range r.filesCalled(whole) {
				found = append(found, reference{line: line, file: f})
			}
		}
	}
	return found
}

// filesCalled returns the resources whose paths end in a name, with or without their extensions.
func (r *references) filesCalled(name string) (files []*resource.File) {
	for _, f := range r.files[stem(name)] {
		bare := strings.TrimSuffix(f.Path, path.Ext(f.Path))
		if strings.HasSuffix("/"+f.Path, "/"+name) || strings.HasSuffix("/"+bare, "/"+name) || strings.HasSuffix(name, "/"+f.Path) {
			files = append(files, f)
		}
	}
	return files
}

// lineAfter matches what follows a file's name where a message gives a line of it.
var lineAfter = regexp.MustCompile(`(?i)^(?::|[^\n]{0,60}?\bline(?:Number)?[ :=]+)(\d+)`)

// place is a file that a message names, and a line of it or 0.
type place struct {
	path string
	line int
}

// placesIn returns the places that messages name.
func (r *references) placesIn(messages string) (places []place) {
	for _, at := range compound.FindAllStringIndex(messages, -1) {
		name := messages[at[0]:at[1]]
		if !strings.ContainsAny(name, "./") {
			continue
		}
		var line int
		if match := lineAfter.FindStringSubmatch(messages[at[1]:min(at[1]+100, len(messages))]); match != nil {
			line, _ = strconv.Atoi(match[1])
		}
		// A message may give the path of the build's copy of a file.
		files := r.filesCalled(name)
		for rest := name; files == nil && strings.Contains(rest, "/") && path.Ext(rest) != ""; files = r.filesCalled(rest) {
			_, rest, _ = strings.Cut(rest, "/")
		}
		for _, f := range files {
			places = append(places, place{f.Path, line})
		}
		if line > 0 && files == nil {
			for _, f := range r.index.Files() {
				if !f.Test && path.Base(f.Path) == name {
					places = append(places, place{f.Path, line})
				}
			}
		}
	}
	return slices.Compact(places)
}

// holder returns the innermost element at a place, or nil.
func (r *references) holder(p place) (found *code.Element) {
	source, _ := r.index.File(p.path)
	elements := slices.Concat(source.Elements, source.Declarations)
	if f := r.resources.File(p.path); f != nil {
		elements = f.Parts()
	}
	for _, e := range elements {
		if e.Holds(p.line) && (found == nil || e.StartLine > found.StartLine) {
			found = e
		}
	}
	return found
}

// users returns the elements whose references count for a failure, the last to run first, with the
// lines of each that ran. With no trace, those are nil and all lines count.
func users(f *evidence.Failure) []*evidence.Run {
	if f.Trace == nil {
		var runs []*evidence.Run
		if f.Test != nil {
			runs = append(runs, &evidence.Run{Element: f.Test})
		}
		for c := range f.Candidates() {
			runs = append(runs, &evidence.Run{Element: c.Element})
		}
		return runs
	}
	last := func(r *evidence.Run) int64 {
		if r.Detail == nil {
			return 0
		}
		return r.Detail.Last
	}
	return slices.SortedStableFunc(slices.Values(f.Trace.Runs), func(a, b *evidence.Run) int { return int(last(b) - last(a)) })
}

// sameStatement reports whether no statement ends from one line of an element up to another.
func (r *references) sameStatement(e *code.Element, from, to int) bool {
	if from == to {
		return true
	}
	lines := strings.Split(r.index.Code(e), "\n")
	return to-e.StartLine <= len(lines) && !slices.ContainsFunc(lines[from-e.StartLine:to-e.StartLine], func(line string) bool {
		return strings.ContainsAny(line, ";{}")
	})
}
