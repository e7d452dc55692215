package agents

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

// detail says how much of the failures a prompt shows: tests and stack in items, the rest in tokens.
type detail struct{ tests, code, message, stack, output int }

// details drop the least useful parts first: frames, further tests, output, and last the test's code.
var details = []detail{
	{tests: 5, code: 1500, message: 400, stack: 30, output: 200},
	{tests: 5, code: 600, message: 200, stack: 12, output: 200},
	{tests: 3, code: 350, message: 150, stack: 6, output: 120},
	{tests: 2, code: 300, message: 120, stack: 5, output: 80},
	{tests: 1, code: 350, message: 120, stack: 5, output: 80},
	{tests: 1, code: 300, message: 100, stack: 4},
	{tests: 1, code: 150, message: 60, stack: 3},
	{tests: 1, code: 50, message: 30},
}

type testView struct{ Name, Code, Cause, Message, Stack, Output string }

// viewTests shows n failures, and the code of each test once.
func (q *inquiry) viewTests(n int, view func(*evidence.Failure) testView) []testView {
	shown := q.shown(n)
	tests := mapped(shown, view)
	for i, f := range shown {
		tests[i].Name = oneLine(q.mask(f.Class+"."+f.Name), 60)
		if slices.ContainsFunc(shown[:i], func(earlier *evidence.Failure) bool { return earlier.Test == f.Test }) {
			tests[i].Code = ""
		}
	}
	return tests
}

// shown picks n failures, of different test methods as far as there are any.
func (q *inquiry) shown(n int) []*evidence.Failure {
	seen := map[*code.Element]bool{nil: true}
	different := filtered(q.failures, func(f *evidence.Failure) bool {
		first := !seen[f.Test]
		seen[f.Test] = true
		return first
	})
	return head(distinct(append(different, q.failures...)), n)
}

// failingTest returns a failure's test code, or nil, and the line of it that failed, or 0.
func failingTest(f *evidence.Failure) (test *code.Element, line int) {
	frame, _ := f.Assertion()
	if test = cmp.Or(f.Test, frame.Element); frame.Element == test {
		line = frame.Line
	}
	return test, line
}

// thrown writes an exception, with its secrets masked.
func (q *inquiry) thrown(kind, message string) string {
	return q.mask(strings.Trim(kind+": "+message, ": \n"))
}

// tail keeps the end of what a test printed, which is nearest to the failure.
func tail(output string, limit int) string {
	lines := strings.Split(strings.TrimSpace(output), "\n")
	start := len(lines) - 1
	for left := limit - llm.Tokens(lines[start]); start > 0; start-- {
		if left -= llm.Tokens(lines[start-1]) + 1; left < 0 {
			break
		}
	}
	return llm.Clip(strings.Join(lines[start:], "\n"), limit)
}

// stack keeps limit lines of a stack trace, less the message: causes, then the project's frames, and
// then those of the other lines that are wanted. first is set for the innermost frame of an exception.
func (q *inquiry) stack(f *evidence.Failure, limit int, wanted func(line string, first bool) bool) string {
	project := distinct(mapped(onStack(f), func(m *code.Element) string { return m.Class.Name + "." }))
	var lines []string
	var causes, own, others []int
	for line := range strings.Lines(f.Stack) {
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "Caused by"):
			causes = append(causes, len(lines))
		case isFrame(line) && slices.ContainsFunc(project, func(class string) bool { return strings.Contains(line, class) }):
			own = append(own, len(lines))
		case wanted(line, len(lines) == 0 || !isFrame(lines[len(lines)-1])):
			others = append(others, len(lines))
		}
		lines = append(lines, line)
	}
	// The last cause is the root, so its frames go first.
	if len(causes) > 0 {
		root, _ := slices.BinarySearch(own, causes[len(causes)-1])
		own = slices.Concat(own[root:], own[:root])
		slices.Reverse(causes)
	}
	kept := head(slices.Concat(head(causes, 1+limit/4), own, others), limit)
	slices.Sort(kept)
	return strings.Join(mapped(kept, func(i int) string { return llm.Clip(q.mask(lines[i]), lineTokens) }), "\n")
}

func isFrame(line string) bool { return strings.HasPrefix(line, "at ") }
