package localizer

import (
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
	j := w.newJob(opts, progress)
	// A command may run tests with no build tool at all.
	project, _ := j.project()
	exitCode = -1
	err = j.traceWholeRun(ctx, project, func(option string) error {
		code, err := build.Command{Args: command.Args, Dir: w.root, Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr}.Run(ctx, option)
		if err == nil || code > 0 {
			exitCode = code
		}
		return err
	})
	if err != nil {
		return exitCode, nil, err
	}
	result, err = j.localize(ctx)
	return exitCode, result, err
}

// runTests runs all the project's unit tests under the tracer.
func (j *job) runTests(ctx context.Context) error {
	project, err := j.project()
	if err != nil {
		return errorOf(ErrNoInput, "cannot run the tests: %w", err)
	}
	j.awaitBuild(ctx)
	j.announce(StateTesting, "Running the tests with "+project.Tool.String())
	err = j.traceWholeRun(ctx, project, func(option string) error { return project.RunAll(ctx, option) })
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if nothingRead(j.readReports()) {
		return errorOf(ErrNoInput, "cannot run the tests: %w", err)
	}
	j.warn("The tests could not all be run, so these results may be old: %v", err)
	return nil
}

// traceWholeRun calls run, which writes reports, with the tracer's JVM option, and keeps the traces.
// Where there can be no tracer, the option is empty.
func (j *job) traceWholeRun(ctx context.Context, project *build.Project, run func(option string) error) error {
	// An editor on this workspace waits until the traces are kept, and so needs no re-run.
	if release, err := build.Hold(j.root); err == nil {
		defer release()
	}
	if err := j.loadIndex(ctx); err != nil {
		return err
	}
	t, err := j.newTracing(ctx, project, trace.Config{Detail: true})
	if err != nil {
		j.warn("The tests ran without the tracer: %v", err)
		return run("")
	}
	defer t.close()

	before := reportStamp(j.root, j.opts.Reports)
	err = run(t.option)
	if ctx.Err() != nil {
		return err
	}
	// The index is still that of the source that ran, whatever was edited meanwhile.
	j.suite = gather.NewSuite(j.root, j.readReports(), j.index)
	j.records = store.Load(j.root, j.index)
	switch added := j.keep(t, nil); {
	case before != 0 && before == reportStamp(j.root, j.opts.Reports):
		j.warn("The run wrote no test report, so these results are from an earlier run.")
	case added == 0 && len(j.suite.Failed()) > 0:
		j.warn("The run left no trace: the tracer did not reach the JVM of the tests.")
	}
	return err
}
