package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	innocentNote = "The recent edits are not the cause: it fails in the same way with them undone."
	// listedChecks is how many tests of each kind a verification names.
	listedChecks = 20
)

// TrialNote says what trials showed of a fault that none of its suspects tells, if anything.
func TrialNote(f *localizer.Fault) string {
	switch {
	case f.EditsInnocent:
		return innocentNote
	case f.Proof == nil || slices.ContainsFunc(f.Suspects, func(s localizer.Suspect) bool { return s.Proof != nil }):
		return ""
	}
	var files []string
	for line := range strings.Lines(f.Proof.Diff) {
		if name := strings.TrimSpace(line[min(len(line), len("--- a/")):]); (strings.HasPrefix(line, "--- a/") || strings.HasPrefix(line, "+++ b/")) && !slices.Contains(files, name) {
			files = append(files, name)
		}
	}
	if f.Proof.Kind == localizer.ProofPatch {
		return safe.Line("A patch to "+strings.Join(files, ", ")+" makes the failed tests pass.", messageLimit)
	}
	return safe.Line("Undoing the change to "+strings.Join(files, ", ")+" makes the failed tests pass.", messageLimit)
}

// PatchNote introduces a patch.
func PatchNote(p *localizer.Patch) string {
	return "This patch passed " + Count(p.Passed, "test") + ", and may still be wrong:"
}

var fixEnds = map[localizer.Outcome]string{
	localizer.OutcomeUntried:     ", not tried",
	localizer.OutcomeFixed:       ", which passed the tests",
	localizer.OutcomeFailing:     ", with which a test still fails",
	localizer.OutcomeBroke:       ", which breaks other tests",
	localizer.OutcomeBuildFailed: ", which does not compile",
}

// FixLabel introduces a model's fix, and says what a trial made of it.
func FixLabel(s *localizer.Suspect) string { return "Its suggested fix" + fixEnds[s.FixVerdict] }

// ValueLines gives the values on a suspect's first marked lines, each as a fact would.
func ValueLines(s *localizer.Suspect) (lines []string) {
	for _, v := range s.Values {
		if slices.Contains(s.SuspectLines, v.Line) && len(lines) < shownLines {
			lines = append(lines, safe.Line(fmt.Sprintf("At line %d: %s", v.Line, v), messageLimit))
		}
	}
	return lines
}

// Verification writes a verification for a terminal.
func Verification(v *localizer.Verification) string {
	var t terminal
	switch v.Verdict {
	case localizer.OutcomeBuildFailed:
		t.line("Verdict: buildFailed. No test could run.")
		t.buildErrors(v.BuildErrors)
		return t.String()
	case localizer.OutcomeFailing:
		t.line(fmt.Sprintf("Verdict: failing. %d of %s did not pass.", len(v.Failing), Count(len(v.Failing)+len(v.Fixed), "failed test")))
	case localizer.OutcomeBroke:
		t.line("Verdict: broke. " + Count(len(v.Broken), "test") + " that had not failed did not pass.")
	default:
		t.line(fmt.Sprintf("Verdict: fixed. %s and %d more passed.", Count(len(v.Fixed), "failed test"), v.Passed-len(v.Fixed)))
	}
	for _, kind := range []struct {
		word  string
		tests []localizer.CheckedTest
	}{{"FAILING", v.Failing}, {"BROKEN ", v.Broken}, {"FIXED  ", v.Fixed}} {
		for _, test := range kind.tests[:min(len(kind.tests), listedChecks)] {
			t.line(kind.word + " " + safe.Line(TestLabel(localizer.FailedTest{Class: test.Class, Name: test.Name}), messageLimit))
			if test.Message != "" {
				t.line("    " + safe.Line(test.Message, messageLimit))
			}
		}
		if more := len(kind.tests) - listedChecks; more > 0 {
			t.line(fmt.Sprintf("and %d more", more))
		}
	}
	return t.String()
}

// Mend says in a line or two how a search for a patch ended.
func Mend(m *localizer.Mend, applied bool) string {
	patched := len(slices.DeleteFunc(slices.Clone(m.Result.Faults), func(f localizer.Fault) bool { return f.Patch == nil }))
	switch {
	case m.Diff != "" && applied:
		return "Applied this patch. It passed " + Count(m.Passed, "test") + ", and may still be wrong."
	case m.Diff != "":
		return "This patch passed " + Count(m.Passed, "test") + ". It may still be wrong, so read it."
	case m.Result.Status == localizer.StatusBuildFailed || len(m.Result.Faults) == 0:
		return m.Result.Headline() + ", so there is nothing to try a patch on."
	case patched > 0:
		return fmt.Sprintf("Found patches for %d of %s, but none that makes all tests pass. \"locate\" shows them.", patched, Count(len(m.Result.Faults), "fault"))
	}
	return fmt.Sprintf("Found no patch in %s. \"locate\" shows the suspects.", Count(len(m.Result.Trials), "trial"))
}

// Values writes the values at a line for a terminal.
func Values(v *localizer.ValuesAt) string {
	var t terminal
	at := safe.Line(place(v.Path, v.Line), 0)
	if v.Test == nil {
		return "No failed test that was run reaches " + at + ", or no statement starts there.\n"
	}
	visit := ""
	if v.Visits > 1 {
		visit = fmt.Sprintf(", at visit %d of %d", v.Visit, v.Visits)
	}
	t.line(at + " in " + safe.Line(TestLabel(*v.Test), messageLimit) + visit)
	t.line(fmt.Sprintf("%d | %s\n", v.Line, safe.Line(secret.MaskTokens(v.Source), codeLimit)))
	for _, variable := range v.Variables {
		t.line(safe.Line(variable.Name+" = "+variable.Value, errorLimit))
	}
	if len(v.Variables) == 0 {
		t.line("No variable is known here. Locals need classes that were compiled with -g.")
	}
	for _, variable := range v.Assigned {
		t.line("The line sets " + safe.Line(variable.Name+" = "+variable.Value, errorLimit))
	}
	return t.String()
}
