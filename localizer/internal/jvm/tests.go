package jvm

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Test finds a report's test in source. The method may be one that the class inherits. Either
// result is nil if nothing fits, and the method also if several fit equally. near is as in [code.Symbol].
func (x *Index) Test(className, name, near string) (*code.Class, *code.Element) {
	h := x.hierarchy()
	classes := x.nearest(h.spelled.get(strings.TrimSpace(className), x.testClasses), near)
	if len(classes) == 0 {
		return nil, nil
	}
	// Some versions of Surefire report a @Nested test under its outer class.
	for candidates := classes; len(candidates) > 0; candidates = MemberClasses(candidates) {
		for _, c := range candidates {
			if m := h.testMethod(c, strings.TrimSpace(name)); m != nil {
				return &c.Class, &m.Element
			}
		}
	}
	return &classes[0].Class, nil
}

// MemberClasses returns the classes nested in others, less the local ones.
func MemberClasses(of []*Class) (members []*Class) {
	for _, outer := range of {
		for _, c := range outer.Nested {
			if c.Holder == nil {
				members = append(members, c)
			}
		}
	}
	return members
}

// leadingName returns the identifier or qualified name with which text starts.
func leadingName(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && !strings.ContainsRune("_$.", r)
	})
	if end < 0 {
		return text
	}
	return text[:end]
}

// testClasses tries the ways in which reports name a class, from the most exact.
func (x *Index) testClasses(reported string) []*Class {
	h, name := x.hierarchy(), leadingName(reported)
	keep := func(classes []*Class, accept func(*Class) bool) []*Class {
		return slices.DeleteFunc(slices.Clone(classes), func(c *Class) bool { return !accept(c) })
	}
	exact := keep(x.classes[shape(name)], func(c *Class) bool { return c.Name == name })
	if len(exact) > 0 && (name == reported || strings.Contains(name, ".")) {
		return exact
	}
	var displayed []*Class
	for _, f := range x.files {
		if f.Test {
			displayed = append(displayed, keep(f.unit.Classes, func(c *Class) bool { return c.isDisplayedAs(reported) })...)
		}
	}
	if len(displayed) == 0 {
		// Surefire takes the group around a Kotest test for its class.
		for _, m := range h.Named(reported) {
			if m.Holder != nil && m.isTest() && !slices.Contains(displayed, m.Owner) {
				displayed = append(displayed, m.Owner)
			}
		}
	}
	if len(displayed) > 0 {
		return displayed
	}
	dotted := "." + strings.ReplaceAll(name, "$", ".")
	return keep(h.tests[LastName(dotted)], func(c *Class) bool {
		own := "." + strings.ReplaceAll(c.Name, "$", ".")
		// A report may lack the package and outer class, or put a suite's name in front.
		return strings.HasSuffix(own, dotted) || c.Unit.Package != "" && strings.HasSuffix(dotted, own)
	})
}

// isDisplayedAs accepts a class's display name, alone or after those of the classes around it.
func (c *Class) isDisplayedAs(reported string) bool {
	own := strings.ReplaceAll(c.Declared, "_", " ")
	if a, ok := Annotated(c.Annotations, "DisplayName"); ok && len(a.Values) > 0 {
		own = strings.TrimSpace(a.Values[0])
	}
	before, ok := strings.CutSuffix(reported, own)
	if !ok || own == "" {
		return false
	}
	return before == "" || c.Outer != nil && c.Outer.isDisplayedAs(strings.TrimRight(before, " $.,>"))
}

// invocation matches what runners add to a name for one run of many.
var invocation = regexp.MustCompile(`(\s*\[.*\].*|\s*\(.*\))$`)

func (h *Hierarchy) testMethod(c *Class, name string) *Method {
	r := h.roster(c)
	if displayed := r.byDisplayName[name]; len(displayed) == 1 {
		return displayed[0]
	}
	if m := sentenceTest(r.sentences, name); m != nil {
		return m
	}
	// Android and some suites put a prefix or the class before the name.
	word := leadingName(strings.TrimPrefix(name, c.Name+"#"))
	if m := namedTest(r.byName[LastName(word)], LastName(word), name); m != nil && !strings.HasPrefix(name, word+" ") {
		return m
	}
	bare := invocation.ReplaceAllString(name, "")
	if displayed := r.byDisplayName[bare]; len(displayed) == 1 && bare != "" {
		return displayed[0]
	}
	if m := namedTest(r.byName[word], word, name); m != nil && m.isTest() {
		return m
	}
	// The name of an internal function ends in that of its module.
	if own, _, mangled := strings.Cut(word, "$"); mangled && len(r.byName[own]) == 1 && r.byName[own][0].isTest() {
		return r.byName[own][0]
	}
	return repeatedTest(r.repeated, name)
}

// sentenceTest finds the longest name that is reported whole, or with parameters, a row or a module after it.
func sentenceTest(methods []*Method, name string) (best *Method) {
	for _, m := range methods {
		rest, ok := strings.CutPrefix(name, m.Name)
		if !ok || rest != "" && !strings.ContainsAny(rest[:1], "([{$") {
			continue
		}
		if best != nil && best.Name == m.Name && len(best.Params) == len(m.Params) {
			return nil
		}
		if best == nil || len(m.Name) > len(best.Name) {
			best = m
		}
	}
	return best
}

// only returns the one method that is accepted, or nil.
func only(methods []*Method, accept func(*Method) bool) *Method {
	i := slices.IndexFunc(methods, accept)
	if i < 0 || slices.ContainsFunc(methods[i+1:], accept) {
		return nil
	}
	return methods[i]
}

func (m *Method) isTest() bool {
	_, ok := Annotated(m.Annotations, testAnnotations...)
	return ok || strings.HasPrefix(m.Name, "test") && len(m.Params) == 0
}

// displayName is empty for a method that is displayed by its own name.
func (m *Method) displayName() string {
	if a, ok := Annotated(m.Annotations, "DisplayName"); ok && len(a.Values) > 0 {
		return strings.TrimSpace(a.Values[0])
	}
	if strings.Contains(m.Name, "_") {
		return strings.ReplaceAll(m.Name, "_", " ")
	}
	return m.Name + "\x00"
}

// namedTest picks among overloads by the types in a name such as "adds(int, String)[2]".
func namedTest(methods []*Method, word, name string) *Method {
	var types []string
	_, rest, _ := strings.Cut(name, word)
	if strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "{") {
		list := rest[1:min(IndexFrom(rest, 1, ")"), IndexFrom(rest, 1, "}"))]
		types = strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	}
	var best *Method
	most := -1
	for _, m := range methods {
		score := 0
		if m.isTest() {
			score += 4
		}
		if len(types) == len(m.Params) {
			score++
		}
		if slices.EqualFunc(types, m.Parameters, func(t, p string) bool { return LastName(t) == strings.Replace(p, "...", "[]", 1) }) {
			score += 2
		}
		if score > most {
			best, most = m, score
		}
	}
	return best
}

// repeatedTest finds the method behind a name such as "[1] a, b" or "repetition 2 of 3", which is
// all that Gradle reports of it.
func repeatedTest(methods []*Method, name string) *Method {
	var fitting []*Method
	most := 0
	for _, m := range methods {
		score := m.fitsPattern(name)
		if score > most {
			fitting, most = nil, score
		}
		if score == most && score > 0 {
			fitting = append(fitting, m)
		}
	}
	if len(fitting) == 1 {
		return fitting[0]
	}
	// Arguments come with their names if the tests were compiled with -parameters.
	if m := only(fitting, func(m *Method) bool {
		return len(m.Params) > 0 && !slices.ContainsFunc(m.Params, func(p Variable) bool {
			return !strings.Contains(name, " "+p.Name+"=") && !strings.Contains(name, " "+p.Name+" = ")
		})
	}); m != nil {
		return m
	}
	return only(fitting, func(m *Method) bool { return len(m.Params) == strings.Count(name, ", ")+1 })
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// fitsPattern returns 0 if the method's runs cannot have that name, else more for more fixed text.
func (m *Method) fitsPattern(name string) int {
	a, ok := Annotated(m.Annotations, "ParameterizedTest", "RepeatedTest")
	if !ok {
		return 0
	}
	pattern := "[{index}] {arguments}"
	if a.Name == "RepeatedTest" {
		pattern = "repetition {currentRepetition} of {totalRepetitions}"
	}
	if len(a.Values) > 0 {
		pattern = strings.ReplaceAll(a.Values[0], "''", "'")
	}
	display := strings.TrimSuffix(m.displayName(), "\x00")
	parts := placeholder.Split(strings.ReplaceAll(pattern, "{displayName}", display+"{}"), -1)
	rest, ok := strings.CutPrefix(name+" ", parts[0])
	for _, part := range parts[1:] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	if !ok {
		return 0
	}
	return 1 + len(strings.Join(parts, ""))
}
