package proof

import (
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

// Watch takes the values in the watched elements, from one test of each fault.
func (s *Search) Watch(ctx context.Context, faults []Fault, watched []*code.Element) error {
	var tests []*gather.Test
	for _, f := range faults {
		if sample := s.sample(f); len(sample) > 0 {
			tests = append(tests, sample[0])
		}
	}
	o, err := s.Reproduce(ctx, trial.Trial{Tests: tests, Watch: gather.Targets(watched)})
	if err == nil {
		s.keepValues(faults, o, watched)
	}
	return err
}

// ValuesIn takes the values in one element from a test of a fault, and keeps nothing.
func (s *Search) ValuesIn(ctx context.Context, f Fault, e *code.Element) ([]evidence.Values, error) {
	tests, watched := s.sample(f), []*code.Element{e}
	tests = tests[:min(len(tests), 1)]
	o, err := s.Reproduce(ctx, trial.Trial{Tests: tests, Watch: gather.Targets(watched)})
	if err != nil || len(o.With(trial.Failed, tests)) == 0 {
		return nil, err
	}
	return gather.Values(o.Traces[tests[0]], watched), nil
}

func (s *Search) keepValues(faults []Fault, o trial.Outcome, watched []*code.Element) {
	for _, f := range faults {
		sample := s.sample(f)
		if len(sample) == 0 {
			sample = f.Tests
		}
		s.Found.Note(sample[0], func(found *store.Finding) {
			found.Watched, found.Values = nil, nil
			for _, e := range watched {
				found.Watched = append(found.Watched, e.Key())
			}
			if o.Ends[sample[0]] == trial.Failed {
				found.Values = gather.Values(o.Traces[sample[0]], watched)
			}
		})
	}
}
