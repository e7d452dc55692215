package localizer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/watch"
)

// settleTime is how long a half-written report may hold back a ranking, so that marks do not flicker.
const settleTime = time.Second

// Watcher localizes a workspace each time its test reports change. One localization runs at a time,
// and newer input cancels it. Its methods do not block, but for Close, and are safe for concurrent use.
type Watcher struct {
	update func(Update)
	wake   chan struct{}
	stop   context.CancelFunc
	done   sync.WaitGroup

	mu      sync.Mutex
	opts    Options
	pending request
	// running is the request under way, which interrupt cancels.
	running   request
	interrupt context.CancelFunc
	unwatch   context.CancelFunc
	ctx       context.Context

	// Only the worker uses the rest.
	workspace *workspace
	result    *Result
	// seen holds the times of the reports that the last localization started from.
	seen map[string]time.Time
}

type request uint8

const (
	none request = iota
	reportsChanged
	localizeNow
	runTests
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
	w := &Watcher{update: update, wake: make(chan struct{}, 1), workspace: workspace, opts: opts}
	w.ctx, w.stop = context.WithCancel(context.Background())
	w.watchReports()
	w.done.Go(w.work)
	w.ask(reportsChanged)
	return w, nil
}

// Configure replaces the options and localizes with them.
func (w *Watcher) Configure(opts Options) {
	w.mu.Lock()
	moved := !slices.Equal(opts.Reports, w.opts.Reports)
	w.opts = opts
	if moved && w.ctx.Err() == nil {
		w.unwatch()
		w.watchReports()
	}
	w.mu.Unlock()
	w.ask(localizeNow)
}

// Localize starts again from the present reports.
func (w *Watcher) Localize() { w.ask(localizeNow) }

// RunTests runs all unit tests under the tracer, whatever the options allow, and then localizes.
func (w *Watcher) RunTests() { w.ask(runTests) }

// Cancel stops the work under way, and keeps the result so far.
func (w *Watcher) Cancel() { w.ask(cancelWork) }

// Clear stops the work under way, and drops the result until the reports change.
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
	patterns := w.opts.Reports
	w.done.Go(func() {
		if err := watch.Reports(ctx, w.workspace.root, patterns, func() { w.ask(reportsChanged) }); err != nil && ctx.Err() == nil {
			slog.Error("cannot watch the reports", "folder", w.workspace.root, "error", err)
		}
	})
}

func (w *Watcher) ask(r request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// The reports that our own test run writes must not cancel it; they are looked at afterwards.
	ownReports := r == reportsChanged && w.running == runTests
	if r == reportsChanged && w.pending != none {
		if w.pending == cancelWork || w.pending == clearResult {
			w.pending = localizeNow
		}
	} else {
		w.pending = r
	}
	if w.interrupt != nil && !ownReports {
		w.interrupt()
	}
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *Watcher) work() {
	interrupted := false
	for {
		select {
		case <-w.ctx.Done():
			return
		case <-w.wake:
		}
		ctx, cancel := context.WithCancel(w.ctx)
		w.mu.Lock()
		r, opts := w.pending, w.opts
		w.pending, w.running, w.interrupt = none, r, cancel
		w.mu.Unlock()

		switch r {
		case none:
		case cancelWork:
			if interrupted {
				w.update(Update{State: StateCancelled, Message: "Cancelled", Result: w.result})
			}
			interrupted = false
		case clearResult:
			w.show(Update{State: StateIdle})
			interrupted = false
		default:
			if r == reportsChanged && interrupted {
				r = localizeNow
			}
			interrupted = !w.localize(ctx, r, opts)
		}

		w.mu.Lock()
		w.running, w.interrupt = none, nil
		w.mu.Unlock()
		cancel()
	}
}

// localize serves one request, and reports whether it got to the end.
func (w *Watcher) localize(ctx context.Context, r request, opts Options) (finished bool) {
	defer func() {
		if p := recover(); p != nil {
			slog.Error("localization panicked", "panic", p, "stack", string(debug.Stack()))
			w.update(Update{State: StateFailed, Message: fmt.Sprintf("Internal error: %v", p), Result: w.result})
			finished = true
		}
	}()
	j := w.workspace.newJob(opts, func(u Update) {
		if u.Result == nil {
			u.Result = w.result
		}
		if ctx.Err() == nil {
			w.show(u)
		}
	})
	err := opts.validate()
	if err == nil && r == runTests {
		j.opts.Confirm = nil
		err = j.runTests(ctx)
	}
	var result *Result
	if err == nil {
		awaitWholeReports(ctx, j)
		times := j.reportTimes()
		if r == reportsChanged && w.seen != nil && maps.EqualFunc(times, w.seen, time.Time.Equal) {
			return true
		}
		w.seen = times
		result, err = j.localize(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return false
	case errors.Is(err, ErrNoInput) && r != runTests:
		w.show(Update{State: StateIdle, Message: err.Error()})
	case err != nil:
		w.show(Update{State: StateFailed, Message: err.Error(), Result: w.result})
	default:
		w.show(Update{State: StateDone, Message: result.Tests.String(), Result: result})
	}
	return true
}

func (w *Watcher) show(u Update) {
	w.result = u.Result
	w.update(u)
}

// awaitWholeReports gives a report that is being written time to end. Its end cancels ctx.
func awaitWholeReports(ctx context.Context, j *job) {
	growing := slices.ContainsFunc(j.readReports().Reports, func(r *junit.Report) bool {
		return r.Incomplete && time.Since(r.Modified) < settleTime
	})
	if growing {
		select {
		case <-ctx.Done():
		case <-time.After(settleTime):
		}
	}
}
