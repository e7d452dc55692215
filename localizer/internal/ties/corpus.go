package ties

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
)

// These bound the search. docs/ranking.md states them.
const (
	// smallProject is the most production files of which all are searched.
	smallProject = 500
	mostParts    = 30_000
	// A word can be a slip of another if it has nearMissLetters, and at most nearMissHolders hold it.
	nearMissLetters = 5
	nearMissHolders = 2
)

var (
	version = regexp.MustCompile(`<(dependency|parent)>|[>:"']\d+\.\d+`)
	// emptyObject matches an initializer that has no value to be wrong.
	emptyObject = regexp.MustCompile(`=\s*new [\w.]+(<.*>)?\(\)\s*;`)
)

// corpus holds the words of the elements that a failure may be tied to.
type corpus struct {
	index     code.Index
	resources resource.Set
	// paths are the files that are searched, and terms the words of their elements.
	paths   map[string]bool
	terms   map[*code.Element]terms
	holders map[term][]*code.Element
	// declared holds, by name, what code can refer to and not run.
	declared map[string][]*code.Element
	// named holds the elements by their own names, and owners the words of the line above a part.
	named  map[term][]*code.Element
	owners map[*code.Element]terms
	routes []route
	// spelled holds the names that no compiler checks. byStart has the rare ones by their first letter,
	// and nearMisses what was found among those.
	spelled    terms
	byStart    map[byte][]term
	nearMisses map[term][]term
	dangling   map[string]terms
}

func newCorpus(ctx context.Context, index code.Index, resources resource.Set, e *evidence.Evidence, clues []*clues) *corpus {
	c := &corpus{
		index: index, resources: resources, paths: map[string]bool{}, terms: map[*code.Element]terms{}, holders: map[term][]*code.Element{},
		declared: map[string][]*code.Element{}, named: map[term][]*code.Element{}, owners: map[*code.Element]terms{},
		spelled: terms{}, dangling: map[string]terms{}, byStart: map[byte][]term{}, nearMisses: map[term][]term{},
	}
	near, named := map[string]bool{}, terms{}
	for element := range e.Bodies {
		near[element.Path] = true
	}
	for element := range e.Edits {
		near[element.Path] = true
	}
	for _, clue := range clues {
		maps.Copy(named, clue.names)
		if clue.Trace != nil {
			for _, file := range clue.Trace.Loaded {
				near[file] = true
			}
		}
	}
	production := slices.DeleteFunc(slices.Clone(index.Files()), func(f code.File) bool { return f.Test })
	for _, f := range production {
		if len(production) <= smallProject || near[f.Path] || named.has(stem(f.Path)) {
			c.addSource(ctx, f)
		}
	}
	for _, f := range resources.Files {
		// Tests read most of their data by name. Frameworks find the rest at the top of the class path.
		isUsed := !f.IsTestData() || strings.HasSuffix(path.Dir(f.Path), "/resources") || near[f.Path] || named.has(stem(f.Path))
		if isUsed && len(c.terms) < mostParts && ctx.Err() == nil {
			c.addResource(f)
		}
	}
	for _, element := range slices.SortedFunc(maps.Keys(e.Edits), code.CompareElements) {
		if c.terms[element] == nil {
			c.add(element, terms{}.addText(element.Name).addText(secret.MaskSetting(e.Edits[element].After)))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.spelled)) {
		if len(key) >= nearMissLetters && key[0] > ':' && len(c.holders[key]) <= nearMissHolders {
			c.byStart[key[0]] = append(c.byStart[key[0]], key)
		}
	}
	return c
}

func (c *corpus) addResource(f *resource.File) {
	c.paths[f.Path] = true
	// above holds the parts that the present one is indented under.
	var above []*code.Element
	for _, part := range f.Parts() {
		// Facts quote these words.
		text := secret.MaskSetting(c.index.Code(part))
		words := terms{}.addText(part.Name).addText(text)
		if f.Build {
			// Of a build file, what can fail a test with no edit is a version.
			if version.MatchString(text) {
				c.add(part, terms{}.addLibraries(text))
			}
			continue
		}
		for len(above) > 0 && above[len(above)-1].Column >= part.Column {
			above = above[:len(above)-1]
		}
		if len(above) > 0 {
			c.owners[part] = c.terms[above[len(above)-1]]
		}
		above = append(above, part)
		c.add(part, words)
		c.spelled.addNames(text).add(part.Name)
		// A key of one plain word is in many a message by chance.
		if isSettings(f) && (strings.Contains(part.Name, ".") || lastWords(part.Name) != "") {
			c.named[termOf(part.Name)] = append(c.named[termOf(part.Name)], part)
		}
	}
}

func (c *corpus) addSource(ctx context.Context, f code.File) {
	if ctx.Err() != nil {
		return
	}
	c.paths[f.Path] = true
	c.routes = append(c.routes, routesOf(f, c.index)...)
	for _, e := range slices.Concat(f.Elements, f.Declarations) {
		text := secret.MaskTokens(c.index.Code(e))
		words := terms{}.addLiterals(text)
		c.spelled.addNames(strings.Join(literal.FindAllString(text, -1), " "))
		if e.IsField() || !e.HasBody() {
			words.addText(text)
			// Little can be wrong with a bare field or class, and every method refers to some.
			if strings.Contains(text, "@") || e.HasBody() && !emptyObject.MatchString(text) || e.Kind == code.KindBodiless {
				c.declared[e.Name] = append(c.declared[e.Name], e)
			}
		} else {
			// The names in a body say what it calls, which a trace tells better.
			words.addText(header(e, text, 1))
		}
		c.add(e, words.addText(e.Name))
		if e.Kind != code.KindConstructor {
			c.named[termOf(e.Name)] = append(c.named[termOf(e.Name)], e)
		}
	}
}

// header returns an element's lines before that of its name, and some more.
func header(e *code.Element, text string, more int) string {
	lines := strings.SplitAfter(text, "\n")
	return strings.Join(lines[:min(e.Line-e.StartLine+more, len(lines))], "")
}

func isSettings(f *resource.File) bool {
	return slices.Contains([]string{".properties", ".yml", ".yaml"}, path.Ext(f.Path))
}

func (c *corpus) add(e *code.Element, words terms) {
	c.terms[e] = words
	for key := range words {
		c.holders[key] = append(c.holders[key], e)
	}
}

// stem returns a file's name without its folder and extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
