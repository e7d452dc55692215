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
)

// Suite is the tests of the reports that still exist in the source.
type Suite struct {
	Index    *java.Index
	Tests    []*Test
	Warnings []string
	// bodies spares the rankings after a re-run from parsing the same methods again.
	bodies map[*code.Method]code.Body
}

// Test is a test of the reports.
type Test struct {
	junit.Test
	ID store.TestID
	// Reported is when its report was written.
	Reported time.Time
	// Source is its class in source, or nil.
	Source *code.Class
	// Method is its method in source, if it failed and the method was found.
	Method *code.Method
}

// NewSuite finds the tests of the reports in the source of the workspace at root.
func NewSuite(root string, reports *junit.Set, index *java.Index) *Suite {
	s := &Suite{Index: index, bodies: map[*code.Method]code.Body{}}
	written := map[string]time.Time{}
	for _, report := range reports.Reports {
		written[report.Path] = report.Modified
	}
	type place struct{ class, report string }
	classes := map[place]*code.Class{}
	occurrences := map[store.TestID]int{}
	deleted := map[place]bool{}
	stale, ignored, foreign := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, reported := range reports.Tests {
		id := store.TestID{Class: reported.Class, Name: reported.Name}
		t := &Test{Test: reported, ID: id, Reported: written[reported.Report]}
		t.ID.Occurrence = occurrences[id]
		occurrences[id]++

		class, known := classes[place{t.Class, t.Report}]
		if !known || t.Status == junit.Failed {
			class, t.Method = index.Test(t.Class, t.Name, t.Report)
			classes[place{t.Class, t.Report}] = class
		}
		t.Source = class
		if t.Status == junit.Failed && s.gone(t) {
			stale[relative(root, t.Report)] = true
			continue
		}
		if !known && class == nil {
			deleted[place{t.Class, t.Report}] = uncompiled(t.Class, t.Report)
		}
		// A missing class file is too weak a sign to hide a failure.
		if t.Status != junit.Failed && deleted[place{t.Class, t.Report}] {
			ignored[relative(root, t.Report)] = true
			continue
		}
		if t.Status == junit.Failed && class == nil {
			foreign[t.Class] = true
		}
		s.Tests = append(s.Tests, t)
	}
	// The passing tests of a class that is gone are gone with it.
	s.Tests = slices.DeleteFunc(s.Tests, func(t *Test) bool { return t.Source == nil && stale[relative(root, t.Report)] })

	if maps.Copy(ignored, stale); len(ignored) > 0 {
		s.warn("Ignored the results of tests that no longer exist, in %s. A clean build removes stale reports.", some(ignored))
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
		if t.Status == junit.Failed {
			failed = append(failed, t)
		}
	}
	return failed
}

// fingerprint tells one failure of a test from another. It is 0 for a test that did not fail.
func (t *Test) fingerprint() uint64 {
	if t.Status != junit.Failed {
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
