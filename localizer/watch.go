package localizer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/watch"
)

// settleTime is how long a half-written report may hold back a ranking, so that marks do not flicker.
const settleTime = time.Second

// Watcher localizes a workspace each time its test reports change, or a JVM with the option of
// [JVMOption] ends. One localization runs at a time,
// and newer input cancels it. Its methods do not block, but for Close, and are safe for concurrent use.
type Watcher struct {
	update func(Update)
	wake   chan struct{}
	ctx    context.Context
	stop   context.CancelFunc
	done   sync.WaitGroup

	mu      sync.Mutex
	opts    Options
	pending request
	// clearing is the last request that clears the result or brings it back. A later one does not replace it.
	clearing request
	// lent is the model of the last [Watcher.Review].
	lent loan
	// interrupt cancels the request under way.
	interrupt context.CancelFunc
	unwatch   context.CancelFunc
	// testing is set while we run all tests. stamp is that of the reports last localized.
	testing bool
	stamp   uint64

	// Only the worker uses the rest.
	workspace *workspace
	last      Update
	cleared   cleared
}

// loan is a model that the user has let see the failures of the reports with a stamp.
type loan struct {
	model   Model
	suspect Place
	stamp   uint64
}

type request uint8

const (
	none request = iota
	// refresh is a localization that the user did not ask for. It leaves a cleared result cleared.
	refresh
	localizeNow
	runTests
	traceOnce
	experiment
	findFix
	reviewOnce
	cancelWork
	clearResult
)

// Watch localizes the workspace at dir now, if it has reports, and whenever they change. It calls
// update from one goroutine, in order.
func Watch(dir string, opts Options, update func(Update)) (*Watcher, error) {
	workspace, err := openWorkspace(dir, opts)
	if err != nil {
		return nil, err
	}
	w := &Watcher{update: update, wake: make(chan struct{}, 1), workspace: workspace, opts: opts, cleared: loadCleared(workspace.root)}
	w.ctx, w.stop = context.WithCancel(context.Background())
	w.watchReports()
	w.done.Go(w.work)
	w.ask(refresh)
	return w, nil
}

// Configure replaces the options and localizes with them.
func (w *Watcher) Configure(opts Options) {
	w.mu.Lock()
	defer w.mu.Unlock()
	moved := !slices.Equal(opts.Reports, w.opts.Reports)
	w.opts = opts
	if moved && w.ctx.Err() == nil {
		w.unwatch()
		w.watchReports()
	}
	w.request(refresh)
}

// Localize starts again from the present reports.
func (w *Watcher) Localize() { w.ask(localizeNow) }

// RunTests runs all unit tests under the tracer, whatever the options allow, and then localizes.
func (w *Watcher) RunTests() { w.ask(runTests) }

// Trace localizes once with re-runs, whatever the options allow.
func (w *Watcher) Trace() { w.ask(traceOnce) }

// Experiment localizes once with re-runs and experiments, whatever the options allow.
func (w *Watcher) Experiment() { w.ask(experiment) }

// Fix localizes once with re-runs, and looks for patches, whatever the options allow.
func (w *Watcher) Fix() { w.ask(findFix) }

// Review has a model review the suspect at a place, with the others of its fault, whatever the options
// say. Until the reports change, [Watcher.Fix] asks that model too.
func (w *Watcher) Review(model Model, suspect Place) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.lent = loan{model, suspect, w.stamp}
	w.request(reviewOnce)
}

// Cancel stops the work under way, and keeps the result so far.
func (w *Watcher) Cancel() { w.ask(cancelWork) }

// Clear stops the work under way, and drops the result until the reports change or another is asked
// for. That lasts through a restart.
func (w *Watcher) Clear() { w.ask(clearResult) }

// Close stops watching. It returns when the work has ended and its processes are gone.
func (w *Watcher) Close() {
	w.mu.Lock()
	w.stop()
	w.mu.Unlock()
	w.done.Wait()
}

// watchReports needs w.mu, once the worker runs.
func (w *Watcher) watchReports() {
	ctx, cancel := context.WithCancel(w.ctx)
	w.unwatch = cancel
	root, patterns := w.workspace.root, w.opts.Reports
	changed := func() {
		stamp := reportStamp(ctx, root, patterns)
		w.mu.Lock()
		defer w.mu.Unlock()
		// The reports that our own test run writes must not cancel it.
		if stamp != w.stamp && !w.testing && w.pending != runTests {
			w.request(refresh)
		}
	}
	inbox := inboxOf(root)
	w.done.Go(func() { inbox.Watch(ctx, changed) })
	w.done.Go(func() {
		if err := watch.Reports(ctx, root, patterns, changed); err != nil && ctx.Err() == nil {
			slog.Error("cannot watch the reports", "folder", root, "error", err)
		}
	})
}

func (w *Watcher) ask(r request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.request(r)
}

// request needs w.mu.
func (w *Watcher) request(r request) {
	if w.pending = r; r != refresh && r != cancelWork {
		w.clearing = r
	}
	if w.interrupt != nil {
		w.interrupt()
	}
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *Watcher) work() {
	for {
		select {
		case <-w.ctx.Done():
			return
		case <-w.wake:
		}
		ctx, cancel := context.WithCancel(w.ctx)
		w.mu.Lock()
		r, clearing, opts := w.pending, w.clearing, w.opts
		w.pending, w.clearing, w.interrupt, w.testing = none, none, cancel, r == runTests || r == findFix
		w.mu.Unlock()

		switch {
		case r == none:
		case w.staysCleared(clearing, opts):
			w.show(Update{State: StateIdle})
		case r == cancelWork:
			if w.last.State.Busy() {
				w.show(w.last.in(StateCancelled, "Cancelled"))
			}
		default:
			w.localize(ctx, r, opts)
		}
		cancel()
	}
}

// staysCleared notes a request that clears the result or brings it back, and reports whether the
// present reports are still those that the user cleared.
func (w *Watcher) staysCleared(clearing request, opts Options) bool {
	var now cleared
	if clearing == clearResult || clearing == none && w.cleared.is {
		if stamp := w.startFrom(opts); clearing == clearResult || stamp == w.cleared.stamp {
			now = cleared{true, stamp}
		}
	}
	if now != w.cleared && w.ctx.Err() == nil {
		w.cleared = now
		now.save(w.workspace.root)
	}
	return now.is
}

func (w *Watcher) localize(ctx context.Context, r request, opts Options) {
	defer func() {
		if p := recover(); p != nil {
			slog.Error("localization panicked", "panic", p, "stack", string(debug.Stack()))
			w.startFrom(opts)
			w.show(w.last.in(StateFailed, fmt.Sprintf("Internal error: %v", p)))
		}
	}()
	switch r {
	case traceOnce:
		opts.Rerun, opts.Confirm = true, nil
	case experiment:
		opts.Rerun, opts.Confirm, opts.Experiments = true, nil, true
	case findFix:
		opts.Rerun, opts.Confirm, opts.Fix = true, nil, true
		opts = w.withLoan(ctx, opts)
	case reviewOnce:
		// The review is of what the user sees, and runs tests only where it has interrupted them.
		opts.Rerun, opts.Confirm = w.last.State == StateTracing, nil
		opts.Experiments = opts.Experiments || !opts.Rerun && w.last.Snapshot != nil && w.last.Snapshot.evidence.Experimented
		opts = w.withLoan(ctx, opts)
	case runTests:
		opts.Confirm = nil
	}
	e := w.workspace.newEngine(opts, func(u Update) {
		if u.Result == nil {
			u = w.last.in(u.State, u.Message)
		}
		if ctx.Err() == nil {
			w.show(u)
		}
	})
	var before prelude
	err := opts.validate()
	if err == nil && (r == runTests || r == findFix) {
		run := e.runTests
		if r == findFix {
			run = e.runTestsIfNoReports
		}
		if before, err = run(ctx); before.broken != nil {
			err = nil
		}
	}
	w.startFrom(opts)
	var done Update
	if err == nil {
		e.awaitWholeReports(ctx)
		done, err = e.localize(ctx, before)
	}
	switch {
	case ctx.Err() != nil:
	case errors.Is(err, ErrNoInput) && r != runTests && r != findFix:
		w.show(Update{State: StateIdle, Message: err.Error()})
	case err != nil:
		w.show(w.last.in(StateFailed, err.Error()))
	default:
		w.show(done)
	}
}

func (w *Watcher) withLoan(ctx context.Context, opts Options) Options {
	w.mu.Lock()
	lent := w.lent
	w.mu.Unlock()
	if lent.model.Name != "" && lent.stamp == reportStamp(ctx, w.workspace.root, opts.Reports) {
		opts.Model, opts.Reviewed = lent.model, lent.suspect
	}
	return opts
}

// startFrom takes the present reports as seen: from now on, any change to them cancels the work.
func (w *Watcher) startFrom(opts Options) (stamp uint64) {
	// Under the lock, so that no change falls between the stamp and the end of testing.
	w.mu.Lock()
	defer w.mu.Unlock()
	w.stamp, w.testing = reportStamp(w.ctx, w.workspace.root, opts.Reports), false
	return w.stamp
}

func (w *Watcher) show(u Update) {
	w.last = u
	w.update(u)
}

// awaitWholeReports gives a report that is being written time to end. Its end cancels ctx.
func (e *engine) awaitWholeReports(ctx context.Context) {
	reports, _ := e.readReports(ctx, e.opts.Reports) // With an error, there is nothing to wait for.
	growing := slices.ContainsFunc(reports.Reports, func(r *junit.Report) bool {
		return r.Incomplete && time.Since(r.Modified) < settleTime
	})
	if growing {
		select {
		case <-ctx.Done():
		case <-time.After(settleTime):
		}
	}
}
