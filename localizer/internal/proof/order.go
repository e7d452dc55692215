package proof

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

// Isolate looks for the tests after which these fail, though they passed when their classes ran alone.
func (s *Search) Isolate(ctx context.Context, victims []*gather.Test) error {
	var known []*gather.Test
	for _, victim := range victims {
		if s.OutOfTime() || !s.CanRun(victim) {
			continue
		}
		// The first trial may have to go through the build, which keeps no order of ours.
		alone := trial.Trial{Tests: []*gather.Test{victim}, Venue: trial.Fresh, Lines: true}
		o, err := s.Try(ctx, alone)
		if o.Venue == trial.Build && err == nil {
			o, err = s.Try(ctx, alone)
		}
		if err != nil {
			return err
		} else if o.Venue == trial.Build || o.Ends[victim] != trial.Passed {
			continue
		}
		// One test often spoils several.
		spoiler, err := s.spoilerAmong(ctx, known, victim)
		if spoiler == nil && err == nil {
			spoiler, err = s.spoilerAmong(ctx, s.earlier(victim), victim)
		}
		if err != nil {
			return err
		} else if spoiler == nil {
			continue
		}
		both, err := s.Try(ctx, trial.Trial{Tests: []*gather.Test{spoiler, victim}, Venue: trial.Fresh, Lines: true})
		if err != nil {
			return err
		}
		if both.Ends[victim] == trial.Failed && both.Traces[spoiler] != nil {
			known = append(without(known, []*gather.Test{spoiler}), spoiler)
			s.Found.Note(victim, func(f *store.Finding) {
				f.Spoiler = s.Suite.Spoiler(spoiler, both.Traces[spoiler], both.Traces[victim])
			})
		}
	}
	return nil
}

// earlier returns the tests of other classes that may have run before the victim in its JVM, in that
// order. Of too many it takes the nearest.
func (s *Search) earlier(victim *gather.Test) []*gather.Test {
	tests := slices.DeleteFunc(slices.Clone(s.Suite.Tests), func(t *gather.Test) bool {
		// Gradle writes all reports at the end.
		later := t.Run.Tool == testrun.Maven && t.Run.Time.After(victim.Run.Time)
		return later || t.Status == testrun.Skipped || t.Runner() == "" || t.Runner() == victim.Runner() ||
			t.Run.ModuleKey() != victim.Run.ModuleKey() || t.Run.Task != victim.Run.Task
	})
	slices.SortStableFunc(tests, func(a, b *gather.Test) int {
		return cmp.Or(a.Run.Time.Compare(b.Run.Time), cmp.Compare(a.Runner(), b.Runner()))
	})
	var spent time.Duration
	for i, t := range slices.Backward(tests) {
		if spent += t.Duration; spent > s.Budget/2 {
			return tests[i+1:]
		}
	}
	return tests
}

// spoilerAmong halves the tests until one is left, by classes while there are several. It returns nil
// if no one test is enough.
func (s *Search) spoilerAmong(ctx context.Context, tests []*gather.Test, victim *gather.Test) (*gather.Test, error) {
	spoils := func(some []*gather.Test) (bool, error) {
		if len(some) == 0 || s.OutOfTime() {
			return false, nil
		}
		o, err := s.Try(ctx, trial.Trial{Tests: append(slices.Clip(some), victim), Venue: trial.Fresh})
		return o.Ends[victim] == trial.Failed, err
	}
	if found, err := spoils(tests); !found {
		return nil, err
	}
	for len(tests) > 1 {
		half := len(tests) / 2
		if tests[0].Runner() != tests[len(tests)-1].Runner() {
			starts := []int{}
			for i := 1; i < len(tests); i++ {
				if tests[i].Runner() != tests[i-1].Runner() {
					starts = append(starts, i)
				}
			}
			half = starts[len(starts)/2]
		}
		if later, err := spoils(tests[half:]); err != nil {
			return nil, err
		} else if later {
			tests = tests[half:]
		} else {
			tests = tests[:half]
		}
	}
	return tests[0], nil
}
