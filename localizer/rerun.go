package localizer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/plan"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// leftOut warns of the failed classes that the plan will not trace.
func leftOut(s *Snapshot, policy plan.Policy) (warnings []string) {
	forbidden, slow := plan.LeftOut(s.situation(), policy)
	if forbidden > 0 {
		warnings = append(warnings, "Failsafe's integration tests are not re-run unless you turn that on (--integration-tests, or the setting integrationTests).")
	}
	if slow > 0 {
		warnings = append(warnings, fmt.Sprintf("Left %s untraced to keep within the time budget.", count(slow, "slow failed test class")))
	}
	return warnings
}

// permittedBuild returns the project's build, or nil if there is none or the user says no.
func (e *engine) permittedBuild(ctx context.Context, s *Snapshot) (*build.Project, *Snapshot) {
	project, err := e.project()
	if err != nil {
		return nil, s.withWarning("The tests were not traced: %v", err)
	}
	if e.opts.Confirm != nil {
		e.announce(ctx, StateWaiting, "Waiting for your answer: may the tests be re-run?", s)
		if !e.opts.Confirm(ctx) {
			return nil, s
		}
	}
	return project, s
}

func (e *engine) project() (*build.Project, error) {
	project, err := build.Detect(e.root)
	if err != nil {
		return nil, err
	}
	project.Args = e.opts.BuildArgs
	return project, nil
}

// rerun takes a step that runs tests, and reports whether further such steps can work.
func (e *engine) rerun(ctx context.Context, s *Snapshot, project *build.Project, step plan.Step) (next *Snapshot, works bool) {
	run := func(message string, config trace.Config) (*Snapshot, error) {
		e.announce(ctx, StateTracing, message, s)
		return e.traceClasses(ctx, s, project, step, config)
	}
	var err error
	switch step.Kind {
	case plan.TraceFailing:
		next, err = run("Tracing "+count(len(step.Classes), "failed test class"), trace.Config{Detail: true})
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			next = next.withWarning("The re-run of the failed tests was stopped after %s.", step.Limit.Round(time.Second))
		case err != nil:
			return next.withWarning("The failed tests could not be traced: %v", err), false
		default:
			next = checkTraced(next, step.Classes)
		}
	case plan.TracePassing:
		// The budget's end is no error: the tests that finished have left their traces.
		next, err = run("Tracing "+count(len(step.Classes), "passing test class"), trace.Config{})
		if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			next = next.withWarning("The passing tests could not be traced: %v", err)
		}
	default:
		experiment := &trace.Experiment{Targets: gather.Targets(step.Targets), Budget: step.TrialBudget}
		if next, err = run("Inverting conditions in the leading suspects", trace.Config{Experiment: experiment}); err != nil {
			next = next.withWarning("The experiments did not finish: %v", err)
		}
	}
	return next, true
}

// traceClasses runs a step's classes under the tracer. Even with an error, it returns a snapshot
// with whatever they left.
func (e *engine) traceClasses(ctx context.Context, s *Snapshot, project *build.Project, step plan.Step, config trace.Config) (*Snapshot, error) {
	t, err := e.newTracing(ctx, project, config)
	if err != nil {
		return s, err
	}
	defer t.close()
	_, named := s.suite.Classes(s.records)
	classes := make([]build.Class, len(step.Classes))
	for i, c := range step.Classes {
		classes[i] = build.Class(named[c.ID])
	}
	var results []testrun.Test
	_, runErr := project.RerunReports(ctx, t.option, classes, step.Limit, func(reports []string) {
		if set, err := new(junit.Loader).Load(ctx, reports); err == nil {
			results = append(results, set.Tests...)
		}
	})
	if ctx.Err() != nil {
		return s, ctx.Err()
	}
	added, warnings := t.keep(ctx, s.suite, s.records, results)
	next, err := e.rank(ctx, s.withWarnings(warnings...), s.records.With(added))
	if err != nil {
		return s, err
	}
	return next, runErr
}

// checkTraced says so if a re-run that went well still left a failure with no trace.
func checkTraced(s *Snapshot, asked []*plan.Class) *Snapshot {
	now, named := s.suite.Classes(s.records)
	for _, c := range asked {
		if now[c.ID].Untraced {
			return s.withWarning("The re-run gave no trace for a failed test of %s, so it is ranked from its report. If it needs a profile or a property, pass that as a build argument.", named[c.ID].Name)
		}
	}
	return s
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
