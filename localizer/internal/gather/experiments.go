package gather

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Targets returns the elements as the tracer names them.
func Targets(elements []*code.Element) (targets []trace.Target) {
	seen := map[trace.Target]bool{}
	for _, e := range elements {
		if target := (trace.Target{Class: topLevel(e.Class.Name), FromLine: e.StartLine, ToLine: e.EndLine}); !seen[target] {
			seen[target], targets = true, append(targets, target)
		}
	}
	return targets
}

// Resolve returns the element that is known to hold a line of compiled code, or nil.
func (s *Suite) Resolve(m *trace.Method, line int32) *code.Element {
	return newResolver(s.Index).resolve(m, line)
}

// Experimented returns the records of the failures that have had their turn in experiments.
func Experimented(tests []*Test, cures map[*Test][]evidence.Cure, records store.Records) store.Records {
	noted := store.Records{}
	for _, t := range tests {
		if record, ok := t.record(records); ok {
			record.Experimented, record.Cures = true, cures[t]
			noted[t.ID] = record
		}
	}
	return noted
}

// PassingAt returns the passing tests that are known to run a line.
func (s *Suite) PassingAt(at evidence.Frame, records store.Records) (tests []*Test) {
	for _, t := range s.Tests {
		if record, traced := t.record(records); traced && t.Passed() && slices.ContainsFunc(record.Trace.Runs, func(r *evidence.Run) bool {
			return r.Element == at.Element && slices.Contains(r.Lines, int32(at.Line))
		}) {
			tests = append(tests, t)
		}
	}
	return tests
}
