package store

import (
	"path/filepath"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

const findingsFile = "trials-v1.gob.gz"

// Finding is what trials showed of a failed test. It holds while nothing in the project changes.
type Finding struct {
	// Failure is the fingerprint of the failure.
	Failure uint64
	// Undone and Isolated are set once the search for a guilty edit, or for a spoiler, has had its turn.
	Undone, Isolated bool
	// The rest is as in [evidence.Shown].
	Undo, Fix *Proof
	NearFixes []Place
	Innocent  bool
	Spoiler   *Spoiler
	Watched   []code.Key
	Values    []evidence.Values
}

// Proof is as [evidence.Proof].
type Proof struct {
	Change      code.Change
	Cured, Kept int
	// Rough is set if the time ran out before the change was known to be the smallest.
	Rough bool
}

// Spoiler is as [evidence.Spoiler].
type Spoiler struct {
	Label  string
	Test   code.Key
	Writes []Place
}

// Place is a line of a file.
type Place struct {
	Path string
	Line int
}

type findings struct {
	State uint64
	Args  Args
	Tests map[TestID]Finding
}

// LoadFindings returns the workspace's findings, if they are of this state and these arguments.
func LoadFindings(root string, state uint64, args Args) map[TestID]Finding {
	dir, err := cache.Workspace(root)
	if err != nil {
		return nil
	}
	if f := cache.Load[findings](filepath.Join(dir, findingsFile)); f.State == state && f.Args == args {
		return f.Tests
	}
	return nil
}

// SaveFindings replaces the workspace's findings.
func SaveFindings(root string, state uint64, args Args, tests map[TestID]Finding) error {
	dir, err := cache.Workspace(root)
	if err != nil {
		return err
	}
	return cache.Save(filepath.Join(dir, findingsFile), findings{state, args, tests})
}
