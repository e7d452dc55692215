// Package watch tells when test reports change.
package watch

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/fsnotify/fsnotify"
)

const (
	// gatherTime is how long events are collected before they are acted on.
	gatherTime = 25 * time.Millisecond
	pollTime   = time.Second
	// maxWatches leaves most of the user's inotify watches to their other programs, and most of our
	// descriptors to the rest of this one.
	maxWatches = 4096
)

// Reports calls changed whenever a report under root, or one that matches patterns, appears, changes
// or goes. It also calls it once when it has begun to watch, so that a caller who reads the reports
// meanwhile misses nothing. Calls come from the calling goroutine, and changes close in time share
// one. Reports blocks until ctx ends, and fails only if root is not a folder.
func Reports(ctx context.Context, root string, patterns []string, changed func()) error {
	w := &watcher{root: root, patterns: patterns, maxWatches: maxWatches, pollTime: pollTime}
	defer w.useSystem()()
	return w.run(ctx, changed)
}

type watcher struct {
	root       string
	patterns   []string
	open       func() (*fsnotify.Watcher, error)
	maxWatches int
	pollTime   time.Duration
	// perFile is set where a folder's watch also takes one for each entry, as with kqueue.
	perFile bool
	// stirs tells that something under root has changed, but not what. It may be nil.
	stirs <-chan struct{}

	// notify is nil while the system has no instance to give.
	notify  *fsnotify.Watcher
	watched map[string]os.FileInfo
	layout  junit.Layout
	stamps  map[string]stamp
	// polling is set while a folder has no watch.
	polling bool
}

type stamp struct{ size, modified int64 }

func (w *watcher) run(ctx context.Context, changed func()) error {
	if info, err := os.Stat(w.root); err != nil || !info.IsDir() {
		return fmt.Errorf("cannot watch %s for reports: it is not a folder", w.root)
	}
	defer func() {
		if w.notify != nil {
			w.notify.Close()
		}
	}()
	// One timer serves for gathering and for polling, and is stopped while there is neither to do.
	timer := time.NewTimer(0)
	defer timer.Stop()
	gathering, mustSurvey, written := true, true, true
	var events <-chan fsnotify.Event
	var failures <-chan error
	var cost time.Duration
	for {
		select {
		case <-ctx.Done():
			return nil
		case event := <-events:
			_, known := w.stamps[event.Name]
			switch {
			case known && event.Op&^fsnotify.Chmod == fsnotify.Write:
				// The file's time may be too coarse to show the write.
				written = true
			case known || w.mayMoveReports(event):
				mustSurvey = true
			default:
				continue
			}
		case <-w.stirs:
			if mustSurvey = true; !gathering {
				// Each class file of a build stirs, so the surveys are kept to a tenth of a core.
				gathering = true
				timer.Reset(min(max(4*gatherTime, 10*cost), 2*pollTime))
			}
		case <-failures:
			// Events were lost.
			mustSurvey = true
		case <-timer.C:
			if mustSurvey || w.polling {
				start := time.Now()
				// What came before a new watch did gave no event, so look once more.
				mustSurvey = w.survey(ctx)
				cost = time.Since(start)
			}
			if ctx.Err() != nil {
				return nil // The survey may have been cut short.
			}
			if w.notify != nil {
				events, failures = w.notify.Events, w.notify.Errors
			}
			if w.restamp() || written {
				changed()
			}
			gathering, written = false, false
			if w.polling {
				// A large workspace is polled less often, to stay near 1% of a core.
				timer.Reset(min(max(w.pollTime, 100*cost), 10*w.pollTime))
			}
			if !mustSurvey {
				continue
			}
		}
		if !gathering {
			gathering = true
			timer.Reset(max(gatherTime, min(cost, pollTime)))
		}
	}
}

// mayMoveReports reports whether the event can change which files are reports.
func (w *watcher) mayMoveReports(event fsnotify.Event) bool {
	if event.Has(fsnotify.Remove) || event.Has(fsnotify.Rename) {
		_, found := slices.BinarySearch(w.layout.Folders, event.Name)
		return found
	}
	if !event.Has(fsnotify.Create) {
		return false
	}
	// A pattern can name a file of any type.
	if len(w.patterns) > 0 || junit.MayMatter(filepath.Base(event.Name)) {
		return true
	}
	info, err := os.Stat(event.Name)
	return err == nil && info.IsDir()
}

// survey finds the reports, moves the watches to match, and returns whether it added one.
func (w *watcher) survey(ctx context.Context) (added bool) {
	w.layout = junit.Survey(ctx, w.root, w.patterns)
	if w.notify == nil {
		notify, err := w.open()
		if w.polling = err != nil; w.polling {
			return false
		}
		w.notify = notify
	}
	folders := w.layout.Folders
	if w.polling = w.watchesFor(folders) > w.maxWatches; w.polling {
		folders = nil
	}
	wanted := map[string]os.FileInfo{}
	for _, dir := range folders {
		info, err := os.Stat(dir)
		if err == nil {
			wanted[dir] = info
		}
	}
	live := map[string]bool{}
	for _, dir := range w.notify.WatchList() {
		// A watch follows its folder when that is moved away, and another may now have the name.
		if live[dir] = os.SameFile(w.watched[dir], wanted[dir]); !live[dir] {
			// An error means that the watch has gone with its folder.
			_ = w.notify.Remove(dir)
		}
	}
	for dir, info := range wanted {
		if live[dir] {
			continue
		}
		switch err := w.notify.Add(dir); {
		case err == nil:
			// A second path to a watched folder is accepted but never listed.
			added = added || !os.SameFile(w.watched[dir], info) || slices.Contains(w.notify.WatchList(), dir)
		case os.IsNotExist(err):
			added = true
		case !os.IsPermission(err):
			w.polling = true
		}
	}
	w.watched = wanted
	return added
}

func (w *watcher) watchesFor(folders []string) int {
	n := len(folders)
	for i := 0; w.perFile && i < len(folders) && n <= w.maxWatches; i++ {
		entries, _ := os.ReadDir(folders[i])
		n += len(entries)
	}
	return n
}

// restamp returns whether a report came, went or changed since the last call.
func (w *watcher) restamp() bool {
	stamps := make(map[string]stamp, len(w.layout.Files))
	for _, path := range w.layout.Files {
		if info, err := os.Stat(path); err == nil {
			stamps[path] = stamp{info.Size(), info.ModTime().UnixNano()}
		}
	}
	changed := !maps.Equal(stamps, w.stamps)
	w.stamps = stamps
	return changed
}
