package proof

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/plan"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

const (
	// A changed test may take this many times the loop turns of the unchanged one, plus a margin.
	// Other tests, whose turns are not known, get the larger margin.
	stepSlack, stepMargin, othersMargin = 10, 100_000, 10_000_000
	// A cure is graded on this many more failed tests and passing tests, as far as each kind fits in the time.
	gradingFailed, gradingPassing, gradingTime = 4, 12, 500 * time.Millisecond
)

// Subject is a fault with what to change in it.
type Subject struct {
	Fault
	Leads    []plan.Lead
	Variants []code.Variant
}

// Experiment makes small changes in each subject's suspects, and returns those that cure one of its tests.
// A subject whose test does not fail when it runs alone has no entry. records tell which tests run what.
func (s *Search) Experiment(ctx context.Context, subjects []Subject, records store.Records) (map[*gather.Test][]evidence.Cure, error) {
	var elements []*code.Element
	for _, subject := range subjects {
		for _, lead := range subject.Leads {
			elements = append(elements, lead.Element)
		}
	}
	made, left := map[*gather.Test][]evidence.Cure{}, s.Budget
	for i, subject := range subjects {
		x := &experiment{Search: s, Subject: subject, failed: s.sample(subject.Fault), records: records, targets: gather.Targets(elements), sound: map[*gather.Test]bool{}}
		if len(x.failed) == 0 || len(x.Leads) == 0 {
			continue
		}
		if fails, err := x.control(ctx); err != nil {
			return made, err
		} else if !fails {
			continue
		}
		// A control that needs the build can take longer than the whole budget, and so does not count.
		start, share := time.Now(), left/time.Duration(len(subjects)-i)
		err := x.invert(ctx, start.Add(share/2))
		if err == nil {
			err = x.edit(ctx, start.Add(share))
		}
		if made[x.failed[0]], left = x.cures, left-time.Since(start); err != nil {
			return made, err
		}
	}
	return made, nil
}

// experiment is the work on one subject. The first of failed is the test that each change is tried on.
type experiment struct {
	*Search
	Subject
	failed  []*gather.Test
	records store.Records
	targets []trace.Target
	venue   trial.Venue
	// loaded is the unchanged test on newly loaded classes, and again on classes that it has used before.
	// again is nil if it then fails otherwise.
	loaded, again *trace.Trace
	symptom       symptom
	cures         []evidence.Cure
	// sound tells whether passing tests pass in the venue with no change.
	sound map[*gather.Test]bool
}

// control reports whether the test fails outside the build, and learns how.
func (x *experiment) control(ctx context.Context) (fails bool, err error) {
	if len(x.Variants) > 0 {
		x.Prepare(ctx, code.Change{x.Variants[0].Hunk}, x.failed[0])
	}
	for _, x.venue = range []trial.Venue{trial.Warm, trial.Fresh} {
		// What a library keeps of the first run would show in the second.
		first, err1 := x.run(ctx, trial.Trial{}, x.failed[0])
		second, err2 := x.run(ctx, trial.Trial{}, x.failed[0])
		if err := errors.Join(err1, err2); err != nil {
			return false, err
		}
		if second.Venue == trial.Build || first.Ends[x.failed[0]] != trial.Failed || second.Ends[x.failed[0]] != trial.Failed {
			continue
		}
		x.loaded = second.Traces[x.failed[0]]
		x.symptom = symptomOf(x.loaded).steady(symptomOf(first.Traces[x.failed[0]]))
		if second.Venue == trial.Warm {
			x.again, err = x.repeat(ctx)
		}
		return true, err
	}
	return false, nil
}

// repeat runs the unchanged test on the classes as they are, and returns nil unless it fails as ever.
func (x *experiment) repeat(ctx context.Context) (*trace.Trace, error) {
	o, err := x.run(ctx, trial.Trial{Again: true}, x.failed[0])
	if !x.asEver(o) {
		return nil, err
	}
	return o.Traces[x.failed[0]], err
}

func (x *experiment) run(ctx context.Context, t trial.Trial, tests ...*gather.Test) (trial.Outcome, error) {
	t.Tests, t.Venue, t.Branches = tests, x.venue, x.targets
	return x.Try(ctx, t)
}

func (x *experiment) cured(o trial.Outcome) bool { return o.Ends[x.failed[0]] == trial.Passed }

// asEver reports whether the test failed as it does with no change.
func (x *experiment) asEver(o trial.Outcome) bool {
	return o.Ends[x.failed[0]] == trial.Failed && x.symptom.matches(symptomOf(o.Traces[x.failed[0]]))
}

func (x *experiment) maxSteps() int64 { return stepSlack*x.loaded.Steps + stepMargin }

// edit tries the variants, until one cures cleanly.
func (x *experiment) edit(ctx context.Context, end time.Time) error {
	for _, v := range x.Variants {
		if time.Now().After(end) || slices.ContainsFunc(x.cures, settles) {
			break
		}
		holder := x.Suite.Holder(v.Path, v.At+1)
		// With an inversion, though of nothing, loops are stopped and the build is never asked.
		t := trial.Trial{Change: code.Change{v.Hunk}, Inversion: &trace.Inversion{Branch: "none", MaxSteps: x.maxSteps()}}
		o, err := x.run(ctx, t, x.failed[0])
		if err == nil && holder != nil && x.cured(o) {
			grade := evidence.Grade{Edited: true, Text: quoted(v.New)}
			err = x.keep(ctx, t, evidence.Cure{Frame: evidence.Frame{Element: holder, Line: v.At + 1}, Grade: grade}, v.Statement)
		}
		if err != nil && !errors.Is(err, trial.ErrNeedsBuild) {
			return err
		}
	}
	return nil
}

// quoted gives lines as a fact may show them.
func quoted(lines []string) string {
	return secret.MaskTokens(strings.Join(strings.Fields(strings.Join(lines, " ")), " "))
}

// settles reports whether a cure leaves little to look for. An inversion may only hide a wrong value,
// unless many tests agree with it.
func settles(c evidence.Cure) bool { return c.Clean() && (c.Edited || c.Kept >= gradingPassing/2) }

// keep grades and notes a cure. Traces may know its line only by the first of its statement.
func (x *experiment) keep(ctx context.Context, t trial.Trial, c evidence.Cure, statement int) (err error) {
	if c.Only == "" {
		err = x.grade(ctx, t, &c, statement)
	}
	if err == nil {
		x.cures = append(x.cures, c)
	}
	return err
}

// grade tries a cure on the fault's other tests, and on passing tests that run its line.
func (x *experiment) grade(ctx context.Context, t trial.Trial, c *evidence.Cure, statement int) error {
	passing := x.Suite.PassingAt(c.Frame, x.records)
	if len(passing) == 0 {
		passing = x.Suite.PassingAt(evidence.Frame{Element: c.Element, Line: statement}, x.records)
	}
	failed := spaced(x.failed[1:], gradingFailed)
	passing = spaced(slices.DeleteFunc(passing, func(t *gather.Test) bool { return !x.CanRun(t) }), gradingPassing)
	if len(failed)+len(passing) == 0 {
		return nil
	}
	t.Inversion = &trace.Inversion{Branch: t.Inversion.Branch, MaxSteps: x.maxSteps() + othersMargin}
	o, err := x.run(ctx, t, slices.Concat(failed, passing)...)
	c.Uncured, c.Kept = len(o.With(trial.Failed, failed)), len(o.With(trial.Passed, passing))
	if o.TimedOut {
		c.Broken = 1
	}
	if broken := o.With(trial.Failed, passing); err == nil && len(broken) > 0 {
		// Some tests fail outside the build whatever is changed.
		if unknown := slices.DeleteFunc(slices.Clone(broken), func(t *gather.Test) bool { _, known := x.sound[t]; return known }); len(unknown) > 0 {
			o, err = x.run(ctx, trial.Trial{}, unknown...)
			for _, t := range unknown {
				x.sound[t] = o.Ends[t] == trial.Passed
			}
		}
		c.Broken = len(slices.DeleteFunc(broken, func(t *gather.Test) bool { return !x.sound[t] }))
	}
	return err
}

// spaced returns up to n quick tests, from all over the list, since neighbours test much the same.
func spaced(tests []*gather.Test, n int) (some []*gather.Test) {
	tests = slices.DeleteFunc(slices.Clone(tests), func(t *gather.Test) bool { return t.Duration > gradingTime })
	for i := range min(n, len(tests)) {
		some = append(some, tests[i*len(tests)/min(n, len(tests))])
	}
	return gather.Quickest(some, gradingTime)
}
