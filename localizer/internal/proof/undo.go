package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/changes"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

// firstTries is how many edits are undone alone before all are.
const firstTries = 4

// Undo looks for the smallest sets of hunks whose undoing cures the faults. Its control also takes
// the values in the watched elements.
func (s *Search) Undo(ctx context.Context, faults []Fault, undos []changes.Undo, edits evidence.Edits, watched []*code.Element) error {
	faultOf := map[*gather.Test]*Fault{}
	var tried []*gather.Test
	for i, f := range faults {
		for _, t := range s.sample(f) {
			tried, faultOf[t] = append(tried, t), &faults[i]
		}
	}
	if len(tried) == 0 {
		return nil
	}
	if first := newUndoer(s, undos[0], edits); len(first.Hunks) > 0 {
		s.Prepare(ctx, first.change(first.withNeeds(first.units(faultOf[tried[0]])[0])), tried[0])
	}
	control, err := s.Control(ctx, trial.Trial{Tests: tried, Watch: gather.Targets(watched)})
	if err != nil {
		return err
	}
	s.keepValues(faults, control, watched)
	open := control.With(trial.Failed, tried)
	innocent := slices.Clone(open)
	for _, undo := range undos {
		var here []*gather.Test
		if open, here, err = newUndoer(s, undo, edits).settle(ctx, open, faultOf); err != nil {
			return err
		}
		// A state with nothing to undo is the present one.
		innocent = slices.DeleteFunc(innocent, func(t *gather.Test) bool { return !slices.Contains(here, t) && (len(undo.Hunks) > 0 || !undo.Whole) })
	}
	for _, t := range innocent {
		s.Found.Note(t, func(f *store.Finding) { f.Innocent = true })
	}
	for _, f := range faults {
		s.extend(f, tried)
	}
	return nil
}

// extend gives the tests of a fault that were not tried what all those that were have in common.
func (s *Search) extend(f Fault, tried []*gather.Test) {
	var findings []store.Finding
	for _, t := range f.Tests {
		if slices.Contains(tried, t) {
			findings = append(findings, s.Found.Of(t))
		}
	}
	if len(findings) == 0 || slices.ContainsFunc(findings, func(other store.Finding) bool {
		return other.Undo != findings[0].Undo || other.Innocent != findings[0].Innocent
	}) {
		return
	}
	for _, t := range f.Tests {
		s.Found.Note(t, func(own *store.Finding) { own.Undo, own.Innocent = findings[0].Undo, findings[0].Innocent })
	}
}

// undoer searches the way back to one earlier state. A set of hunks is a list of their places.
type undoer struct {
	*Search
	changes.Undo
	// owners gives each hunk's element, or nil.
	owners []*code.Element
	cures  map[string]bool
	// venue is where leads are sought: a warm JVM, until that is seen to mislead.
	venue trial.Venue
	// all is the outcome of undoing everything, once that has been tried.
	all *trial.Outcome
	// rough is set once a set has been left unshrunk for lack of time.
	rough bool
}

func newUndoer(s *Search, undo changes.Undo, edits evidence.Edits) *undoer {
	u := &undoer{Search: s, Undo: undo, owners: make([]*code.Element, len(undo.Hunks)), cures: map[string]bool{}}
	for i := range undo.Hunks {
		for e := range edits.Under(undo.Hunks[i : i+1]) {
			if u.owners[i] == nil || code.CompareElements(e, u.owners[i]) < 0 {
				u.owners[i] = e
			}
		}
	}
	return u
}

// search returns the tests for which it found no cure.
func (u *undoer) search(ctx context.Context, open []*gather.Test, faultOf map[*gather.Test]*Fault) (left []*gather.Test, err error) {
	if len(u.Hunks) == 0 {
		return open, nil
	}
	for len(open) > 0 && !u.OutOfTime() {
		probe := open[0]
		set, err := u.find(ctx, open, u.units(faultOf[probe]))
		var cured []*gather.Test
		if set != nil && err == nil {
			cured, err = u.confirm(ctx, u.change(set), open)
		}
		if err != nil {
			return nil, err
		}
		if len(cured) == 0 && u.venue == trial.Warm && (set != nil || u.all != nil && u.all.Ends[probe] == trial.Passed) {
			u.venue, u.cures = trial.Fresh, map[string]bool{}
			continue
		}
		proof := &store.Proof{Change: u.change(set), Cured: len(cured), Rough: u.rough}
		for _, t := range cured {
			u.Found.Note(t, func(f *store.Finding) { f.Undo = proof })
		}
		if open = without(open, cured); len(cured) > 0 {
			continue
		}
		// Of the probe's fault, only tests that pass with everything undone are worth another search.
		open = slices.DeleteFunc(open, func(t *gather.Test) bool {
			hopeless := t == probe || faultOf[t] == faultOf[probe] && (u.all == nil || u.all.Ends[t] != trial.Passed || u.all.Ends[probe] == trial.Passed)
			if hopeless {
				left = append(left, t)
			}
			return hopeless
		})
	}
	return append(left, open...), nil
}

// units returns the hunks of each edited element, the most suspicious first, and then those of no element.
func (u *undoer) units(f *Fault) (units [][]int) {
	for _, e := range f.Suspects {
		var unit []int
		for i, owner := range u.owners {
			if owner == e {
				unit = append(unit, i)
			}
		}
		if unit != nil {
			units = append(units, unit)
		}
	}
	placed := slices.Concat(units...)
	for i := range u.Hunks {
		if !slices.Contains(placed, i) {
			units = append(units, []int{i})
		}
	}
	return units
}

// find returns a set that cures the first of the tests, or nil.
func (u *undoer) find(ctx context.Context, tests []*gather.Test, units [][]int) ([]int, error) {
	probe := tests[0]
	alone := func(units [][]int) ([]int, error) {
		for _, unit := range units {
			if u.OutOfTime() {
				break
			}
			if cures, err := u.curesWith(ctx, u.withNeeds(unit), probe); cures || err != nil {
				return u.withNeeds(unit), err
			}
		}
		return nil, nil
	}
	first := units[:min(len(units), firstTries)]
	if len(units) == 1 {
		first = nil // To undo it is to undo all, which tells of all the tests at once.
	}
	if u.all != nil && u.all.Ends[probe] == trial.Failed {
		return nil, nil
	}
	set, err := alone(first)
	if set == nil && err == nil && !u.OutOfTime() {
		if err = u.undoAll(ctx, tests); err == nil && u.all.Ends[probe] == trial.Passed {
			set = slices.Concat(units...)
			// A warm JVM that misses this cure would miss any part of it too.
			if len(set) > 1 && u.venue == trial.Warm {
				if cures, err := u.curesWith(ctx, set, probe); !cures {
					return nil, err
				}
			}
		} else if err == nil && u.all.Ends[probe] == trial.NotRun && len(units) > 1 {
			set, err = alone(units[len(first):])
		}
	}
	if set == nil || err != nil {
		return nil, err
	}
	// The lines of one edit seldom compile apart, so whole edits go first.
	var parts [][]int
	for _, unit := range units {
		if len(without(unit, set)) < len(unit) {
			parts = append(parts, unit)
		}
	}
	if set, err = u.shrink(ctx, set, parts, probe); err != nil {
		return nil, err
	}
	return u.shrink(ctx, set, u.moves(set), probe)
}

func (u *undoer) undoAll(ctx context.Context, tests []*gather.Test) error {
	if u.all != nil {
		return nil
	}
	all, err := u.Try(ctx, trial.Trial{Change: u.Hunks, Tests: tests, Venue: trial.Fresh})
	u.all = &all
	return err
}

// settle searches, and then lets the build have the last word on the tests that fail with all undone.
// It returns the tests with no cure, and those of them for which the edits are innocent.
func (u *undoer) settle(ctx context.Context, open []*gather.Test, faultOf map[*gather.Test]*Fault) (left, innocent []*gather.Test, err error) {
	if left, err = u.search(ctx, open, faultOf); err != nil || u.all == nil {
		return left, nil, err
	}
	all, stubborn := *u.all, u.all.With(trial.Failed, left)
	if len(stubborn) > 0 && all.Venue != trial.Build {
		if all, err = u.Try(ctx, trial.Trial{Change: u.Hunks, Tests: stubborn, Venue: trial.Build}); err != nil {
			return nil, nil, err
		}
		if missed := all.With(trial.Passed, stubborn); len(missed) > 0 {
			u.Distrust()
			u.all, u.cures = &all, map[string]bool{}
			missed, err = u.search(ctx, missed, faultOf)
			left = append(without(left, all.With(trial.Passed, stubborn)), missed...)
		}
	}
	if u.Whole {
		innocent = u.Suite.FailAlike(all.With(trial.Failed, stubborn), all.Results)
	}
	return left, innocent, err
}

// shrink drops ever smaller runs of parts from a set that cures, the last first. It may pass the
// budget, since what it leaves in the set is blamed.
func (u *undoer) shrink(ctx context.Context, set []int, parts [][]int, probe *gather.Test) ([]int, error) {
	for size := len(parts) / 2; size > 0; size = min(size, len(parts)) / 2 {
		for end := len(parts); end > 0; end = min(end-size, len(parts)) {
			rest := without(set, slices.Concat(parts[max(end-size, 0):end]...))
			// Needs go by names, and so may be false. At the end the compiler decides.
			if size > 1 {
				rest = without(set, without(set, u.withNeeds(rest)))
			}
			if len(rest) == 0 || len(rest) == len(set) {
				continue
			}
			if u.rough = u.outOfOvertime(); u.rough {
				return set, nil
			}
			cures, err := u.curesWith(ctx, rest, probe)
			if err != nil {
				return nil, err
			} else if cures {
				set = rest
				parts = slices.DeleteFunc(parts, func(part []int) bool { return len(without(part, set)) == len(part) })
			}
		}
	}
	return set, nil
}

// moves gives each hunk a part of its own, but for the two ends of a move. Half of that is no undo.
func (u *undoer) moves(set []int) (parts [][]int) {
	same := func(a, b []string) bool {
		return len(a) > 0 && slices.Equal(strings.Fields(strings.Join(a, "")), strings.Fields(strings.Join(b, "")))
	}
	for _, i := range set {
		at := slices.IndexFunc(parts, func(part []int) bool {
			a, b := u.Hunks[i], u.Hunks[part[0]]
			return a.Path == b.Path && (same(a.Old, b.New) || same(a.New, b.Old))
		})
		if at < 0 {
			at, parts = len(parts), append(parts, nil)
		}
		parts[at] = append(parts[at], i)
	}
	return parts
}

func (u *undoer) withNeeds(set []int) []int {
	set = slices.Clone(set)
	for i := 0; i < len(set); i++ {
		for _, needed := range u.Needs[set[i]] {
			if !slices.Contains(set, needed) {
				set = append(set, needed)
			}
		}
	}
	return set
}

func (u *undoer) curesWith(ctx context.Context, set []int, probe *gather.Test) (bool, error) {
	key := fmt.Sprint(slices.Sorted(slices.Values(set)), probe.ID)
	if cures, known := u.cures[key]; known {
		return cures, nil
	}
	o, err := u.Try(ctx, trial.Trial{Change: u.change(set), Tests: []*gather.Test{probe}, Venue: u.venue})
	u.cures[key] = o.Ends[probe] == trial.Passed
	return u.cures[key], err
}

func (u *undoer) change(set []int) (change code.Change) {
	for _, i := range slices.Sorted(slices.Values(set)) {
		change = append(change, u.Hunks[i])
	}
	return change
}
