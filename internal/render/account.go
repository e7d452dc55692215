package render

import (
	"fmt"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// Account writes what is known of a suspect, a method or a test.
func Account(a *localizer.Account) string {
	var t terminal
	t.line(stepLine(localizer.Step{Label: a.Label, Path: a.Path, Line: a.Line}))
	if a.Standing != nil {
		t.standing(a.Standing)
	}
	if a.RanBy != nil {
		t.witnesses(a.RanBy)
	}
	if a.Test != nil {
		t.testRun(a.Test, a.RanBy == nil)
	}
	t.code(a.Code)
	if a.Own != nil {
		t.line("\n" + useLine("It was called", *a.Own))
		for _, call := range a.Own.Last {
			t.line("    " + callLine(call))
		}
	}
	t.steps("Called from:", a.Callers)
	if len(a.Callees) > 0 && a.Callees[0].Count > 0 {
		t.line("\nIt called these. The count and the last call of each are of the whole test:")
	} else if len(a.Callees) > 0 {
		t.line("\nIt ran:")
	}
	if a.MoreCallees > 0 {
		t.line("    … " + Count(a.MoreCallees, "other"))
	}
	for _, callee := range a.Callees {
		t.line("    " + useLine(stepLine(callee.Step), callee))
		for _, call := range callee.Last {
			t.line("        " + callLine(call))
		}
	}
	return t.String()
}

func (t *terminal) standing(s *localizer.Standing) {
	t.line(fmt.Sprintf("Suspect #%d of fault %d, at %.0f%%.", s.Rank, s.Fault, min(100*s.Confidence, 99)))
	for _, fact := range s.Facts {
		t.line("    - " + safe.Line(fact, messageLimit))
	}
	if s.Proof != nil {
		t.diff("This change made the failed tests pass:", s.Proof.Diff)
	}
	if s.Edit != "" && (s.Proof == nil || s.Proof.Kind != localizer.ProofUndo) {
		t.diff("Its recent edit:", s.Edit)
	}
	if s.CallPathInSource {
		t.steps("A way from the test that the source allows:", s.CallPath)
	} else {
		t.steps("The way from the test:", s.CallPath)
	}
}

func (t *terminal) diff(heading, diff string) {
	t.line("\n" + heading + "\n" + strings.TrimRight(safe.Text(firstLines(diff, briefDiffLines)), "\n"))
}

func (t *terminal) witnesses(w *localizer.Witnesses) {
	t.line(fmt.Sprintf("\nRun by %s and %s.", Count(w.Failed, "failed test"), Count(w.Passed, "passing test")))
	for _, name := range w.FailedTests {
		t.line("    FAILED " + safe.Line(name, messageLimit))
	}
	for _, name := range w.PassedTests {
		t.line("    passed " + safe.Line(name, messageLimit))
	}
	if w.Untraced > 0 {
		t.line("    Not known for " + Count(w.Untraced, "test") + " with no trace.")
	}
}

func (t *terminal) testRun(run *localizer.TestRun, isSubject bool) {
	label := safe.Line(TestLabel(localizer.FailedTest{Class: run.Class, Name: run.Name}), messageLimit)
	switch {
	case !isSubject:
		t.line(fmt.Sprintf("\nWhat follows is of %s (%s).", label, run.Status))
	case run.Traced:
		t.line(fmt.Sprintf("\n%s: %s.", label, run.Status))
	default:
		t.line(fmt.Sprintf("\n%s: %s. It has no trace.", label, run.Status))
	}
	for i, thrown := range run.Thrown {
		prefix := "    "
		if i > 0 {
			prefix += "Caused by "
		}
		t.line(prefix + safe.Line(strings.Trim(thrown.Type+": "+thrown.Message, ": "), errorLimit))
	}
	t.steps("Its stack in the project, innermost first:", run.Stack)
	if run.Output != "" {
		t.line("\nThe end of its output:\n    " + strings.ReplaceAll(safe.Text(run.Output), "\n", "\n    "))
	}
}

func (t *terminal) code(lines []localizer.CodeLine) {
	for i, l := range lines {
		if i == 0 {
			t.line("\nCode (> marks a line that ran):")
		} else if l.Line > lines[i-1].Line+1 {
			t.line("  …")
		}
		mark, text := " ", safe.Text(l.Text)
		if l.Ran {
			mark = ">"
		}
		if len(text) > errorLimit {
			text = safe.Line(text, errorLimit)
		}
		if l.Values != "" {
			text += "  // " + safe.Line(l.Values, messageLimit)
		}
		t.line(strings.TrimRight(fmt.Sprintf("%s %d | %s", mark, l.Line, text), " "))
	}
}

func (t *terminal) steps(heading string, steps []localizer.Step) {
	if len(steps) > 0 {
		t.line("\n" + heading)
	}
	for _, step := range steps {
		t.line("    " + stepLine(step))
	}
}

func stepLine(step localizer.Step) string {
	if step.Path == "" {
		return safe.Line(step.Label, messageLimit)
	}
	return safe.Line(step.Label, messageLimit) + "  " + safe.Line(place(step.Path, step.Line), 0)
}

func useLine(start string, use localizer.Use) string {
	if use.Count == 0 {
		return start
	}
	return start + " " + Count(int(use.Count), "time")
}

func callLine(call localizer.Call) string {
	text := "(" + strings.Join(call.Arguments, ", ") + ")"
	if call.Threw != "" {
		text += " threw " + call.Threw
	} else if call.Returned != "" {
		text += " returned " + call.Returned
	}
	return safe.Line(text, messageLimit)
}
