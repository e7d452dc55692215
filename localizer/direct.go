package localizer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

// JVMOption returns a -javaagent option for the workspace at dir, as one unquoted argument. The results
// and traces of any test JVM that is started with it reach [Localize] and [Watch], with no report. It
// stays valid through upgrades and when the cache is deleted.
func JVMOption(ctx context.Context, dir string, opts Options) (string, error) {
	w, err := openWorkspace(dir, opts)
	if err != nil {
		return "", err
	}
	root, err := filepath.EvalSymlinks(w.root)
	if err != nil {
		return "", err
	}
	if _, err := cache.Dir(); err != nil {
		return "", err
	}
	project, _ := w.newEngine(opts, nil).project() // Tests can run with no build tool.
	jar, jarErr := trace.Jar(ctx, fetcher(project))
	option, err := trace.Standing(jar, root, inboxOf(root))
	if err != nil {
		return "", cmp.Or(jarErr, err)
	}
	return option, nil
}

func inboxOf(root string) trace.Inbox {
	dir, _ := cache.Workspace(root) // A folder that cannot be made now may be made by the tracer.
	if dir == "" {
		return ""
	}
	return trace.InboxIn(dir)
}

// takeArrivals takes in what JVMs with the standing option have left, and adds to e.arrivalWarnings
// what was wrong with it. The error is ctx's.
func (e *engine) takeArrivals(ctx context.Context) error {
	inbox := inboxOf(e.root)
	if len(inbox.Waiting()) == 0 {
		return nil
	}
	warnings, err := e.emptyInbox(ctx, inbox)
	if err != nil && ctx.Err() == nil {
		warnings = append(warnings, fmt.Sprintf("The results of the last test run could not be kept in the cache, and are left out: %v", err))
	}
	e.arrivalWarnings = append(e.arrivalWarnings, warnings...)
	return ctx.Err()
}

func (e *engine) emptyInbox(ctx context.Context, inbox trace.Inbox) (warnings []string, err error) {
	unlock, err := store.LockDirect(ctx, e.root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	// Another process may have taken them meanwhile.
	files := inbox.Waiting()
	if len(files) == 0 {
		return nil, nil
	}
	traces, err := trace.ReadFiles(ctx, files)
	if err != nil {
		return nil, err
	}
	reports, err := e.readReports(ctx, e.opts.Reports)
	if err = cmp.Or(err, e.loadIndex(ctx)); err != nil {
		return nil, err
	}
	in, err := e.input(ctx, reports, store.LoadJournal(e.root))
	if err != nil {
		return nil, err
	}
	suite, err := gather.NewSuite(ctx, in)
	if err != nil {
		return nil, err
	}
	l := &lesson{root: e.root, suite: suite, records: store.Load(e.root, in.Index, in.Project, in.Args), warnings: traces.Warnings}
	if err := e.learnDirect(ctx, l, traces); err != nil {
		return l.warnings, err
	}
	return l.warnings, inbox.Taken(files)
}

// learnDirect keeps the results, traces and launches of a direct run. The caller holds [store.LockDirect].
func (e *engine) learnDirect(ctx context.Context, l *lesson, traces *trace.Set) error {
	tool := testrun.UnknownTool
	if project, err := e.project(); err == nil {
		tool = project.Tool
	}
	arrival := l.suite.Arrived(traces, tool, new(junit.Printed).Failure)
	suite, err := l.suite.WithArrival(ctx, arrival)
	if err != nil {
		return err
	}
	matches, err := suite.Agreeing(ctx, arrival)
	if err != nil {
		return err
	}
	added, err := suite.Records(ctx, gather.OwnRun{Traces: arrival.Traces}, matches)
	if err != nil {
		return err
	}
	if err := store.SaveDirect(e.root, suite.DirectResults()); err != nil {
		return err
	}
	l.suite = suite
	l.keep(added)
	launches := trial.Launches{}
	for i, traced := range matches {
		if traced != nil && traced.Launch != nil {
			traced.Launch.Began = traced.JVM.Began
			launches.Learn(suite.Tests[i], traced)
		}
	}
	_ = launches.Keep(suite) // Trials then go through the build.
	return nil
}

// tidyDirect forgets the direct results that newer ones have replaced, so that they do not come back
// when a clean build removes the reports.
func (e *engine) tidyDirect(suite *gather.Suite) error {
	if len(suite.DirectResults()) == len(suite.Direct) {
		return nil
	}
	unlock, err := store.TryLockDirect(e.root)
	if unlock == nil {
		return err // Whoever holds them does the same.
	}
	defer unlock()
	if !slices.EqualFunc(store.LoadDirect(e.root), suite.Direct, func(a, b store.Direct) bool { return a.At.Equal(b.At) }) {
		return nil // Another process has added to them.
	}
	return store.SaveDirect(e.root, suite.DirectResults())
}
