// Package gather ties reports and traces to the source, and makes evidence of them.
package gather

import (
	"fmt"
	"hash/fnv"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Suite is the tests of the reports that still exist in the source.
type Suite struct {
	Index    *java.Index
	Tests    []*Test
	Warnings []string
	// bodies spares the rankings after a re-run from parsing the same methods again.
	bodies map[*code.Element]code.Body
}

// Test is a test of the reports.
type Test struct {
	testrun.Test
	ID store.TestID
	// Reported is when its report was written.
	Reported time.Time
	// Source is its class in source, or nil.
	Source *code.Class
	// Method is its method in source, if it failed and the method was found.
	Method *code.Element
}

// place is a test class in one report. Two modules may have classes of one name.
type place struct{ class, report string }

func (t *Test) place() place { return place{t.Class, t.Run.Report} }

// NewSuite finds the tests of the reports in the source of the workspace at root.
func NewSuite(root string, reports *junit.Set, index *java.Index) *Suite {
	s := &Suite{Index: index, bodies: map[*code.Element]code.Body{}}
	written := map[string]time.Time{}
	for _, report := range reports.Reports {
		written[report.Path] = report.Modified
	}
	classes := map[place]*code.Class{}
	occurrences := map[store.TestID]int{}
	for _, reported := range reports.Tests {
		id := store.TestID{Class: reported.Class, Name: reported.Name}
		t := &Test{Test: reported, ID: id, Reported: written[reported.Run.Report]}
		t.ID.Occurrence = occurrences[id]
		occurrences[id]++

		class, known := classes[t.place()]
		if !known || t.Status == testrun.Failed {
			class, t.Method = index.Test(t.Class, t.Name, t.Run.Report)
			classes[t.place()] = class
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
		s.warn("Found no Java source for the failed tests of %s. Only Java is indexed, so they may have no suspects.", some(foreign))
	}
	s.checkAge()
	return s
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

// Record returns the test's record, if it was made for the outcome that the report gives.
func (t *Test) Record(records store.Records) (store.Record, bool) {
	record, ok := records[t.ID]
	if !ok || record.Failure != t.fingerprint() || record.PassedAgainst != 0 && record.PassedAgainst != t.Reported.UnixNano() {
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
