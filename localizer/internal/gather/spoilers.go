package gather

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

var (
	// writing finds a name that is assigned, or whose object is told to change.
	writing = regexp.MustCompile(`(\w+)(?:\[.*\])?\s*(?:[-+*/|&^]?=[^=]|\+\+|--|\.(?:put|add|set|remove|clear|push|pop|offer|poll|compute|merge|increment|decrement|getAnd|append|register|reset)\w*\()|(?:\+\+|--)(\w+)`)
	// writingGlobal finds a change to the JDK's own state.
	writingGlobal = regexp.MustCompile(`\bSystem\.(?:set|clear)\w+\(|\.setDefault\w*\(`)
	name          = regexp.MustCompile(`\w+`)
)

// Spoiler describes a test after which another one failed, with its lines that write what the other one names.
func (s *Suite) Spoiler(t *Test, own, victim *trace.Trace) *store.Spoiler {
	spoiler := &store.Spoiler{Label: strings.Trim(t.Class[strings.LastIndexByte(t.Class, '.')+1:]+"."+t.Name, ".")}
	if _, method := s.Index.Test(t.Class, t.Name, near(t.Run)); method != nil {
		spoiler.Test = method.Key()
	}
	r := newResolver(s.Index)
	read, alsoRan := map[string]bool{}, map[store.Place]bool{}
	for place, text := range s.linesOf(r.trace(victim.Runs)) {
		alsoRan[place] = true
		for _, word := range name.FindAllString(text, -1) {
			read[word] = true
		}
	}
	fields := s.fieldsAmong(read)
	// The likeliest kind of write that there is wins: to static state, by code that only the spoiler ran.
	var byKind [4][]store.Place
	for place, text := range s.linesOf(r.trace(own.Runs)) {
		static, writes := writingGlobal.MatchString(text), false
		for _, match := range writing.FindAllStringSubmatch(text, -1) {
			isStatic, isField := fields[match[1]+match[2]]
			static, writes = static || isStatic, writes || isField && s.Holder(place.Path, place.Line).Kind == code.KindMethod
		}
		kind := 0
		if !static {
			kind += 2
		}
		if alsoRan[place] {
			kind++
		}
		if static || writes {
			byKind[kind] = append(byKind[kind], place)
		}
	}
	if i := slices.IndexFunc(byKind[:], func(places []store.Place) bool { return places != nil }); i >= 0 {
		spoiler.Writes = byKind[i]
	}
	return spoiler
}

// linesOf yields the lines that a test ran itself, with their text.
func (s *Suite) linesOf(t *evidence.Trace) iter.Seq2[store.Place, string] {
	return func(yield func(store.Place, string) bool) {
		for _, run := range t.Runs {
			lines := strings.Split(s.Index.Code(run.Element), "\n")
			for _, line := range run.Lines {
				if at := int(line) - run.Element.StartLine; !run.InitOnly && at < len(lines) && !yield(store.Place{Path: run.Element.Path, Line: int(line)}, lines[at]) {
					return
				}
			}
		}
	}
}

// fieldsAmong tells, of the names that are those of fields, whether any of these is static.
func (s *Suite) fieldsAmong(names map[string]bool) map[string]bool {
	static := map[string]bool{}
	for _, f := range s.Index.Files() {
		for _, e := range slices.Concat(f.Elements, f.Declarations) {
			if e.IsField() && names[e.Name] {
				static[e.Name] = static[e.Name] || e.Kind == code.KindStaticInitializer || slices.Contains(strings.Fields(s.Index.Code(e)), "static")
			}
		}
	}
	return static
}
