package localizer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// rerun traces the failed classes, and then the passing ones that may tell the suspects apart.
// Experiments come last, when the suspects are best known.
func (j *job) rerun(ctx context.Context) {
	budget := cmp.Or(j.opts.Budget, DefaultBudget)
	failing := j.failingClasses(budget)
	passing := func() []*gather.Class {
		if !j.traced() {
			return nil
		}
		// Traces of passing tests move the suspects, and so the choice. Asking twice must not
		// spend the budget twice for that.
		classes, most := j.suite.UntracedPassing(j.records, j.faults, budget, j.mayRerun)
		if len(failing) == 0 && !most {
			return nil
		}
		return classes
	}
	if len(failing) == 0 && len(passing()) == 0 && len(j.untried()) == 0 {
		return
	}
	project, err := j.project()
	if err != nil {
		j.warn("The tests were not traced: %v", err)
		return
	}
	if j.opts.Confirm != nil {
		j.announce(StateWaiting, "Waiting for your answer: may the tests be re-run?")
		if !j.opts.Confirm(ctx) {
			return
		}
	}

	if len(failing) > 0 {
		j.announce(StateTracing, "Tracing "+count(len(failing), "failed test class"))
		limit := allowance(failing)
		switch err := j.traceClasses(ctx, project, failing, trace.Config{Detail: true}, limit); {
		case errors.Is(err, context.DeadlineExceeded):
			j.warn("The re-run of the failed tests was stopped after %s.", limit.Round(time.Second))
		case err != nil:
			j.warn("The failed tests could not be traced: %v", err)
			return
		default:
			j.checkTraced(failing)
		}
	}
	if classes := passing(); len(classes) > 0 && ctx.Err() == nil {
		j.announce(StateTracing, "Tracing "+count(len(classes), "passing test class"))
		// The budget's end is no error: the tests that finished have left their traces.
		if err := j.traceClasses(ctx, project, classes, trace.Config{}, budget); err != nil && !errors.Is(err, context.DeadlineExceeded) {
			j.warn("The passing tests could not be traced: %v", err)
		}
	}
	if classes := withinBudget(j.untried(), budget); len(classes) > 0 && ctx.Err() == nil {
		j.announce(StateTracing, "Inverting conditions in the leading suspects")
		experiment := &trace.Experiment{Targets: gather.Targets(j.faults), Budget: budget / 3}
		if err := j.traceClasses(ctx, project, classes, trace.Config{Experiment: experiment}, budget+allowance(classes)); err != nil {
			j.warn("The experiments did not finish: %v", err)
		}
	}
}

// untried returns the classes to experiment on.
func (j *job) untried() []*gather.Class {
	if !j.opts.Experiments {
		return nil
	}
	return slices.DeleteFunc(j.suite.Untried(j.records), func(c *gather.Class) bool { return !j.mayRerun(c) })
}

// failingClasses returns the failed classes to trace.
func (j *job) failingClasses(budget time.Duration) []*gather.Class {
	all := j.suite.UntracedFailing(j.records)
	classes := slices.DeleteFunc(slices.Clone(all), func(c *gather.Class) bool { return !j.mayRerun(c) })
	if len(classes) < len(all) {
		j.warn("Failsafe's integration tests are not re-run unless you turn that on (--integration-tests, or the setting integrationTests).")
	}
	chosen := withinBudget(classes, budget)
	if left := len(classes) - len(chosen); left > 0 {
		j.warn("Left %s untraced to keep within the time budget.", count(left, "slow failed test class"))
	}
	return chosen
}

// withinBudget returns the first class, and as many more as fit.
func withinBudget(classes []*gather.Class, budget time.Duration) []*gather.Class {
	for n := 2; n <= len(classes); n++ {
		if totalCost(classes[:n]) > budget {
			return classes[:n-1]
		}
	}
	return classes
}

// allowance is the time after which a re-run of failed classes is taken to hang.
func allowance(classes []*gather.Class) time.Duration {
	return 3*time.Minute + 10*totalCost(classes)
}

func (j *job) mayRerun(c *gather.Class) bool {
	return j.opts.IntegrationTests || !c.Integration()
}

func (j *job) traceClasses(ctx context.Context, project *build.Project, classes []*gather.Class, config trace.Config, limit time.Duration) error {
	t, err := j.newTracing(ctx, project, config)
	if err != nil {
		return err
	}
	defer t.close()
	names := make([]build.Class, len(classes))
	for i, c := range classes {
		names[i] = c.Class
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var rerun []testrun.Test
	err = project.RerunReports(limited, t.option, names, func(reports []string) {
		if set, err := new(junit.Loader).Load(ctx, reports); err == nil {
			rerun = append(rerun, set.Tests...)
		}
	})
	if ctx.Err() != nil {
		return ctx.Err()
	}
	j.keep(t, rerun)
	j.rank(ctx)
	return err
}

// checkTraced says so if a re-run that went well still left a failure with no trace.
func (j *job) checkTraced(asked []*gather.Class) {
	for _, left := range j.suite.UntracedFailing(j.records) {
		if slices.ContainsFunc(asked, func(c *gather.Class) bool { return c.Class == left.Class }) {
			j.warn("The re-run gave no trace for a failed test of %s, so it is ranked from its report. If it needs a profile or a property, pass that as a build argument.", left.Name)
			return
		}
	}
}

func (j *job) traced() bool {
	return slices.ContainsFunc(j.evidence.Failures, func(f *evidence.Failure) bool { return f.Trace != nil })
}

func (j *job) project() (*build.Project, error) {
	project, err := build.Detect(j.root)
	if err != nil {
		return nil, err
	}
	project.Args = j.opts.BuildArgs
	return project, nil
}

func totalCost(classes []*gather.Class) time.Duration {
	var sum time.Duration
	for _, c := range classes {
		sum += c.Cost
	}
	return sum
}

func count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun[len(noun)-1] == 's':
		return fmt.Sprintf("%d %ses", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
