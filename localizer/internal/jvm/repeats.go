package jvm

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Repeats reports whether one run, with no retry, can give several results of one name for a test.
// With a nil test it answers for any of the class.
func (x *Index) Repeats(testClass *code.Class, test *code.Element) bool {
	h, c := x.hierarchy(), x.class(testClass)
	if c == nil {
		return false
	}
	if m := x.method(test); m != nil && m.namesRowsAlike() {
		return true
	}
	for outer := c; outer != nil; outer = outer.Outer {
		if _, ok := Annotated(h.annotations(outer), "ParameterizedClass", "ClassTemplate"); ok {
			return true
		}
	}
	return len(h.hosts(c, nil)) > 1
}

// namesRowsAlike reports whether a method has several runs whose names need not differ.
func (m *Method) namesRowsAlike() bool {
	a, ok := Annotated(m.Annotations, "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate")
	if !ok || strings.HasPrefix(a.Name, "Test") {
		return ok
	}
	return len(a.Values) > 0 && !strings.Contains(a.Values[0], "{index}") && !strings.Contains(a.Values[0], "{currentRepetition}")
}

// SetsUp reports whether a method runs once before all of a class's tests, so that none of them
// runs if it fails.
func (x *Index) SetsUp(testClass *code.Class, e *code.Element) bool {
	c, m := x.class(testClass), x.method(e)
	if c == nil || m == nil {
		return false
	}
	_, ok := Annotated(m.Annotations, "BeforeAll", "BeforeClass")
	return ok && slices.Contains(x.hierarchy().roster(c).setUps, m)
}
