package proof

import (
	"context"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

const (
	mostFlipped = 3
	// A flip may take this many times the loop turns of the unchanged test, plus a margin.
	stepSlack, stepMargin = 10, 100_000
)

// Flip runs up to three of the tests with one condition of the targets inverted at a time, and
// returns the inversions that made each pass. A test that it did not get to has no entry.
func (s *Search) Flip(ctx context.Context, tests []*gather.Test, targets []*code.Element) (map[*gather.Test][]evidence.Cure, error) {
	tests = s.sample(Fault{Tests: tests})
	tests = tests[:min(len(tests), mostFlipped)]
	cures := map[*gather.Test][]evidence.Cure{}
	if len(tests) == 0 {
		return cures, nil
	}
	control, err := s.Control(ctx, trial.Trial{Tests: tests, Branches: gather.Targets(targets)})
	if err != nil {
		return cures, err
	}
	// A control that needs the build can take longer than this search's whole budget.
	s.start = time.Now()
	for _, test := range control.With(trial.Failed, tests) {
		cures[test] = nil
		t := trial.Trial{Tests: []*gather.Test{test}, Branches: gather.Targets(targets)}
		for _, flip := range s.flipsOf(control.Traces[test], targets) {
			if s.OutOfTime() {
				return cures, nil
			}
			t.Inversion, t.Venue = &flip.Inversion, trial.Warm
			o, err := s.Try(ctx, t)
			if t.Venue = trial.Fresh; err == nil && o.Ends[test] == trial.Passed {
				o, err = s.Try(ctx, t)
			}
			if err != nil {
				return cures, err
			} else if o.Ends[test] == trial.Passed {
				cures[test] = append(cures[test], flip.Cure)
			}
		}
	}
	return cures, nil
}

type flip struct {
	trace.Inversion
	evidence.Cure
}

// flipsOf inverts each branch that a test ran: always, the last time only, and the first time only.
func (s *Search) flipsOf(traced *trace.Trace, targets []*code.Element) (flips []flip) {
	for _, b := range traced.Branches {
		at := evidence.Frame{Element: s.Suite.Resolve(b.Method, b.Line), Line: int(b.Line)}
		add := func(nth int64, only string) {
			flips = append(flips, flip{trace.Inversion{Branch: b.Name, Nth: nth, MaxSteps: stepSlack*traced.Steps + stepMargin}, evidence.Cure{Frame: at, Only: only}})
		}
		if at.Element == nil {
			continue
		}
		if add(0, ""); b.Count > 1 {
			add(b.Count, "last")
			add(1, "first")
		}
	}
	place := func(f flip) int {
		return slices.IndexFunc(targets, func(e *code.Element) bool { return e.Path == f.Element.Path && e.Holds(f.Line) })
	}
	slices.SortStableFunc(flips, func(a, b flip) int { return place(a) - place(b) })
	return flips
}
