package trace

import (
	"context"
	"errors"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Inbox is the folder where JVMs with the standing option leave their files.
type Inbox string

const (
	// A file that has been taken in stays as an empty one, so that other processes can tell it came.
	takenSuffix = ".taken"
	// remembered is how many of the newest runs a stamp covers.
	remembered = 64
	// unlockedAfter is the age at which a file counts as ended, where no lock can tell.
	unlockedAfter = time.Minute

	idlePoll, busyPoll = 200 * time.Millisecond, 20 * time.Millisecond
	// After eagerFor, a JVM is no longer a click on one test, and is asked less often.
	eagerFor = 10 * time.Second
)

// InboxIn returns the inbox of the workspace that has this folder in the cache.
func InboxIn(workspace string) Inbox { return Inbox(filepath.Join(workspace, "inbox-v1")) }

// list returns the names of the files of JVMs that have ended, newest first, and whether any still runs.
func (i Inbox) list() (names []string, running bool) {
	entries, _ := os.ReadDir(string(i)) // There is none until a test has run.
	for _, entry := range slices.Backward(entries) {
		switch name := entry.Name(); {
		case filepath.Ext(name) == takenSuffix, filepath.Ext(name) == fileSuffix && hasEnded(filepath.Join(string(i), name)):
			names = append(names, name)
		case filepath.Ext(name) == fileSuffix:
			running = true
		}
	}
	return names, running
}

func hasEnded(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return true // It has just been taken.
	}
	// A JVM writes only once it has the lock.
	if held, err := isHeld(path); err == nil && (held || info.Size() > 0) {
		return !held
	}
	return time.Since(info.ModTime()) > unlockedAfter
}

// Waiting returns the files of the JVMs that have ended and are not taken in yet, newest first.
func (i Inbox) Waiting() (paths []string) {
	names, _ := i.list()
	for _, name := range names {
		if filepath.Ext(name) == fileSuffix {
			paths = append(paths, filepath.Join(string(i), name))
		}
	}
	return paths
}

// Taken empties files that [Inbox.Waiting] gave.
func (i Inbox) Taken(paths []string) (err error) {
	for _, path := range paths {
		taken := strings.TrimSuffix(path, fileSuffix) + takenSuffix
		err = errors.Join(err, os.Rename(path, taken), os.Truncate(taken, 0))
	}
	names, _ := i.list()
	for _, name := range names[min(len(names), remembered):] {
		if filepath.Ext(name) == takenSuffix {
			_ = os.Remove(filepath.Join(string(i), name)) // The next call tries again.
		}
	}
	return err
}

// Stamp changes whenever a JVM ends, and not when its file is taken in. It is 0 if none has.
func (i Inbox) Stamp() uint64 {
	names, _ := i.list()
	return stampOf(names)
}

func stampOf(names []string) uint64 {
	if len(names) == 0 {
		return 0
	}
	hash := fnv.New64a()
	for _, name := range names[:min(len(names), remembered)] {
		hash.Write([]byte(strings.TrimSuffix(name, filepath.Ext(name))))
	}
	return hash.Sum64()
}

// Watch calls changed whenever the stamp differs from the last, until ctx ends. It polls, since no
// event tells that a JVM was killed, and the folder comes and goes with the cache.
func (i Inbox) Watch(ctx context.Context, changed func()) {
	var last uint64
	idle := time.Now()
	for {
		names, running := i.list()
		if stamp := stampOf(names); stamp != last {
			last = stamp
			changed()
		}
		pause := idlePoll
		if !running {
			idle = time.Now()
		} else if time.Since(idle) < eagerFor {
			pause = busyPoll
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}
