package store

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

const journalFile = "journal-v1.gob.gz"

// Journal is what is known of a workspace's tests beside their reports. States are those of
// inputs.Project. A journal is not changed once it has been handed out: [Journal.Clone] it first.
type Journal struct {
	// Reports gives, by path, the state of the project that a report's run saw, where that is known.
	Reports map[string]Seen
	// Results are those of our own runs that are newer than the reports.
	Results map[ClassID]Results
	// Unharmed holds the classes that looked as if their JVM had died, and were found not to have.
	Unharmed map[ClassID]bool
	// Broken is the last build that failed, or nil if one has worked since.
	Broken *Broken
}

// Seen ties a report of a certain time to a state.
type Seen struct {
	Time  time.Time
	State uint64
}

// ClassID names a test class in a module's task. Host is as in [testrun.Test.Host].
type ClassID struct{ Module, Task, Class, Host string }

// Results is what a run of ours showed of one class.
type Results struct {
	// Run is that of the report that the results stand in for. With no report, it has no time.
	Run testrun.Run
	// At is when our run began, on State and with the build arguments Args.
	At    time.Time
	State uint64
	Args  Args
	// Tests have no Run.
	Tests []testrun.Test
}

// Broken is a build that failed at a time, on a state.
type Broken struct {
	At     time.Time
	State  uint64
	Args   Args
	Errors []BuildError
}

// BuildError is a reason why a build failed. Path is relative to the workspace, or empty.
type BuildError struct {
	Path         string
	Line, Column int
	Message      string
}

// Clone returns a journal whose maps can be written to.
func (j Journal) Clone() Journal {
	return Journal{writable(j.Reports), writable(j.Results), writable(j.Unharmed), j.Broken}
}

// Crashes returns the journal with only those results that no report can have: of a JVM that died.
func (j Journal) Crashes() Journal {
	j = j.Clone()
	maps.DeleteFunc(j.Results, func(_ ClassID, r Results) bool {
		return !slices.ContainsFunc(r.Tests, func(t testrun.Test) bool { return t.Failure != nil && t.Failure.Crashed })
	})
	return j
}

func writable[K comparable, V any](m map[K]V) map[K]V {
	out := make(map[K]V, len(m))
	maps.Copy(out, m)
	return out
}

// storedJournal holds each stack once, since thousands of failures may share one.
type storedJournal struct {
	Journal Journal
	Frames  [][]testrun.Frame
	Texts   []string
	// Parts are those that [packer] gives for each failure of a class in turn.
	Parts map[ClassID][]int32
}

// LoadJournal returns the workspace's journal, which is empty if there is none.
func LoadJournal(root string) Journal {
	dir, err := cache.Workspace(root)
	if err != nil {
		return Journal{}
	}
	stored := cache.Load[storedJournal](filepath.Join(dir, journalFile))
	for id, results := range stored.Journal.Results {
		parts := stored.Parts[id]
		for _, t := range results.Tests {
			parts = unpack(t.Failure, parts, stored.Frames, stored.Texts)
		}
	}
	return stored.Journal
}

// SaveJournal replaces the workspace's journal.
func SaveJournal(root string, j Journal) error {
	dir, err := cache.Workspace(root)
	if err != nil {
		return err
	}
	stored := storedJournal{Journal: j.Clone(), Parts: map[ClassID][]int32{}}
	pack := packer(&stored.Frames, &stored.Texts)
	for id, results := range j.Results {
		tests := slices.Clone(results.Tests)
		for i := range tests {
			tests[i].Failure, stored.Parts[id] = pack(tests[i].Failure, stored.Parts[id])
		}
		results.Tests = tests
		stored.Journal.Results[id] = results
	}
	return cache.Save(filepath.Join(dir, journalFile), stored)
}
