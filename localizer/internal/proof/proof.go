// Package proof decides which trials to make, and what they show: the edit that brings a failure,
// a patch that ends it, the test that spoils another, and the conditions that decide it.
package proof

import (
	"context"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

const (
	// MostFaults is how many faults one search for guilty edits takes on.
	MostFaults = 10
	// mostTried is how many failed tests of a fault stand for them all.
	mostTried = 30
)

// Fault is a set of failed tests with its suspects in order.
type Fault struct {
	Tests    []*gather.Test
	Suspects []*code.Element
}

// Search is a series of trials.
type Search struct {
	*trial.Lab
	// Budget is the time after which no further lead is taken up. One that is being checked is finished.
	Budget time.Duration
	// Found takes what the trials show.
	Found gather.Findings

	start time.Time
}

// NewSearch starts the clock.
func NewSearch(lab *trial.Lab, budget time.Duration, found gather.Findings) *Search {
	return &Search{lab, budget, found, time.Now()}
}

// OutOfTime reports whether the budget is spent.
func (s *Search) OutOfTime() bool { return time.Since(s.start) > s.Budget }

// outOfOvertime reports whether twice the budget is spent.
func (s *Search) outOfOvertime() bool { return time.Since(s.start) > 2*s.Budget }

// sample returns the tests of a fault to try: the quickest, and as many more as cost little.
func (s *Search) sample(f Fault) []*gather.Test {
	tests := slices.DeleteFunc(slices.Clone(f.Tests), func(t *gather.Test) bool { return !s.CanRun(t) })
	if quick := gather.Quickest(tests, s.Budget/10); len(quick) > 0 || len(tests) == 0 {
		return quick[:min(len(quick), mostTried)]
	}
	return []*gather.Test{slices.MinFunc(tests, gather.ByDuration)}
}

// confirm runs tests again with a change that made the first of them pass, and returns those that it cures.
func (s *Search) confirm(ctx context.Context, change code.Change, tests []*gather.Test) ([]*gather.Test, error) {
	again, err := s.Try(ctx, trial.Trial{Change: change, Tests: tests, Venue: trial.Fresh})
	if err != nil || again.Ends[tests[0]] != trial.Passed {
		return nil, err
	}
	cured := again.With(trial.Passed, tests)
	if again.Venue == trial.Build {
		return cured, nil
	}
	if faithful, err := s.Faithful(ctx, change, cured); faithful || ctx.Err() != nil {
		return cured, err
	}
	s.Distrust()
	return s.confirm(ctx, change, tests)
}

func without[T comparable](all, some []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return slices.Contains(some, item) })
}
