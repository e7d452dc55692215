package localizer

import (
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
)

// Workspace answers questions about a project as they are asked, and keeps what it has read between
// them. It is safe for concurrent use: a question waits for the one before it.
type Workspace struct {
	opts Options
	// turn guards the rest.
	turn      chan struct{}
	workspace *workspace
	last      answer
}

// answer is a localization, with what tells whether it still holds.
type answer struct {
	Update
	reports, kept uint64
	// final is set if localizing again could find out no more.
	final bool
}

// Open reads nothing yet.
func Open(dir string, opts Options) (*Workspace, error) {
	w, err := openWorkspace(dir, opts)
	if err != nil {
		return nil, err
	}
	return &Workspace{opts: opts, turn: make(chan struct{}, 1), workspace: w}, nil
}

func inTurn[T any](ctx context.Context, w *Workspace, do func() (T, error)) (none T, err error) {
	select {
	case <-ctx.Done():
		return none, ctx.Err()
	case w.turn <- struct{}{}:
	}
	defer func() { <-w.turn }()
	return do()
}

// Localize is [Localize]. While the project and its results stay the same, so does the update.
func (w *Workspace) Localize(ctx context.Context, progress func(Update)) (Update, error) {
	return inTurn(ctx, w, func() (Update, error) {
		if w.last.final && w.holds(ctx) {
			return w.last.Update, nil
		}
		e := w.workspace.newEngine(w.opts, progress)
		return w.localize(ctx, e, e.runTestsIfNoReports)
	})
}

// RunTests runs all unit tests under the tracer, whatever the options allow, and then localizes.
func (w *Workspace) RunTests(ctx context.Context, progress func(Update)) (Update, error) {
	return inTurn(ctx, w, func() (Update, error) {
		e := w.workspace.newEngine(w.opts, progress)
		return w.localize(ctx, e, e.runTests)
	})
}

// Known localizes from what is on disk. It runs nothing and asks no model.
func (w *Workspace) Known(ctx context.Context) (Update, error) {
	return inTurn(ctx, w, func() (Update, error) {
		if w.holds(ctx) {
			return w.last.Update, nil
		}
		opts := w.opts
		opts.Rerun, opts.Model = false, Model{}
		return w.localize(ctx, w.workspace.newEngine(opts, nil), func(context.Context) (prelude, error) { return prelude{}, nil })
	})
}

// Values is [Values].
func (w *Workspace) Values(ctx context.Context, at Place, test string, progress func(Update)) (*ValuesAt, error) {
	return inTurn(ctx, w, func() (*ValuesAt, error) { return w.workspace.newEngine(w.opts, progress).values(ctx, at, test) })
}

// Verify is [Verify].
func (w *Workspace) Verify(ctx context.Context, diff *Diff, progress func(Update)) (*Verification, error) {
	return inTurn(ctx, w, func() (*Verification, error) { return w.workspace.newEngine(w.opts, progress).verifyDiff(ctx, diff) })
}

func (w *Workspace) localize(ctx context.Context, e *engine, run func(context.Context) (prelude, error)) (Update, error) {
	w.last = answer{}
	var reports uint64
	done, err := e.localizeAfter(ctx, func(ctx context.Context) (prelude, error) {
		before, err := run(ctx)
		reports = reportStamp(ctx, e.root, e.opts.Reports)
		return before, err
	})
	if err == nil {
		// What went wrong once, such as a download, may go right the next time.
		smooth := len(done.Snapshot.warnings) == 0 && done.Result.Status != StatusBuildFailed
		w.last = answer{done, reports, store.Stamp(e.root), smooth && e.opts.Rerun == w.opts.Rerun && e.opts.Model.Name == w.opts.Model.Name}
	}
	return done, err
}

// holds reports whether the project, its results and the cache are as the last answer saw them.
func (w *Workspace) holds(ctx context.Context) bool {
	root := w.workspace.root
	if w.last.Snapshot == nil || store.Stamp(root) != w.last.kept {
		return false
	}
	reports := make(chan uint64, 1)
	go func() { reports <- reportStamp(ctx, root, w.opts.Reports) }()
	if w.workspace.loadIndex(ctx) != nil {
		return false
	}
	project, err := inputs.Scan(ctx, root, w.workspace.index, languages)
	return err == nil && project.State == w.last.Snapshot.suite.Project.State && <-reports == w.last.reports
}
