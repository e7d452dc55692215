package store

import (
	"path/filepath"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

const launchesFile = "launches-v1.gob.gz"

// Launch is how a test JVM was started. It holds while nothing in the project changes.
type Launch struct {
	JavaHome, Dir        string
	Args, ClassPath, Env []string
	// Began is zero for a JVM of the build's copy, and else the time of a direct run.
	Began time.Time
	// BuildArgs is 0 for a direct run.
	BuildArgs Args
	// Present are the entries of the class path that existed.
	Present []string
	// Serves names the tasks or classes that it is for.
	Serves []ClassID
}

type launches struct {
	State    uint64
	Launches []Launch
}

// LoadLaunches returns the workspace's launches, if they are of this state.
func LoadLaunches(root string, state uint64) []Launch {
	dir, err := cache.Workspace(root)
	if err != nil {
		return nil
	}
	if kept := cache.Load[launches](filepath.Join(dir, launchesFile)); kept.State == state {
		return kept.Launches
	}
	return nil
}

// SaveLaunches replaces the workspace's launches.
func SaveLaunches(root string, state uint64, all []Launch) error {
	dir, err := cache.Workspace(root)
	if err != nil {
		return err
	}
	return cache.Save(filepath.Join(dir, launchesFile), launches{state, all})
}
