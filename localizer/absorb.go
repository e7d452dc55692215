package localizer

import (
	"context"
	"path/filepath"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// lesson is what a run of ours adds to a suite and its records. It is stored as it is learnt.
type lesson struct {
	root     string
	suite    *gather.Suite
	records  store.Records
	warnings []string

	run gather.OwnRun
	// matches lines up with the suite's tests.
	matches []*trace.Trace
}

// newLesson reads a run's traces, if it had a tracer. The error is ctx's.
func (e *engine) newLesson(ctx context.Context, suite *gather.Suite, records store.Records, t *tracing, run gather.OwnRun) (l *lesson, err error) {
	l = &lesson{root: e.root, suite: suite, records: records, run: run}
	l.run.Traces = &trace.Set{}
	if t != nil {
		if traces, err := trace.Read(ctx, t.dir); err == nil {
			l.run.Traces, l.warnings = traces, traces.Warnings
		} else {
			l.warnings = []string{"The traces could not be read: " + err.Error()}
		}
	}
	l.matches, err = suite.Match(ctx, l.run.Traces)
	for i, traced := range l.matches {
		e.launches.Learn(suite.Tests[i], traced)
	}
	_ = e.launches.Keep(suite) // A later localization then runs the build first.
	return l, err
}

// learn takes in the run's results, crashes and traces. cutShort is set if we ended it ourselves.
func (l *lesson) learn(ctx context.Context, outcome build.Outcome, cutShort bool) error {
	if journal, changed := l.suite.Renewed(l.run, l.matches); changed {
		if err := l.write(ctx, journal); err != nil {
			return err
		}
	}
	if journal, changed := l.suite.Crashed(l.run, l.matches, outcome.Crash); changed && !cutShort {
		if err := l.write(ctx, journal); err != nil {
			return err
		}
	}
	added, err := l.suite.Records(ctx, l.run, l.matches)
	l.keep(added)
	return err
}

// write stores a journal, and makes the suite anew with it.
func (l *lesson) write(ctx context.Context, journal store.Journal) (err error) {
	in := l.suite.Input
	in.Journal = journal
	if l.suite, err = gather.NewSuite(ctx, in); err != nil {
		return err
	}
	tidied, _ := l.suite.Tidied()
	if err := store.SaveJournal(l.root, tidied); err != nil {
		l.warnings = append(l.warnings, "The results could not be kept in the cache: "+err.Error())
	}
	l.matches, err = l.suite.Match(ctx, l.run.Traces)
	return err
}

func (l *lesson) keep(added store.Records) {
	if len(added) == 0 {
		return
	}
	l.records = l.records.With(added)
	if err := store.Save(l.root, l.suite.Index, l.suite.Project, l.records); err != nil {
		l.warnings = append(l.warnings, "The traces could not be kept in the cache: "+err.Error())
	}
}

// noteBuild stores whether the build failed, and returns how, or nil.
func (l *lesson) noteBuild(ctx context.Context, failure *build.Failure) (*store.Broken, error) {
	if failure == nil && l.suite.Journal.Broken == nil {
		return nil, nil
	}
	journal := l.suite.Journal.Clone()
	journal.Broken = nil
	if failure != nil {
		journal.Broken = &store.Broken{At: time.Now(), State: l.suite.Project.State, Args: l.run.Args, Errors: buildErrorsOf(l.root, failure)}
	}
	return journal.Broken, l.write(ctx, journal)
}

func buildErrorsOf(root string, failure *build.Failure) (errors []store.BuildError) {
	if len(failure.Errors) == 0 {
		return []store.BuildError{{Message: failure.Cause}}
	}
	for _, e := range failure.Errors {
		errors = append(errors, store.BuildError{Path: relative(root, e.Path), Line: e.Line, Column: e.Column, Message: e.Message})
	}
	return errors
}

// relative returns a path as results give it. A build tool names it with no links.
func relative(root, path string) string {
	resolved, _ := filepath.EvalSymlinks(root)
	for _, base := range []string{root, resolved} {
		if rel, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel)
		}
	}
	return path
}
