package store

import (
	"context"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

const directFile = "direct-v1.gob.gz"

// Direct is a test's result as the tracer told it, from a run that wrote no report.
type Direct struct {
	// Test has no Run. Its Suite is its host, if it has one.
	Test testrun.Test
	// Signature is its method, and InSource is set if that was found.
	Signature string
	InSource  bool
	// Module is the folder that holds its class, or "".
	Module string
	Tool   testrun.Tool
	Scope  Scope
	// At is when its JVM started, and Ended when that last wrote. State is 0 if the project changed
	// before the result was taken in, and Unsure is set if it may have.
	At, Ended time.Time
	State     uint64
	Unsure    bool
}

// Scope says what a direct result speaks for.
type Scope uint8

// The scopes.
const (
	// OfMethod is all the tests of its method.
	OfMethod Scope = iota
	// OfRow is one of several tests of a method. AmongAllRows is one that seems to have run with all the others.
	OfRow
	AmongAllRows
	// OfClass is the failure of a class's set-up.
	OfClass
)

type storedDirect struct {
	Results []Direct
	Frames  [][]testrun.Frame
	Texts   []string
	Parts   []int32
}

// LoadDirect returns the workspace's direct results.
func LoadDirect(root string) []Direct {
	dir, err := cache.Workspace(root)
	if err != nil {
		return nil
	}
	stored := cache.Load[storedDirect](filepath.Join(dir, directFile))
	for _, r := range stored.Results {
		stored.Parts = unpack(r.Test.Failure, stored.Parts, stored.Frames, stored.Texts)
	}
	return stored.Results
}

// SaveDirect replaces the workspace's direct results. The caller holds [LockDirect].
func SaveDirect(root string, results []Direct) error {
	dir, err := cache.Workspace(root)
	if err != nil {
		return err
	}
	var stored storedDirect
	pack := packer(&stored.Frames, &stored.Texts)
	for _, r := range results {
		r.Test.Failure, stored.Parts = pack(r.Test.Failure, stored.Parts)
		stored.Results = append(stored.Results, r)
	}
	return cache.Save(filepath.Join(dir, directFile), stored)
}

// LockDirect keeps other processes from changing the direct results, which nothing could make again.
func LockDirect(ctx context.Context, root string) (unlock func(), err error) {
	return lockDirect(root, func(lock *flock.Flock) (bool, error) { return lock.TryLockContext(ctx, 10*time.Millisecond) })
}

// TryLockDirect is [LockDirect] that does not wait. If another has the lock, unlock is nil.
func TryLockDirect(root string) (unlock func(), err error) {
	return lockDirect(root, (*flock.Flock).TryLock)
}

func lockDirect(root string, take func(*flock.Flock) (bool, error)) (unlock func(), err error) {
	dir, err := cache.Workspace(root)
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "direct.lock"))
	if taken, err := take(lock); !taken {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}
