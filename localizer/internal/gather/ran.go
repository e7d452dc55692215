package gather

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
)

// Trace returns what the test ran on the way to its present result, or nil.
func (t *Test) Trace(records store.Records) *evidence.Trace {
	if record, traced := t.record(records); traced && record.Doubt.Kind == store.NoDoubt {
		return record.Trace
	}
	return nil
}

// SourceOf returns a test's method in source, or nil. Unlike [Test.Method], it serves passing tests too.
func (s *Suite) SourceOf(t *Test) *code.Element {
	if t.Method != nil || t.Source == nil || t.Name == "" {
		return t.Method
	}
	_, method := s.Index.Test(t.Class, t.Name, near(t.Run))
	return method
}
