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

// describeFailures writes the part that a fault's prompts start with. It depends on no task, so that
// servers can reuse their work on it.
func (q *inquiry) describeFailures(codeOnly bool) string {
	allowance := min(q.style.failures, q.Client.ContextTokens()/4)
	var text string
	for _, d := range q.style.details {
		shown := q.shown(d.tests)
		tests := mapped(shown, func(f *evidence.Failure) testView { return q.viewTest(f, d, codeOnly) })
		for i, f := range shown {
			if slices.ContainsFunc(shown[:i], func(earlier *evidence.Failure) bool { return earlier.Test == f.Test }) {
				tests[i].Code = ""
			}
		}
		text = render("failures", data{"Tests": tests, "Others": len(q.failures) - len(shown)})
		if llm.Tokens(text) <= allowance {
			break
		}
	}
	return text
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

func (q *inquiry) viewTest(f *evidence.Failure, d detail, codeOnly bool) testView {
	view := testView{Name: oneLine(q.mask(f.Class+"."+f.Name), 60)}
	if frame, ok := f.Assertion(); ok || f.Test != nil {
		test := cmp.Or(f.Test, frame.Element)
		var m marks
		if frame.Element == test && frame.Line > 0 {
			m.focus = []int{frame.Line}
			if q.style.evidence {
				m.failing = frame.Line
			}
		}
		view.Code = q.cut(test, m, d.code).text
	}
	if !codeOnly {
		if q.style.evidence && len(f.Chain) > 1 {
			root := f.Chain[len(f.Chain)-1]
			view.Cause = llm.Clip(q.mask(strings.Trim(root.Type+": "+root.Message, ": \n")), d.message)
			// What is wrapped around it says less, and tends to repeat it.
			d.message /= 2
		}
		view.Message = llm.Clip(q.mask(strings.Trim(f.Type+": "+f.Message, ": \n")), d.message)
		view.Stack = q.stack(f, d.stack)
		view.Output = q.output(f, d.output)
	}
	return view
}

// output keeps the end of what a test printed, which is nearest to the failure.
func (q *inquiry) output(f *evidence.Failure, limit int) string {
	lines := strings.Split(strings.TrimSpace(q.mask(f.Output)), "\n")
	start := len(lines) - 1
	for left := limit - llm.Tokens(lines[start]); start > 0; start-- {
		if left -= llm.Tokens(lines[start-1]) + 1; left < 0 {
			break
		}
	}
	return llm.Clip(strings.Join(lines[start:], "\n"), limit)
}

// stack keeps limit lines of a stack trace, less the message: causes, then the project's frames,
// and others only for the paper's prompts.
func (q *inquiry) stack(f *evidence.Failure, limit int) string {
	project := distinct(mapped(onStack(f), func(m *code.Element) string { return m.Class.Name + "." }))
	var lines []string
	var causes, own, foreign []int
	for line := range strings.Lines(f.Stack) {
		line = strings.TrimSpace(line)
		isFrame := strings.HasPrefix(line, "at ")
		switch {
		case strings.HasPrefix(line, "Caused by"):
			causes = append(causes, len(lines))
		case isFrame && slices.ContainsFunc(project, func(class string) bool { return strings.Contains(line, class) }):
			own = append(own, len(lines))
		case isFrame && !q.style.evidence:
			foreign = append(foreign, len(lines))
		}
		lines = append(lines, line)
	}
	// The last cause is the root, so its frames go first.
	if len(causes) > 0 {
		root, _ := slices.BinarySearch(own, causes[len(causes)-1])
		own = slices.Concat(own[root:], own[:root])
		slices.Reverse(causes)
	}
	kept := head(slices.Concat(head(causes, 1+limit/4), own, foreign), limit)
	slices.Sort(kept)
	return strings.Join(mapped(kept, func(i int) string { return llm.Clip(q.mask(lines[i]), lineTokens) }), "\n")
}
