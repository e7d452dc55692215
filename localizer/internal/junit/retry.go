package junit

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// foldRetries makes one test of a failure and its retries, which Gradle writes as test cases of one
// name. Different tests can share a display name too, so in doubt they stay apart: a failure that
// was taken for a flake would be hidden.
func foldRetries(tests []testrun.Test) []testrun.Test {
	type attempts struct {
		index int
		// retried is set once a retry has been seen.
		retried bool
	}
	failing := map[[2]string][]*attempts{}
	twins := namesOfTwins(tests)
	out := tests[:0]
	for _, test := range tests {
		key := [2]string{test.Class, test.Name}
		// Retries follow their failure closely; the bound keeps a file full of twins linear.
		recent := failing[key][max(0, len(failing[key])-16):]
		i := slices.IndexFunc(recent, func(a *attempts) bool { return isRetry(out[a.index], test, a.retried) })
		if i < 0 {
			if test.Status == testrun.Failed && !twins[key] {
				failing[key] = append(failing[key], &attempts{index: len(out)})
			}
			out = append(out, test)
			continue
		}
		first := &out[recent[i].index]
		if !recent[i].retried {
			first.Attempts = []testrun.Test{*first}
		}
		recent[i].retried, first.Attempts = true, append(first.Attempts, test)
		if test.Status != testrun.Failed {
			first.Status = testrun.Flaky
		}
	}
	return out
}

// namesOfTwins returns the names that a failure shares with an earlier pass. A pass is not retried,
// so several tests have each of them.
func namesOfTwins(tests []testrun.Test) map[[2]string]bool {
	passed, twins := map[[2]string]bool{}, map[[2]string]bool{}
	for _, test := range tests {
		switch key := [2]string{test.Class, test.Name}; {
		case test.Status == testrun.Passed:
			passed[key] = true
		case test.Status == testrun.Failed && passed[key]:
			twins[key] = true
		}
	}
	return twins
}

// markOutlived marks the failures outside any test that a result of their class follows.
func markOutlived(tests []testrun.Test) {
	ranLater := map[string]bool{}
	for i, test := range slices.Backward(tests) {
		if test.Name == "initializationError" || test.Name == "classMethod" {
			tests[i].Outlived = test.Status == testrun.Failed && ranLater[test.Class]
		} else if test.Status != testrun.Skipped {
			ranLater[test.Class] = true
		}
	}
}

// isRetry reports whether next, which has the name of first, is a further attempt at it.
func isRetry(first, next testrun.Test, retried bool) bool {
	// TestNG gives all rows of a data provider one name, and reports its retries as skipped.
	if first.Status != testrun.Failed || next.Status == testrun.Skipped || ranUnder(first.Failure, "org.testng.") || first.Failure.Feature != "" {
		return false
	}
	method := testMethod(first)
	if next.Status == testrun.Failed && method != "" && method == testMethod(next) {
		return true
	}
	name, _, _ := strings.Cut(first.Name, "(")
	name, _, _ = strings.Cut(name, "[")
	isMethodName := strings.HasSuffix(first.Name, "()") || method != "" && method == name || method == "" && testrun.IsClassName(name)
	return isMethodName || retried && next.Status != testrun.Failed
}

// ranUnder reports whether a failure names a class with this prefix.
func ranUnder(failure *testrun.Failure, prefix string) bool {
	return slices.ContainsFunc(failure.Chain, func(t testrun.Throwable) bool {
		return strings.HasPrefix(t.Type, prefix) || slices.ContainsFunc(t.Frames, func(f testrun.Frame) bool { return strings.HasPrefix(f.Class, prefix) })
	})
}

// testMethod returns the outermost method of the test's class in its stack trace, if there is one.
func testMethod(test testrun.Test) string {
	for _, frame := range slices.Backward(test.Failure.Chain[0].Frames) {
		if frame.Class == test.Class {
			return frame.Method
		}
	}
	return ""
}
