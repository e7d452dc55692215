//go:build unix

package watch

import (
	"runtime"

	"github.com/fsnotify/fsnotify"
)

// useSystem chooses how to learn of changes, and returns what frees that.
func (w *watcher) useSystem() (free func()) {
	w.open, w.perFile = fsnotify.NewWatcher, runtime.GOOS != "linux"
	return func() {}
}
