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
	if errors.Is(err, build.ErrNoBuild) && len(e.launches) > 0 {
		project, err = build.Bare(e.root), nil // Trials can repeat a direct run.
	}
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
	if e.opts.BuildTool == BuildToolInstalled {
		project.UseInstalledTool()
	}
	return project, nil
}

// rerun takes a step that traces tests, and reports whether further steps that run tests can work.
func (e *engine) rerun(ctx context.Context, s *Snapshot, project *build.Project, step plan.Step) (next *Snapshot, works bool) {
	asked := s.named(step)
	if project.Tool == testrun.UnknownTool {
		return s, true
	}
	if step.Kind == plan.TracePassing {
		e.announce(ctx, StateTracing, "Tracing "+count(len(asked), "passing test class"), s)
		next, err := e.traceClasses(ctx, s, project, asked, s.suite.Whole(asked), step.Limit, false)
		// The budget's end is no error: the tests that finished have left their traces.
		if err != nil && !errors.Is(err, context.DeadlineExceeded) && next.buildErrors == nil {
			next = next.withWarning("The passing tests could not be traced: %v", err)
		}
		return next, true
	}
	message := "Tracing " + count(len(asked), "failed test class")
	if slices.ContainsFunc(step.Classes, func(c *plan.Class) bool { return !c.Failed }) {
		message = "Tracing " + count(len(asked), "test class") + " that may fail"
	}
	e.announce(ctx, StateTracing, message, s)
	classes, narrowed := s.suite.Narrowed(asked, plan.Classmates)
	next, err := e.traceClasses(ctx, s, project, asked, classes, step.Limit, true)
	if again := next.suite.Unreproduced(narrowed, next.records); len(again) > 0 && next.buildErrors == nil && (err == nil || errors.Is(err, build.ErrNoTests)) {
		e.announce(ctx, StateTracing, "Tracing all of "+count(len(again), "failed test class"), s)
		next, err = e.traceClasses(ctx, s.withRecords(next.records), project, again, s.suite.Whole(again), step.Limit, true)
	}
	switch {
	case next.buildErrors != nil:
	case errors.Is(err, context.DeadlineExceeded):
		next = next.withWarning("The re-run of the failed tests was stopped after %s.", step.Limit.Round(time.Second))
	case err != nil:
		return next.withWarning("The failed tests could not be traced: %v", err), false
	default:
		next = checkTraced(next, asked)
	}
	return next, true
}

// traceClasses runs what was asked for under the tracer. Even with an error, it returns a snapshot
// with whatever that left.
func (e *engine) traceClasses(ctx context.Context, s *Snapshot, project *build.Project, asked []gather.Class, classes []build.Class, limit time.Duration, detail bool) (*Snapshot, error) {
	t, err := e.newTracing(ctx, project, trace.Config{Detail: detail, Launch: true})
	if err != nil {
		return s, err
	}
	defer t.close()
	run := gather.OwnRun{Began: time.Now(), Args: s.suite.Args, Tool: project.Tool}
	outcome, runErr := project.RerunReports(ctx, t.option, classes, limit, junit.Into(ctx, &run.Results))
	l, err := e.newLesson(ctx, s.suite, s.records, t, run)
	if err != nil || ctx.Err() != nil {
		return s, ctx.Err()
	}
	// What builds for the user and not for us lacks an argument, and is not broken.
	if outcome.Failure != nil && !slices.ContainsFunc(s.suite.Tests, func(t *gather.Test) bool { return !t.MayBeOutdated }) {
		broken, err := l.noteBuild(ctx, outcome.Failure)
		if err != nil {
			return s, err
		}
		next, err := e.afterFailedBuild(ctx, s, broken)
		return cmp.Or(next, s), cmp.Or(err, runErr)
	}
	if err := l.learn(ctx, outcome, errors.Is(runErr, context.DeadlineExceeded)); err != nil {
		return s, err
	}
	if cleared := intersect(asked, s.mayHaveCrashed); len(cleared) > 0 && outcome.Crash == nil && (runErr == nil || errors.Is(runErr, build.ErrNoTests)) {
		if err := l.write(ctx, l.suite.Unharmed(cleared)); err != nil {
			return s, err
		}
	}
	learnt := *s
	learnt.suite = l.suite
	next, err := e.rank(ctx, &learnt, l.records)
	if err != nil {
		return s, err
	}
	next = next.withWarnings(l.warnings...).withWarnings(differences(s, next, outcome)...).withCrashSigns()
	if l.suite != s.suite {
		next = e.remember(next)
	}
	return next, runErr
}

// named returns a step's classes as a build knows them.
func (s *Snapshot) named(step plan.Step) []gather.Class {
	_, all := s.classes()
	classes := make([]gather.Class, len(step.Classes))
	for i, c := range step.Classes {
		classes[i] = all[c.ID]
	}
	return classes
}

func intersect[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(item T) bool { return !slices.Contains(b, item) })
}

// differences warns if a re-run did not go as the user's own run did, and says what may be behind that.
func differences(before, after *Snapshot, outcome build.Outcome) (warnings []string) {
	if other := after.suite.FailOtherwise(before.suite); other != "" {
		warnings = append(warnings, fmt.Sprintf("Since the last edit, %s no longer fails as its report says. This ranking is of how it fails now, "+
			"with no profile or property but those of the build arguments.", other))
	}
	notReproduced := slices.ContainsFunc(after.evidence.Failures, func(f *evidence.Failure) bool { return f.NotReproduced })
	if len(warnings) > 0 || notReproduced || len(after.evidence.Gaps) > len(before.evidence.Gaps) {
		warnings = append(warnings, outcome.Notes...)
	}
	return warnings
}

// checkTraced says so if a re-run that went well still left a failure with no trace.
func checkTraced(s *Snapshot, asked []gather.Class) *Snapshot {
	planned, named := s.suite.Classes(s.records)
	for i, c := range planned {
		if c.Failed && c.Untraced && slices.Contains(asked, named[i]) {
			return s.withWarning("The re-run gave no trace for a failed test of %s, so it is ranked from its report. If it needs a profile or a property, pass that as a build argument.", named[i].Name)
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
