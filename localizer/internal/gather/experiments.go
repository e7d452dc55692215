package gather

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Targets returns the elements as the tracer names them.
func Targets(elements []*code.Element) (targets []trace.Target) {
	seen := map[trace.Target]bool{}
	for _, e := range elements {
		topLevel, _, _ := strings.Cut(e.Class.Name, "$")
		if target := (trace.Target{Class: topLevel, FromLine: e.StartLine, ToLine: e.EndLine}); !seen[target] {
			seen[target], targets = true, append(targets, target)
		}
	}
	return targets
}

var onlyTimes = map[trace.When]string{trace.First: "first", trace.Last: "last"}

// Cures returns the records of the failures that were re-run, with the outcome of their experiments.
// It takes none of the run's traces, which altered code may have touched.
func (s *Suite) Cures(traces *trace.Set, matches []*trace.Trace, records store.Records) store.Records {
	r := newResolver(s.Index)
	noted := store.Records{}
	for i, traced := range matches {
		t := s.Tests[i]
		record, ok := t.record(records)
		if !ok || traced == nil || t.Status != testrun.Failed {
			continue
		}
		record.Experimented, record.Cures = true, nil
		for _, flip := range traces.Flips {
			if m := r.resolve(flip.Method, flip.Line); m != nil && flip.Test == traced && flip.Passed {
				record.Cures = append(record.Cures, evidence.Cure{Frame: evidence.Frame{Element: m, Line: int(flip.Line)}, Only: onlyTimes[flip.When]})
			}
		}
		noted[t.ID] = record
	}
	return noted
}
