package java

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
	for candidates := classes; len(candidates) > 0; candidates = memberClasses(candidates) {
		for _, c := range candidates {
			if m := h.testMethod(c, strings.TrimSpace(name)); m != nil {
				return &c.Class, &m.Element
			}
		}
	}
	return &classes[0].Class, nil
}

func memberClasses(of []*class) (members []*class) {
	for _, outer := range of {
		for _, c := range outer.nested {
			if c.holder == nil {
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
func (x *Index) testClasses(reported string) []*class {
	h, name := x.hierarchy(), leadingName(reported)
	keep := func(classes []*class, accept func(*class) bool) []*class {
		return slices.DeleteFunc(slices.Clone(classes), func(c *class) bool { return !accept(c) })
	}
	exact := keep(x.classes[shape(name)], func(c *class) bool { return c.Name == name })
	if len(exact) > 0 && (name == reported || strings.Contains(name, ".")) {
		return exact
	}
	var displayed []*class
	for _, f := range x.files {
		if f.Test {
			displayed = append(displayed, keep(f.unit.classes, func(c *class) bool { return c.isDisplayedAs(reported) })...)
		}
	}
	if len(displayed) > 0 {
		return displayed
	}
	dotted := "." + strings.ReplaceAll(name, "$", ".")
	return keep(h.tests[lastName(dotted)], func(c *class) bool {
		own := "." + strings.ReplaceAll(c.Name, "$", ".")
		// A report may lack the package and outer class, or put a suite's name in front.
		return strings.HasSuffix(own, dotted) || c.unit.pkg != "" && strings.HasSuffix(dotted, own)
	})
}

// isDisplayedAs accepts a class's display name, alone or after those of the classes around it.
func (c *class) isDisplayedAs(reported string) bool {
	own := strings.ReplaceAll(c.name, "_", " ")
	if a, ok := annotated(c.annotations, "DisplayName"); ok && len(a.values) > 0 {
		own = strings.TrimSpace(a.values[0])
	}
	before, ok := strings.CutSuffix(reported, own)
	if !ok || own == "" {
		return false
	}
	return before == "" || c.outer != nil && c.outer.isDisplayedAs(strings.TrimRight(before, " $.,>"))
}

// invocation matches what runners add to a name for one run of many.
var invocation = regexp.MustCompile(`(\s*\[.*\].*|\s*\(.*\))$`)

func (h *hierarchy) testMethod(c *class, name string) *method {
	r := h.roster(c)
	if displayed := r.byDisplayName[name]; len(displayed) == 1 {
		return displayed[0]
	}
	// Android and some suites put a prefix or the class before the name.
	word := leadingName(strings.TrimPrefix(name, c.Name+"#"))
	if m := namedTest(r.byName[lastName(word)], lastName(word), name); m != nil && !strings.HasPrefix(name, word+" ") {
		return m
	}
	bare := invocation.ReplaceAllString(name, "")
	if displayed := r.byDisplayName[bare]; len(displayed) == 1 && bare != "" {
		return displayed[0]
	}
	if m := namedTest(r.byName[word], word, name); m != nil && m.isTest() {
		return m
	}
	return repeatedTest(r.repeated, name)
}

// only returns the one method that is accepted, or nil.
func only(methods []*method, accept func(*method) bool) *method {
	i := slices.IndexFunc(methods, accept)
	if i < 0 || slices.ContainsFunc(methods[i+1:], accept) {
		return nil
	}
	return methods[i]
}

func (m *method) isTest() bool {
	_, ok := annotated(m.annotations, testAnnotations...)
	return ok || strings.HasPrefix(m.Name, "test") && len(m.params) == 0
}

// displayName is empty for a method that is displayed by its own name.
func (m *method) displayName() string {
	if a, ok := annotated(m.annotations, "DisplayName"); ok && len(a.values) > 0 {
		return strings.TrimSpace(a.values[0])
	}
	if strings.Contains(m.Name, "_") {
		return strings.ReplaceAll(m.Name, "_", " ")
	}
	return m.Name + "\x00"
}

// namedTest picks among overloads by the types in a name such as "adds(int, String)[2]".
func namedTest(methods []*method, word, name string) *method {
	var types []string
	_, rest, _ := strings.Cut(name, word)
	if strings.HasPrefix(rest, "(") || strings.HasPrefix(rest, "{") {
		list := rest[1:min(indexFrom(rest, 1, ")"), indexFrom(rest, 1, "}"))]
		types = strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
	}
	var best *method
	most := -1
	for _, m := range methods {
		score := 0
		if m.isTest() {
			score += 4
		}
		if len(types) == len(m.params) {
			score++
		}
		if slices.EqualFunc(types, m.Parameters, func(t, p string) bool { return lastName(t) == strings.Replace(p, "...", "[]", 1) }) {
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
func repeatedTest(methods []*method, name string) *method {
	var fitting []*method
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
	if m := only(fitting, func(m *method) bool {
		return len(m.params) > 0 && !slices.ContainsFunc(m.params, func(p variable) bool {
			return !strings.Contains(name, " "+p.name+"=") && !strings.Contains(name, " "+p.name+" = ")
		})
	}); m != nil {
		return m
	}
	return only(fitting, func(m *method) bool { return len(m.params) == strings.Count(name, ", ")+1 })
}

var placeholder = regexp.MustCompile(`\{[^{}]*\}`)

// fitsPattern returns 0 if the method's runs cannot have that name, else more for more fixed text.
func (m *method) fitsPattern(name string) int {
	a, ok := annotated(m.annotations, "ParameterizedTest", "RepeatedTest")
	if !ok {
		return 0
	}
	pattern := "[{index}] {arguments}"
	if a.name == "RepeatedTest" {
		pattern = "repetition {currentRepetition} of {totalRepetitions}"
	}
	if len(a.values) > 0 {
		pattern = strings.ReplaceAll(a.values[0], "''", "'")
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
