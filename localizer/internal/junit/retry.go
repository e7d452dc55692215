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
	out := tests[:0]
	for _, test := range tests {
		key := [2]string{test.Class, test.Name}
		// Retries follow their failure closely; the bound keeps a file full of twins linear.
		recent := failing[key][max(0, len(failing[key])-16):]
		i := slices.IndexFunc(recent, func(a *attempts) bool { return isRetry(out[a.index], test, a.retried) })
		if i < 0 {
			if test.Status == testrun.Failed {
				failing[key] = append(failing[key], &attempts{index: len(out)})
			}
			out = append(out, test)
			continue
		}
		recent[i].retried = true
		if test.Status != testrun.Failed {
			out[recent[i].index].Status = testrun.Flaky
		}
	}
	return out
}

// isRetry reports whether next, which has the name of first, is a further attempt at it.
func isRetry(first, next testrun.Test, retried bool) bool {
	// TestNG gives all rows of a data provider one name, and reports its retries as skipped.
	if first.Status != testrun.Failed || next.Status == testrun.Skipped || ranUnderTestNG(first.Failure) {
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

func ranUnderTestNG(failure *testrun.Failure) bool {
	const prefix = "org.testng."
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
