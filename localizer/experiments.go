package localizer

import (
	"context"
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/plan"
	"github.com/agentfl/agentfl-lsp/localizer/internal/proof"
)

// experimentedFaults is how many faults share the time for experiments.
const experimentedFaults = 3

// experiment adds to s what small changes of the suspects do. faults line up with those of s.
func (e *engine) experiment(ctx context.Context, s *Snapshot, search *proof.Search, faults []proof.Fault) (warnings []string, err error) {
	var subjects []proof.Subject
	for i, f := range faults {
		if len(f.Tests) > 0 && len(subjects) < experimentedFaults {
			leads := plan.Leads(s.faults[i], s.evidence.Passing)
			subjects = append(subjects, proof.Subject{Fault: f, Leads: leads, Variants: plan.Variants(leads, s.index.Variants)})
		}
	}
	tests := testsOf(faults)
	made, err := search.Experiment(ctx, subjects, s.records)
	if err != nil {
		tests = slices.Collect(maps.Keys(made))
	} else if len(made) == 0 {
		warnings = []string{"Experiments left out the failed tests, because they pass when they run alone."}
	}
	l := lesson{root: e.root, suite: s.suite, records: s.records}
	l.keep(gather.Experimented(tests, made, s.records))
	s.records = l.records
	return append(warnings, l.warnings...), err
}
