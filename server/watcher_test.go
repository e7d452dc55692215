package server

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// fakeWatcher records its calls under the editor's lock.
type fakeWatcher struct {
	e      *editor
	update func(localizer.Update)
	opts   localizer.Options
	calls  []string
}

func (e *editor) watch(dir string, opts localizer.Options, update func(localizer.Update)) (watcher, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	w := &fakeWatcher{e: e, opts: opts, update: func(u localizer.Update) {
		// A real localizer has read its sources from disk.
		for path, text := range value(u.Result).Sources {
			if path = filepath.Join(dir, path); stampOf(path).missing {
				must(e.t, cache.WriteFile(path, []byte(text)))
			}
		}
		update(u)
	}}
	e.change(func() { e.watchers[dir] = w })
	return w, nil
}

// query stands in for a snapshot: the update's result is the whole ranking.
func (e *editor) query(_ context.Context, u localizer.Update, q localizer.Query) (*localizer.Result, error) {
	e.change(func() { e.queries++ })
	r := *u.Result
	r.Faults = slices.Clone(r.Faults)
	for i := range r.Faults {
		f := &r.Faults[i]
		var kept []localizer.Suspect
		for _, s := range f.Suspects {
			if (q.Top == 0 || len(kept) < q.Top) && !q.Omit(f, &s) {
				s.Rank = len(kept) + 1
				kept = append(kept, s)
			}
		}
		f.Suspects = kept
	}
	return &r, nil
}

func (e *editor) watcher(root string) (w *fakeWatcher) {
	e.t.Helper()
	await(e, true, func() bool {
		w = e.watchers[root]
		return w != nil
	})
	return w
}

// show has the first folder's localizer finish with r.
func (e *editor) show(r *localizer.Result) {
	e.t.Helper()
	e.watcher(e.root).update(localizer.Update{State: localizer.StateDone, Result: r})
}

func (w *fakeWatcher) called(name string) { w.e.change(func() { w.calls = append(w.calls, name) }) }
func (w *fakeWatcher) Localize()          { w.called("Localize") }
func (w *fakeWatcher) RunTests()          { w.called("RunTests") }
func (w *fakeWatcher) Trace()             { w.called("Trace") }
func (w *fakeWatcher) Experiment()        { w.called("Experiment") }
func (w *fakeWatcher) Fix()               { w.called("Fix") }
func (w *fakeWatcher) Cancel()            { w.called("Cancel") }
func (w *fakeWatcher) Clear()             { w.called("Clear") }
func (w *fakeWatcher) Close()             { w.called("Close") }

func (w *fakeWatcher) Configure(opts localizer.Options) {
	w.e.change(func() { w.opts, w.calls = opts, append(w.calls, "Configure") })
}

func (w *fakeWatcher) Review(model localizer.Model, suspect localizer.Place) {
	w.e.change(func() { w.opts.Model, w.opts.Reviewed, w.calls = model, suspect, append(w.calls, "Review") })
}

func (w *fakeWatcher) options() localizer.Options {
	w.e.mu.Lock()
	defer w.e.mu.Unlock()
	return w.opts
}

func (w *fakeWatcher) awaitCalls(want ...string) {
	w.e.t.Helper()
	await(w.e, want, func() []string { return w.calls })
}
