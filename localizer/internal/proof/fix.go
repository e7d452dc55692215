package proof

import (
	"context"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

// screenTime bounds the passing tests that are run on a patch before the build is asked.
const screenTime = 2 * time.Second

// Fix tries changes in order, until one cures the fault and breaks no test that it can affect. The
// build has the last word. records tell which tests run what.
func (s *Search) Fix(ctx context.Context, f Fault, changes []code.Change, records store.Records) error {
	failed := s.sample(f)
	if len(failed) == 0 || len(changes) == 0 {
		return nil
	}
	s.Prepare(ctx, changes[0], failed[0])
	control, err := s.Control(ctx, trial.Trial{Tests: failed})
	if failed = control.With(trial.Failed, failed); err != nil || len(failed) == 0 {
		return err
	}
	x := fixer{Search: s, fault: f, failed: failed, records: records}
	if x.venue, err = s.quickestVenue(ctx, failed[0]); err != nil {
		return err
	}
	for _, change := range changes {
		if s.OutOfTime() {
			break
		}
		if fixed, err := x.try(ctx, change); fixed || err != nil {
			return err
		}
	}
	return nil
}

// quickestVenue trusts a warm JVM if a failed test and a passing one of its class end there as they
// should, twice over. What a library keeps of the first time would show in the second.
func (s *Search) quickestVenue(ctx context.Context, failed *gather.Test) (trial.Venue, error) {
	tests := []*gather.Test{failed}
	if i := slices.IndexFunc(s.Suite.Tests, func(t *gather.Test) bool {
		return t.Passed() && t.Class == failed.Class && t.Duration <= max(failed.Duration, 100*time.Millisecond)
	}); i >= 0 {
		tests = append(tests, s.Suite.Tests[i])
	}
	for range 2 {
		o, err := s.Try(ctx, trial.Trial{Tests: tests, Venue: trial.Warm})
		if o.Venue != trial.Warm || o.Ends[failed] != trial.Failed || !o.All(trial.Passed, tests[1:]) {
			return trial.Fresh, err
		}
	}
	return trial.Warm, nil
}

type fixer struct {
	*Search
	fault   Fault
	failed  []*gather.Test
	records store.Records
	venue   trial.Venue
	// guards are passing tests that earlier patches broke. They are quick to refute the next.
	guards []*gather.Test
	// needBuild are passing tests that do not pass in the quick venue even with no patch.
	needBuild []*gather.Test
}

func (x *fixer) try(ctx context.Context, change code.Change) (fixed bool, err error) {
	for _, tests := range slices.CompactFunc([][]*gather.Test{x.failed[:1], x.failed}, slices.Equal) {
		o, err := x.Try(ctx, trial.Trial{Change: change, Tests: tests, Venue: x.venue})
		if err != nil {
			return false, err
		}
		if still := without(tests, o.With(trial.Passed, tests)); len(still) > 0 {
			// The test that is hardest to cure goes first from now on.
			x.failed = append(still[:1:1], without(x.failed, still[:1])...)
			return false, nil
		}
	}
	affected := x.affected(change)
	for _, tests := range [][]*gather.Test{x.guards, x.screen(affected, change)} {
		if breaks, err := x.breaks(ctx, change, tests); breaks || err != nil {
			return false, err
		}
	}
	attempt, verdict, err := x.lastWord(ctx, change, affected)
	if attempt.End == evidence.Broke {
		for _, c := range verdict.Broken {
			if c.Test != nil && len(x.guards) < mostTried {
				x.guards = append(x.guards, c.Test)
			}
		}
		x.nearly(change)
	}
	return attempt.End == evidence.Fixed, err
}

func (x *fixer) affected(change code.Change) []*gather.Test {
	return slices.DeleteFunc(x.Suite.Affected(change, x.records), func(t *gather.Test) bool { return !x.CanRun(t) })
}

func (x *fixer) otherFailures() []*gather.Test {
	own := map[*gather.Test]bool{}
	for _, t := range x.fault.Tests {
		own[t] = true
	}
	return slices.DeleteFunc(x.Suite.Failed(), func(t *gather.Test) bool { return own[t] || !x.CanRun(t) })
}

// screen returns the quickest of the passing tests that are known to run the changed code.
func (x *fixer) screen(affected []*gather.Test, change code.Change) []*gather.Test {
	return gather.Quickest(slices.DeleteFunc(slices.Clone(affected), func(t *gather.Test) bool { return !t.Runs(change, x.records) }), screenTime)
}

// breaks reports whether a change fails passing tests that pass without it.
func (x *fixer) breaks(ctx context.Context, change code.Change, tests []*gather.Test) (bool, error) {
	if tests = without(tests, x.needBuild); len(tests) == 0 || x.ByBuild() {
		return false, nil
	}
	o, err := x.Try(ctx, trial.Trial{Change: change, Tests: tests, Venue: x.venue})
	broken := o.With(trial.Failed, tests)
	if err != nil || len(broken) == 0 {
		return false, err
	}
	broken = broken[:min(len(broken), 3)]
	control, err := x.Try(ctx, trial.Trial{Tests: broken, Venue: x.venue})
	sound := control.With(trial.Passed, broken)
	x.needBuild, x.guards = append(x.needBuild, without(broken, sound)...), append(without(x.guards, sound), sound...)
	if len(sound) > 0 {
		x.nearly(change)
	}
	return len(sound) > 0, err
}

func (x *fixer) nearly(change code.Change) {
	x.Found.Note(x.fault.Tests[0], func(f *store.Finding) {
		f.NearFixes = append(slices.Clip(f.NearFixes), store.Place{Path: change[0].Path, Line: change[0].At + 1})
	})
}
