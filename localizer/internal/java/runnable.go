package java

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// HasTests reports whether a class is a top-level one that can be run, and declares or inherits a test.
func (x *Index) HasTests(of *code.Class) bool {
	c := x.class(of)
	if c == nil || !c.Test || c.outer != nil || c.abstract || c.kind != plainClass {
		return false
	}
	return slices.ContainsFunc(x.hierarchy().roster(c).methods, func(m *method) bool {
		_, ok := annotated(m.annotations, testAnnotations...)
		return ok && !m.private
	})
}
