package jvm

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// HasTests reports whether a class is a top-level one that can be run, and declares or inherits a test.
func (x *Index) HasTests(of *code.Class) bool {
	c := x.class(of)
	if c == nil || !c.Test || c.Outer != nil || c.Abstract || c.Kind != PlainClass {
		return false
	}
	return slices.ContainsFunc(x.hierarchy().roster(c).methods, func(m *Method) bool {
		_, ok := Annotated(m.Annotations, testAnnotations...)
		return ok && !m.Private
	})
}
