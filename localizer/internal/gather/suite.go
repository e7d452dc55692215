// Package gather ties test runs and traces to the source, and makes evidence of them.
package gather

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Suite is the tests of the runs that still exist in the source. It is immutable.
type Suite struct {
	Index    code.Index
	Tests    []*Test
	Warnings []string

	languages code.Languages
	// reached remembers the calls in source, which no trace changes, by their [start].
	reached sync.Map
}

// Test is a test's result, tied to the source.
type Test struct {
	testrun.Test
	ID store.TestID
	// Source is its class in source, or nil.
	Source *code.Class
	// Method is its method in source, if it failed and the method was found.
	Method *code.Element
}

func (t *Test) class() Class { return Class{t.Class, t.Run} }

// near returns the path that tells a run's module from others with classes of the same names.
func near(run *testrun.Run) string { return cmp.Or(run.Module, run.Report) }

// NewSuite finds the tests in the source of the workspace at root. The error is ctx's.
func NewSuite(ctx context.Context, root string, tests []testrun.Test, index code.Index, languages code.Languages) (*Suite, error) {
	s := &Suite{Index: index, languages: languages}
	classes := map[Class]*code.Class{}
	occurrences := map[store.TestID]int{}
	for _, result := range tests {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		id := store.TestID{Class: result.Class, Name: result.Name}
		t := &Test{Test: result, ID: id}
		t.ID.Occurrence = occurrences[id]
		occurrences[id]++

		class, known := classes[t.class()]
		if !known || t.Status == testrun.Failed {
			class, t.Method = index.Test(t.Class, t.Name, near(t.Run))
			classes[t.class()] = class
		}
		t.Source = class
		s.Tests = append(s.Tests, t)
	}
	s.dropStale(root)

	foreign := map[string]bool{}
	for _, t := range s.Failed() {
		if t.Source == nil {
			foreign[t.Class] = true
		}
	}
	if len(foreign) > 0 {
		s.warn("Found no %[1]s source for the failed tests of %[2]s. Only %[1]s is indexed, so they may have no suspects.", languages, some(foreign))
	}
	s.checkAge()
	return s, nil
}

// Failed returns the tests that failed.
func (s *Suite) Failed() []*Test {
	var failed []*Test
	for _, t := range s.Tests {
		if t.Status == testrun.Failed {
			failed = append(failed, t)
		}
	}
	return failed
}

// fingerprint tells one failure of a test from another. It is 0 for a test that did not fail.
func (t *Test) fingerprint() uint64 {
	if t.Status != testrun.Failed {
		return 0
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, t.Failure.Type, "\x00", t.Failure.Message)
	return hash.Sum64() | 1
}

// record returns the test's record, if it was made for the test's present result.
func (t *Test) record(records store.Records) (store.Record, bool) {
	record, ok := records[t.ID]
	if !ok || record.Failure != t.fingerprint() || record.PassedAgainst != 0 && record.PassedAgainst != t.Run.Time.UnixNano() {
		return store.Record{}, false
	}
	return record, true
}

func (s *Suite) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// some names the first few of a set.
func some(set map[string]bool) string {
	const shown = 3
	names := slices.Sorted(maps.Keys(set))
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

func relative(root, path string) string {
	if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}
