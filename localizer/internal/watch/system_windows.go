package watch

import (
	"errors"
	"sync"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/windows"
)

// useSystem chooses how to learn of changes, and returns what frees that. A watch on a folder keeps
// those above it from being renamed, so the root alone gets one, for its whole tree. Polling finds
// what lies outside, and serves where the root cannot be watched.
func (w *watcher) useSystem() (free func()) {
	w.open = func() (*fsnotify.Watcher, error) { return nil, errors.ErrUnsupported }
	const kinds = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
	change, err := windows.FindFirstChangeNotification(w.root, true, kinds)
	if err != nil {
		return func() {}
	}
	stop, err := windows.CreateEvent(nil, 1, 0, nil)
	if err != nil {
		return func() { _ = windows.FindCloseChangeNotification(change) }
	}
	stirs := make(chan struct{}, 1)
	w.stirs = stirs
	var waiter sync.WaitGroup
	waiter.Go(func() {
		defer func() { _ = windows.FindCloseChangeNotification(change) }()
		for {
			which, err := windows.WaitForMultipleObjects([]windows.Handle{stop, change}, false, windows.INFINITE)
			if err != nil || which == windows.WAIT_OBJECT_0 || windows.FindNextChangeNotification(change) != nil {
				return
			}
			select {
			case stirs <- struct{}{}:
			default:
			}
		}
	})
	return func() {
		_ = windows.SetEvent(stop)
		waiter.Wait()
		_ = windows.CloseHandle(stop)
	}
}
