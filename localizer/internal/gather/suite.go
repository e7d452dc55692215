// Package gather ties test runs and traces to the source, and makes evidence of them.
package gather

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Input is what a suite is made from.
type Input struct {
	Root string
	// Reported are the tests of the reports.
	Reported  []testrun.Test
	Index     code.Index
	Languages code.Languages
	Project   *inputs.Project
	Journal   store.Journal
	Direct    []store.Direct
	// Args are the present build arguments.
	Args  store.Args
	Fresh Fresh
}

// Suite is the newest known result of each test that still exists in the source. It is immutable.
type Suite struct {
	Input
	Tests    []*Test
	Warnings []string
	// Fixed counts the failures of the reports that pass on the project as it is now.
	Fixed int
	// Unconfirmed are the classes whose reported failures passed in a re-run, but before the last edit.
	Unconfirmed []Class

	// own holds the classes whose results are from the journal.
	own map[store.ClassID]bool
	// direct holds the direct results that no report and no other has replaced.
	direct []store.Direct
	// reached remembers the calls in source, which no trace changes, by their [start].
	reached sync.Map
}

// Test is a test's result, tied to the source.
type Test struct {
	testrun.Test
	ID store.TestID
	// At is when the result came about. It is later than the run's time if a re-run has renewed it.
	At time.Time
	// Outdated is set if the project has changed since, and MayBeOutdated if that cannot be ruled out.
	Outdated, MayBeOutdated bool
	// Earlier is set for a pass that is not of the fresh run.
	Earlier bool
	// Direct is set for a result that the tracer told. Its Run is then its class's, and tells nothing of it.
	Direct bool
	// Source is its class in source, or nil.
	Source *code.Class
	// Method is its method in source, if it failed and the method was found.
	Method *code.Element
	// runners are the classes that run it.
	runners []*code.Class
	// heir is the class that inherited Source, if that is known.
	heir *code.Class
}

func (t *Test) class() Class { return Class{t.Class, t.Run} }

// near returns the path that tells a run's module from others with classes of the same names.
func near(run *testrun.Run) string { return cmp.Or(run.Module, run.Report) }

// NewSuite finds the tests in the source. The error is ctx's.
func NewSuite(ctx context.Context, in Input) (*Suite, error) {
	s := &Suite{Input: in, own: map[store.ClassID]bool{}}
	sources := map[Class]*code.Class{}
	for _, result := range s.settleRetries(in.Reported) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t := &Test{Test: result}
		if source, known := sources[t.class()]; known && t.Status != testrun.Failed {
			t.Source = source
		} else {
			t = s.tie(result)
			sources[t.class()] = t.Source
		}
		t.At, t.Earlier = t.Run.Time, !in.Fresh.Since.IsZero() && !in.Fresh.Reports[t.Run.Report]
		t.Outdated, t.MayBeOutdated = s.age(t.Run)
		s.Tests = append(s.Tests, t)
	}
	s.takeOwnResults()
	s.takeDirectResults()
	occurrences := map[store.TestID]int{}
	for _, t := range s.Tests {
		id := store.TestID{Class: t.Class, Name: t.Name}
		t.ID = store.TestID{Class: t.Class, Name: t.Name, Occurrence: occurrences[id]}
		occurrences[id]++
	}
	s.dropStale(in.Root)
	s.findRunners()
	s.leaveEarlierRuns()

	foreign := map[string]bool{}
	for _, t := range s.Failed() {
		if t.Source == nil && len(t.runners) == 0 && t.Failure.Feature == "" {
			foreign[t.Class] = true
		}
	}
	if len(foreign) > 0 {
		s.warn("Found no %s source for the failed tests of %s. No other language is indexed, so they may have no suspects.", s.Languages, some(foreign))
	}
	s.checkAge()
	return s, nil
}

// tie finds a result's test in the source.
func (s *Suite) tie(result testrun.Test) *Test {
	t := &Test{Test: result}
	t.Source, t.Method = s.Index.Test(t.Class, t.Name, near(t.Run))
	return t
}

// Failed returns the tests that failed.
func (s *Suite) Failed() []*Test { return failed(s.Tests) }

func failed(tests []*Test) (failures []*Test) {
	for _, t := range tests {
		if t.Status == testrun.Failed {
			failures = append(failures, t)
		}
	}
	return failures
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
