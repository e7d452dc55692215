// Package store keeps a workspace's traces between runs, for as long as the code that they ran
// stays the same.
package store

import (
	"maps"
	"path/filepath"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

const fileName = "traces-v1.gob.gz"

// TestID names a test of the reports. Occurrence tells apart tests that share a class and name.
type TestID struct {
	Class, Name string
	Occurrence  int
}

// Record is what is known of one run of a test.
type Record struct {
	Trace *evidence.Trace
	// Frames is the failure's stack, where the run gave more of it than the report does.
	Frames [][]evidence.Frame
	// Failure is a fingerprint of the reported failure that the run was for, or 0 for a pass.
	Failure uint64
	// PassedAgainst is the time, in Unix nanoseconds, of the report whose failure the run did not
	// reproduce. It is 0 if the run agreed with the report.
	PassedAgainst int64
	// Experimented is set once the failure has been through experiments. Cures are those that worked.
	Experimented bool
	Cures        []evidence.Cure
}

// Records holds a record for each traced test. It is not changed once it has been handed out.
type Records map[TestID]Record

// With returns the records of both, where newer wins.
func (r Records) With(newer Records) Records {
	both := make(Records, len(r)+len(newer))
	maps.Copy(both, r)
	maps.Copy(both, newer)
	return both
}

// Load returns the workspace's records, less those whose code differs in index.
func Load(root string, index code.Index) Records {
	dir, err := cache.Workspace(root)
	if err != nil {
		return Records{}
	}
	return cache.Load[file](filepath.Join(dir, fileName)).decode(index)
}

// Save replaces the workspace's records. Their methods must be those of index.
func Save(root string, index code.Index, records Records) error {
	dir, err := cache.Workspace(root)
	if err != nil {
		return err
	}
	return cache.Save(filepath.Join(dir, fileName), encode(index, records))
}
