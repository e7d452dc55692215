// Package plan chooses what to find out next, within a budget. It is pure: it runs nothing, and
// knows neither how tests are run nor how their results are read.
package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// Classmates is the time for the passing tests of a failed class. Where they take more, the failed
// methods are first run without the rest.
const Classmates = 2 * time.Second

// Situation is what is known.
type Situation struct {
	Classes []*Class
	Faults  []rank.Fault
	// Traced is set if any failure has a trace.
	Traced bool
	// Unisolated is set if a failure did not come again, and nobody has looked for a test that spoils it.
	// Unproved is set if there are edits, and nobody has undone them for some failure.
	Unisolated, Unproved bool
	// Launched is set if tests have just been run, so that running one more needs no build.
	Launched bool
	// Repairable is set if a model has blamed a suspect of a fault that has no patch.
	Repairable bool
	// Text returns the text of a source file.
	Text func(path string) string
}

// Class is a test class that could be run again.
type Class struct {
	// ID is the caller's own.
	ID int
	// Source is nil for a class that the index does not hold.
	Source *code.Class
	// Cost estimates its running time, and Passing how much of that its passing tests take.
	Cost, Passing time.Duration
	// Failed is set if any of its tests did.
	Failed bool
	// Untraced is set if a failed test has no trace or, where none failed, any test.
	Untraced bool
	// Unconfirmed is set if its tests may fail now, although none is known to.
	Unconfirmed bool
	// Untried is set if a traced failure has not been through experiments.
	Untried bool
	// Integration marks tests that may need more than the project, such as a server.
	Integration bool
}

// leastCost is the time that its failed tests take, with as many others as go with them.
func (c *Class) leastCost() time.Duration { return c.Cost - max(c.Passing-Classmates, 0) }

// Policy is what the user allows.
type Policy struct {
	Rerun, IntegrationTests, Prove, Experiments, Fix, Values, Review bool
	// Budget is the time for each step that runs tests.
	Budget time.Duration
}

// Kind is a kind of step.
type Kind uint8

// The kinds, in the order in which they are taken. A proof comes early, since it spares the passing
// tests. What is done to suspects comes last, when they are best known.
const (
	TraceFailing Kind = iota
	Isolate
	Prove
	TracePassing
	Experiment
	Fix
	Watch
	Review
	// Repair tries the fixes of the review.
	Repair
)

// Step is one thing to find out.
type Step struct {
	Kind    Kind
	Classes []*Class
	// Limit is the time after which the run of the classes is stopped.
	Limit time.Duration
	// Targets are the suspects to watch, most suspicious first, for TrialBudget.
	Targets     []*code.Element
	TrialBudget time.Duration
}

// Next returns the step to take after those that have been, or false if none is worth taking.
func Next(s Situation, p Policy, taken []Kind) (Step, bool) {
	open := func(kind Kind) bool { return len(s.Faults) > 0 && (len(taken) == 0 || slices.Max(taken) < kind) }
	if p.Rerun && len(taken) == 0 {
		if classes := p.withinBudget(p.allowed(s.untracedFailing())); len(classes) > 0 {
			return Step{Kind: TraceFailing, Classes: classes, Limit: hangsAfter(classes)}, true
		}
	}
	if p.Rerun && open(Isolate) && s.Unisolated {
		return Step{Kind: Isolate, TrialBudget: p.Budget}, true
	}
	if p.Rerun && p.Prove && open(Prove) && s.Unproved {
		return Step{Kind: Prove, Targets: watched(s.Faults), TrialBudget: p.Budget}, true
	}
	unsettled := slices.ContainsFunc(s.Faults, func(f rank.Fault) bool { return !settled(f) })
	if p.Rerun && open(TracePassing) && s.Traced && unsettled {
		// Traces of passing tests move the suspects, and so the choice. Asking twice must not spend
		// the budget twice for that.
		if classes, mostlyNew := p.choosePassing(s); len(classes) > 0 && (mostlyNew || slices.Contains(taken, TraceFailing)) {
			return Step{Kind: TracePassing, Classes: classes, Limit: p.Budget}, true
		}
	}
	if p.Rerun && p.Experiments && open(Experiment) {
		if classes := p.withinBudget(p.allowed(s.quickest(func(c *Class) bool { return c.Untried }))); len(classes) > 0 {
			return Step{Kind: Experiment, Classes: classes, TrialBudget: p.Budget}, true
		}
	}
	if p.Rerun && p.Fix && open(Fix) && slices.ContainsFunc(s.Faults, func(f rank.Fault) bool { return f.Failures[0].Fix == nil }) {
		return Step{Kind: Fix, TrialBudget: p.Budget}, true
	}
	if p.Rerun && p.Values && s.Launched && open(Watch) && slices.ContainsFunc(s.Faults[:min(len(s.Faults), WatchedFaults)], lacksValues) {
		return Step{Kind: Watch, Targets: watched(s.Faults), TrialBudget: p.Budget}, true
	}
	if p.Review && open(Review) {
		return Step{Kind: Review}, true
	}
	return Step{Kind: Repair, TrialBudget: p.Budget}, p.Rerun && p.Fix && open(Repair) && s.Repairable
}

// LeftOut counts the failed classes that [Next] leaves untraced: those that are not allowed, and
// those that are too slow.
func LeftOut(s Situation, p Policy) (forbidden, slow int) {
	all := s.untracedFailing()
	allowed := p.allowed(all)
	return len(all) - len(allowed), len(allowed) - len(p.withinBudget(allowed))
}

func (s Situation) untracedFailing() []*Class {
	return s.quickest(func(c *Class) bool { return c.Failed && c.Untraced || c.Unconfirmed })
}

// quickest returns the classes that are wanted, the quickest first.
func (s Situation) quickest(wanted func(*Class) bool) []*Class {
	classes := slices.DeleteFunc(slices.Clone(s.Classes), func(c *Class) bool { return !wanted(c) })
	slices.SortStableFunc(classes, func(a, b *Class) int { return cmp.Compare(a.leastCost(), b.leastCost()) })
	return classes
}

func (p Policy) allowed(classes []*Class) []*Class {
	return slices.DeleteFunc(slices.Clone(classes), func(c *Class) bool { return c.Integration && !p.IntegrationTests })
}

// withinBudget returns the first class, and as many more as fit.
func (p Policy) withinBudget(classes []*Class) []*Class {
	var spent time.Duration
	for i, c := range classes {
		if spent += c.leastCost(); spent > p.Budget && i > 0 {
			return classes[:i]
		}
	}
	return classes
}

// hangsAfter is the time after which a run of failed classes is taken to hang.
func hangsAfter(classes []*Class) time.Duration {
	limit := 3 * time.Minute
	for _, c := range classes {
		limit += 10 * c.Cost
	}
	return limit
}
