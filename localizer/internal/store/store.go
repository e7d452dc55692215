// Package store keeps what a workspace's runs have shown, for as long as it holds: traces, and
// results that no report has.
package store

import (
	"fmt"
	"hash/fnv"
	"maps"
	"os"
	"path/filepath"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
)

// Version 2 has all the fields of version 1, and more.
const fileName, version1 = "traces-v2.gob.gz", "traces-v1.gob.gz"

// TestID names a test of the reports. Occurrence tells apart tests that share a class and name.
type TestID struct {
	Class, Name string
	Occurrence  int
}

// Args stands for the arguments that a build was given. 0 is for the run that wrote the reports,
// whose traces are those of its results whatever its arguments were.
type Args uint64

// ArgsOf never gives 0.
func ArgsOf(args []string) Args {
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%q", args)
	return Args(hash.Sum64() | 1)
}

// Allow reports whether what was seen under a holds under the present arguments.
func (a Args) Allow(present Args) bool { return a == 0 || a == present }

// Record is what is known of one run of a test.
type Record struct {
	Trace *evidence.Trace
	// Frames is the failure's stack as the run gave it, which may be more than the report has.
	Frames [][]evidence.Frame
	// Failure and Site are fingerprints of the message and the stack of the reported failure that the
	// run was for. Both are 0 for a pass, and Site is 0 if unknown.
	Failure, Site uint64
	Args          Args
	// Doubt is set if the trace is not to be used. It holds only against the report of the time
	// Against, in Unix nanoseconds, since the next run may be another matter.
	Doubt   Doubt
	Against int64
	// Experimented is set once the failure has been through experiments. Cures are those that worked.
	Experimented bool
	Cures        []evidence.Cure
}

// Doubt is why a trace says nothing about the reported failure.
type Doubt struct {
	Kind DoubtKind
	// Detail is the other failure, or a class that is missing.
	Detail string
}

// DoubtKind is a kind of doubt.
type DoubtKind uint8

// The kinds of doubt.
const (
	NoDoubt DoubtKind = iota
	// Passed is for a test that passed, although nothing had changed.
	Passed
	// FailedOtherwise is for one that failed, but not as its report says.
	FailedOtherwise
	// Partial is for a trace that lacks code which the failure leads to.
	Partial
)

// Records holds a record for each traced test. It is not changed once it has been handed out.
type Records map[TestID]Record

// With returns the records of both, where newer wins.
func (r Records) With(newer Records) Records {
	both := writable(r)
	maps.Copy(both, newer)
	return both
}

// Load returns the workspace's records, less those that a change to the source, the assets or the
// build's arguments can have affected.
func Load(root string, index code.Index, project *inputs.Project, args Args) Records {
	dir, err := cache.Workspace(root)
	if err != nil {
		return nil
	}
	if f := cache.Load[file](filepath.Join(dir, fileName)); f.Tests != nil {
		if f.Assets != project.Assets {
			return nil
		}
		return f.decode(index, validity{changes: newShellChanges(index, f.Shells), args: args})
	}
	// Version 1 does not say what the rest of the project was like, but its own time does.
	old := filepath.Join(dir, version1)
	info, err := os.Stat(old)
	if err != nil || project.LastAssetEdit.After(info.ModTime()) {
		return nil
	}
	f := cache.Load[file](old)
	return f.decode(index, validity{changes: newShellChanges(index, f.shellsAt(index, info.ModTime())), args: args})
}

// LoadAsTheyWere returns the workspace's records whatever has changed since, less the elements that
// are gone. They tell of the past, and must not be saved again.
func LoadAsTheyWere(root string, index code.Index) Records {
	dir, err := cache.Workspace(root)
	if err != nil {
		return nil
	}
	f := cache.Load[file](filepath.Join(dir, fileName))
	if f.Tests == nil {
		f = cache.Load[file](filepath.Join(dir, version1))
	}
	return f.decode(index, validity{waived: true})
}

// Save replaces the workspace's records. Their elements must be those of index.
func Save(root string, index code.Index, project *inputs.Project, records Records) error {
	dir, err := cache.Workspace(root)
	if err != nil {
		return err
	}
	f := encode(index, records)
	f.Assets, f.Shells = project.Assets, shellsOf(index)
	if err := cache.Save(filepath.Join(dir, fileName), f); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(dir, version1)) // If it stays, the newer file hides it.
	return nil
}
