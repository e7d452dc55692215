package gather

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// experimentSuspects is how many suspects of each fault have their conditions inverted.
const experimentSuspects = 10

// Targets returns the leading suspects of the faults, in turn, as the tracer names them.
func Targets(faults []rank.Fault) []trace.Target {
	var targets []trace.Target
	for place := range experimentSuspects {
		for _, fault := range faults {
			if place >= len(fault.Suspects) || fault.Suspects[place].Element.Class.Test {
				continue
			}
			m := fault.Suspects[place].Element
			topLevel, _, _ := strings.Cut(m.Class.Name, "$")
			if target := (trace.Target{Class: topLevel, FromLine: m.StartLine, ToLine: m.EndLine}); !slices.Contains(targets, target) {
				targets = append(targets, target)
			}
		}
	}
	return targets
}

var onlyTimes = map[trace.When]string{trace.First: "first", trace.Last: "last"}

// KeepCures notes the outcome of experiments in the records of the failures that were re-run, and
// returns how many those were. It keeps none of the run's traces, which altered code may have touched.
func (s *Suite) KeepCures(traces *trace.Set, records store.Records) int {
	r := newResolver(s.Index)
	noted := 0
	for i, traced := range s.match(traces) {
		t := s.Tests[i]
		record, ok := t.Record(records)
		if !ok || traced == nil || t.Status != testrun.Failed {
			continue
		}
		record.Experimented, record.Cures = true, nil
		for _, flip := range traces.Flips {
			if m := r.resolve(flip.Method, flip.Line); m != nil && flip.Test == traced && flip.Passed {
				record.Cures = append(record.Cures, evidence.Cure{Frame: evidence.Frame{Element: m, Line: int(flip.Line)}, Only: onlyTimes[flip.When]})
			}
		}
		records[t.ID] = record
		noted++
	}
	return noted
}
