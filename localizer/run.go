package localizer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Command is a command of the user's that runs tests.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run runs the command in dir with the tracer attached, keeps the traces, and localizes from them
// with no re-run. The exit code is the command's, also where the localization fails, and -1 if the
// command did not start.
func Run(ctx context.Context, dir string, command Command, opts Options, progress func(Update)) (exitCode int, result *Result, err error) {
	w, err := openWorkspace(dir, opts)
	if err != nil {
		return -1, nil, err
	}
	opts.Rerun = false
	e := w.newEngine(opts, progress)
	// A command may run tests with no build tool at all.
	project, _ := e.project()
	exitCode = -1
	before, err := e.traceWholeRun(ctx, project, trace.Config{Detail: true, Results: true}, func(option string) (build.Outcome, error) {
		code, outcome, err := build.Command{Args: command.Args, Dir: w.root, Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr}.Run(ctx, option)
		if err == nil || code > 0 {
			exitCode = code
		}
		return outcome, err
	})
	if err != nil {
		return exitCode, nil, err
	}
	if exitCode != 0 && !before.ranTests && before.broken == nil {
		before.broken = brokenBy(fmt.Sprintf("The command ended with the exit code %d before any test was seen to run. Its output says why.", exitCode))
	}
	done, err := e.localize(ctx, before)
	return exitCode, done.Result, err
}

// prelude is what a whole run of the tests leaves for the localization after it.
type prelude struct {
	warnings []string
	// fresh is set if the run has results of its own, and ranTests if any test is known to have begun.
	fresh    gather.Fresh
	ranTests bool
	// broken is set if its build failed.
	broken *store.Broken
}

func brokenBy(reason string) *store.Broken {
	return &store.Broken{Errors: []store.BuildError{{Message: reason}}}
}

// runTests runs all the project's unit tests under the tracer. If they could not run, and there are
// no reports from before, it returns an error that wraps [ErrNoInput], beside the prelude.
func (e *engine) runTests(ctx context.Context) (prelude, error) {
	project, err := e.project()
	if err != nil {
		return prelude{}, errorOf(ErrNoInput, "cannot run the tests: %w", err)
	}
	e.awaitBuild(ctx, nil)
	e.announce(ctx, StateTesting, "Running the tests with "+project.Tool.String(), nil)
	before, runErr := e.traceWholeRun(ctx, project, trace.Config{Detail: true, Launch: true}, func(option string) (build.Outcome, error) {
		return project.RunAll(ctx, option)
	})
	// The results of other tasks, such as Failsafe's, are still the newest known of theirs.
	before.fresh = gather.Fresh{}
	if runErr == nil || ctx.Err() != nil {
		return before, ctx.Err()
	}
	reports, err := e.readReports(ctx, e.opts.Reports)
	switch {
	case err != nil:
		return prelude{}, err
	case reports.empty() && !before.ranTests:
		return before, errorOf(ErrNoInput, "cannot run the tests: %w", runErr)
	case before.broken != nil:
	case before.ranTests:
		before.warnings = append(before.warnings, "The tests could not all be run, so some of these results may be old: "+runErr.Error())
	default:
		before.broken = brokenBy(runErr.Error())
	}
	return before, nil
}

// traceWholeRun calls run with the tracer's JVM option, and keeps what it
// shows. Where there can be no tracer, the option is empty.
func (e *engine) traceWholeRun(ctx context.Context, project *build.Project, config trace.Config, run func(option string) (build.Outcome, error)) (p prelude, err error) {
	// An editor on this workspace waits until the traces are kept, and so needs no re-run.
	if release, err := build.Hold(e.root); err == nil {
		defer release()
	}
	if err := cmp.Or(e.takeArrivals(ctx), e.loadIndex(ctx)); err != nil {
		return p, err
	}
	own := gather.OwnRun{Began: time.Now()}
	if project != nil {
		own.Tool = project.Tool
	}
	option := ""
	t, err := e.newTracing(ctx, project, config)
	if err == nil {
		option = t.option
		defer t.close()
	} else {
		p.warnings = []string{"The tests ran without the tracer: " + err.Error()}
	}
	old := reportVersions(ctx, e.root, e.opts.Reports)
	outcome, runErr := run(option)
	written := map[string]bool{}
	for path, version := range reportVersions(ctx, e.root, e.opts.Reports) {
		if version != old[path] {
			written[path] = true
		}
	}
	l, err := e.learnFromWholeRun(ctx, t, own, outcome, written)
	direct := err == nil && config.Results && len(written) == 0 && len(l.run.Traces.Traces) > 0
	if direct {
		err = e.learnUnreported(ctx, l)
	}
	if err == nil {
		p.broken, err = l.noteBuild(ctx, outcome.Failure)
	}
	if err != nil {
		return p, cmp.Or(runErr, err)
	}

	crashed := slices.ContainsFunc(l.suite.Failed(), func(t *gather.Test) bool { return t.At.Equal(own.Began) })
	p.ranTests = len(written) > 0 || len(l.run.Traces.Traces) > 0 || crashed
	p.warnings = append(p.warnings, l.warnings...)
	switch {
	case len(written) > 0 || crashed || direct:
		p.fresh = gather.Fresh{Since: own.Began, Reports: written}
		if t != nil && len(l.run.Traces.Traces) == 0 && slices.ContainsFunc(l.suite.Failed(), func(t *gather.Test) bool { return written[t.Run.Report] }) {
			p.warnings = append(p.warnings, "The run left no trace: the tracer did not reach the JVM of the tests.")
		}
	case len(old) > 0 && p.broken == nil:
		p.warnings = append(p.warnings, "The run wrote no test report, so these results are from an earlier run.")
	}
	return p, runErr
}

// learnUnreported keeps the results of a run that wrote no report. The error is ctx's.
func (e *engine) learnUnreported(ctx context.Context, l *lesson) error {
	unlock, err := store.LockDirect(ctx, e.root)
	if err == nil {
		defer unlock()
		err = e.learnDirect(ctx, l, l.run.Traces)
	}
	if err != nil {
		l.warnings = append(l.warnings, "The results could not be kept in the cache: "+err.Error())
	}
	return ctx.Err()
}

// learnFromWholeRun keeps what a run showed that wrote these reports. t is nil if it had no tracer.
func (e *engine) learnFromWholeRun(ctx context.Context, t *tracing, run gather.OwnRun, outcome build.Outcome, written map[string]bool) (*lesson, error) {
	reports, err := e.readReports(ctx, e.opts.Reports)
	if err != nil {
		return nil, err
	}
	// The index is still that of the source that ran, whatever was edited meanwhile. The other files
	// are taken as they are now, since tests may write to them.
	in, err := e.input(ctx, reports, store.LoadJournal(e.root).Clone())
	if err != nil {
		return nil, err
	}
	for _, test := range reports.Tests {
		if written[test.Run.Report] {
			in.Journal.Reports[test.Run.Report] = store.Seen{Time: test.Run.Time, State: in.Project.State}
		}
	}
	suite, err := gather.NewSuite(ctx, in)
	if err != nil {
		return nil, err
	}
	l, err := e.newLesson(ctx, suite, store.Load(e.root, in.Index, in.Project, in.Args), t, run)
	if err == nil {
		err = l.learn(ctx, outcome, false)
	}
	if err != nil {
		return nil, err
	}
	var unharmed []gather.Class
	if len(l.run.Traces.Traces) > 0 && outcome.Crash == nil {
		unharmed = l.suite.MayHaveCrashed()
	}
	return l, l.write(ctx, l.suite.Unharmed(unharmed))
}
