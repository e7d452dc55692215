package gather

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Passed reports whether the test did.
func (t *Test) Passed() bool { return t.Status == testrun.Passed }

// Affected returns the passing tests that a change, or an edit since they ran, can break. Only a
// trace that still holds can rule one out.
func (s *Suite) Affected(change code.Change, records store.Records) (affected []*Test) {
	inBodies := !slices.ContainsFunc(change.Paths(), func(path string) bool {
		before, isSource := s.Index.File(path)
		after, _ := s.Index.Parse(path, []byte(change.Apply(path, s.Index.Text(path))))
		return !isSource || before.ShellHash != after.ShellHash
	})
	for _, t := range s.Tests {
		_, traced := t.record(records)
		switch {
		case !t.Passed():
		case !inBodies, !traced && (len(change) > 0 || t.MayBeOutdated), t.Runs(change, records):
			affected = append(affected, t)
		}
	}
	return affected
}

// Runs reports whether the test is known to run an element that a change touches.
func (t *Test) Runs(change code.Change, records store.Records) bool {
	record, traced := t.record(records)
	return traced && slices.ContainsFunc(record.Trace.Runs, func(r *evidence.Run) bool {
		return slices.ContainsFunc(change, func(h code.Hunk) bool {
			return h.Path == r.Element.Path && (h.Whole || h.At < r.Element.EndLine && h.At+max(len(h.Old), 1) >= r.Element.StartLine)
		})
	})
}

// Verdict compares a new run with the suite.
type Verdict struct {
	// Fixed and Failing had failed. Broken had not, or are new.
	Fixed, Failing, Broken []Checked
	// Kept counts the others that passed.
	Kept int
}

// Checked is a test as a new run left it.
type Checked struct {
	// Test is nil for one that the suite lacks.
	Test        *Test
	Class, Name string
	// Problem is its failure in a line, or why it has no result.
	Problem string
}

// Verify judges a new run of the tests that were asked for. One that was skipped or left out has not
// been shown to pass.
func (s *Suite) Verify(asked []*Test, results []testrun.Test) (v Verdict) {
	now, seen := map[store.TestID]testrun.Test{}, map[store.TestID]int{}
	byClass, known := map[string][]testrun.Test{}, map[store.TestID]*Test{}
	for _, t := range s.Tests {
		known[t.ID] = t
	}
	for _, result := range s.settleRetries(results) {
		name := store.TestID{Class: result.Class, Name: result.Name}
		id := store.TestID{Class: result.Class, Name: result.Name, Occurrence: seen[name]}
		seen[name]++
		now[id], byClass[result.Class] = result, append(byClass[result.Class], result)
		switch before := known[id]; {
		case before != nil && before.Status == testrun.Failed:
		case result.Status == testrun.Failed && (before == nil || before.Status != testrun.Flaky):
			v.Broken = append(v.Broken, Checked{before, result.Class, result.Name, describe(result.Failure)})
		case result.Status == testrun.Passed:
			v.Kept++
		}
	}
	for _, t := range asked {
		checked := Checked{t, t.Class, t.Name, ""}
		result, listed := now[t.ID]
		switch {
		case t.Status != testrun.Failed:
			if len(byClass[t.Class]) == 0 && len(v.Broken) == 0 && t.Source != nil {
				checked.Problem = "its class gave no result"
				v.Broken = append(v.Broken, checked)
			}
			continue
		case listed && result.Failure != nil:
			checked.Problem = describe(result.Failure)
		case listed && result.Status == testrun.Skipped:
			checked.Problem = "it was skipped"
		case !listed && !s.passesUnderOtherNames(t, byClass[t.Class]):
			checked.Problem = "it did not run"
		default:
			v.Fixed = append(v.Fixed, checked)
			continue
		}
		v.Failing = append(v.Failing, checked)
	}
	return v
}

// passesUnderOtherNames serves the failure of a whole class, and a row that an edit has renamed.
func (s *Suite) passesUnderOtherNames(t *Test, results []testrun.Test) bool {
	if t.Method != nil && !s.Index.SetsUp(t.Source, t.Method) {
		rows := func(class, name string) bool {
			_, method := s.Index.Test(class, name, near(t.Run))
			return method == t.Method
		}
		results = slices.DeleteFunc(slices.Clone(results), func(r testrun.Test) bool { return !rows(r.Class, r.Name) })
		before := slices.DeleteFunc(slices.Clone(s.Tests), func(other *Test) bool { return other.Class != t.Class || !rows(other.Class, other.Name) })
		if len(results) < len(before) {
			return false
		}
	} else if t.Method == nil && t.Name != "" && t.Source != nil && !t.Failure.Crashed && !slices.Contains(classFailures, t.Name) {
		return false
	}
	return slices.ContainsFunc(results, func(r testrun.Test) bool { return r.Status == testrun.Passed }) &&
		!slices.ContainsFunc(results, func(r testrun.Test) bool { return r.Failure != nil })
}

// classFailures are what runners call the failure of a class as a whole.
var classFailures = []string{"initializationError", "classMethod", "executionError"}

// FailAlike returns those of the failed tests that fail in a new run as they did before.
func (s *Suite) FailAlike(failed []*Test, results []testrun.Test) []*Test {
	return slices.DeleteFunc(slices.Clone(failed), func(t *Test) bool {
		return !slices.ContainsFunc(results, func(r testrun.Test) bool {
			return r.Class == t.Class && r.Name == t.Name && r.Failure != nil && r.Failure.Type == t.Failure.Type &&
				slices.Equal(steadyWords(r.Failure.Message), steadyWords(t.Failure.Message))
		})
	})
}
