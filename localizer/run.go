package localizer

import (
	"cmp"
	"context"
	"io"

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
	warnings, err := e.traceWholeRun(ctx, project, func(option string) error {
		code, _, err := build.Command{Args: command.Args, Dir: w.root, Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr}.Run(ctx, option)
		if err == nil || code > 0 {
			exitCode = code
		}
		return err
	})
	if err != nil {
		return exitCode, nil, err
	}
	done, err := e.localize(ctx, warnings)
	return exitCode, done.Result, err
}

// runTests runs all the project's unit tests under the tracer.
func (e *engine) runTests(ctx context.Context) (warnings []string, err error) {
	project, err := e.project()
	if err != nil {
		return nil, errorOf(ErrNoInput, "cannot run the tests: %w", err)
	}
	e.awaitBuild(ctx, nil)
	e.announce(ctx, StateTesting, "Running the tests with "+project.Tool.String(), nil)
	warnings, runErr := e.traceWholeRun(ctx, project, func(option string) error {
		_, err := project.RunAll(ctx, option)
		return err
	})
	if runErr == nil || ctx.Err() != nil {
		return warnings, ctx.Err()
	}
	reports, err := e.readReports(ctx, e.opts.Reports)
	if err != nil {
		return nil, err
	}
	if reports.empty() {
		return nil, errorOf(ErrNoInput, "cannot run the tests: %w", runErr)
	}
	return append(warnings, "The tests could not all be run, so these results may be old: "+runErr.Error()), nil
}

// traceWholeRun calls run, which writes reports, with the tracer's JVM option, and keeps the traces.
// Where there can be no tracer, the option is empty.
func (e *engine) traceWholeRun(ctx context.Context, project *build.Project, run func(option string) error) (warnings []string, err error) {
	// An editor on this workspace waits until the traces are kept, and so needs no re-run.
	if release, err := build.Hold(e.root); err == nil {
		defer release()
	}
	if err := e.loadIndex(ctx); err != nil {
		return nil, err
	}
	t, err := e.newTracing(ctx, project, trace.Config{Detail: true})
	if err != nil {
		return []string{"The tests ran without the tracer: " + err.Error()}, run("")
	}
	defer t.close()

	before := reportStamp(e.root, e.opts.Reports)
	runErr := run(t.option)
	reports, err := e.readReports(ctx, e.opts.Reports)
	if err != nil {
		return nil, cmp.Or(runErr, err)
	}
	// The index is still that of the source that ran, whatever was edited meanwhile.
	suite, err := gather.NewSuite(ctx, e.root, reports.Tests, e.index, languages)
	if err != nil {
		return nil, cmp.Or(runErr, err)
	}
	added, warnings := t.keep(ctx, suite, store.Load(e.root, e.index), nil)
	switch {
	case before != 0 && before == reportStamp(e.root, e.opts.Reports):
		warnings = append(warnings, "The run wrote no test report, so these results are from an earlier run.")
	case len(added) == 0 && len(suite.Failed()) > 0:
		warnings = append(warnings, "The run left no trace: the tracer did not reach the JVM of the tests.")
	}
	return warnings, runErr
}
