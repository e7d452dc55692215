package render_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// resultWith returns a result that holds text wherever a user or a model can put it.
func resultWith(text string) *localizer.Result {
	return &localizer.Result{
		Tests: localizer.TestCounts{Total: 3, Failed: 1, Skipped: 1}, Evidence: []string{"report", "agents"}, Model: "small",
		Usage: localizer.Usage{Requests: 2, PromptTokens: 30, CompletionTokens: 4}, Warnings: []string{text},
		Sources: map[string]string{"A.java": "class A {\n  int f() {\n    return 1; // " + strings.ReplaceAll(text, "\n", " ") + "\n  }\n}\n"},
		Faults: []localizer.Fault{{
			FailedTests: []localizer.FailedTest{{Class: "p.ATest", Name: text, Type: "java.io.IOException", Message: text, Path: "ATest.java", Line: 7, DidNotReproduce: true}},
			Guess:       true, Behavior: text, Causes: []string{text}, SuspiciousClass: &localizer.SuspiciousClass{Name: "p.A", Reason: text},
			Suspects: []localizer.Suspect{{
				Rank: 1, Label: "A.f()", Path: "A.java", Line: 2, SuspectLines: []int{3}, Confidence: 0.2, Facts: []string{text},
				CallPath: []localizer.Step{{Label: "ATest.t()", Path: "ATest.java", Line: 7}},
				Verdict:  localizer.VerdictBuggy, Rationale: text, Fix: text,
			}},
		}},
	}
}

func TestText(t *testing.T) {
	want := `1 of 3 tests failed, 1 skipped.

FAILED ATest.x  ATest.java:7
    IOException: x
    (did not reproduce: it may be flaky, or depend on order or a profile)

The evidence singles out no suspect, so the first is a guess.

#1  A.f()  A.java:2  20%
    3 | return 1; // x
    - x
    small (buggy): x
    Its suggested fix: x

Evidence: test reports, a model's review. The model took 34 tokens in 2 requests.
`
	if diff := cmp.Diff(want, render.Text(resultWith("x"), 0, false)); diff != "" {
		t.Error(diff)
	}
}

func TestAFixSaysWhetherItWasTried(t *testing.T) {
	for verdict, want := range map[localizer.Outcome]string{localizer.OutcomeUntried: "fix, not tried:", localizer.OutcomeBroke: "fix, which breaks other tests:"} {
		r := resultWith("x")
		s := &r.Faults[0].Suspects[0]
		s.Fix, s.FixVerdict = "if (a) { // why\n  b();\n}", verdict
		var sarif strings.Builder
		err := render.SARIF(&sarif, r, ".", 0, "1")
		if text := render.Text(r, 0, false); err != nil || !strings.Contains(text, want+"\n      | if (a) { // why\n      |   b();\n") ||
			!strings.Contains(render.Markdown(r, 0), want) || !strings.Contains(sarif.String(), want) {
			t.Errorf("got %v and:\n%s", err, text)
		}
	}
}

type editor struct{}

func (editor) Link(path string, line int) string {
	return fmt.Sprintf("file:///my (1)/%s#L%d", path, line)
}
func (editor) Changed(*localizer.Suspect) bool { return true }

func TestExplainGivesTheWholeAccount(t *testing.T) {
	got := render.Explain(resultWith("x"), 0, editor{})
	for _, want := range []string{
		"## Analysis by `small`", "**What the tests do.** x", "**Why** `p.A`: x", "> `small` finds it **buggy**. x",
		"- Edited since the run", "Reached through [`ATest.t()`](file:///my%20%281%29/ATest.java#L7)",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestForeignTextStaysText(t *testing.T) {
	result := resultWith("\x1b[2J <img src=HARM> ![HARM](http://127.0.0.1/HARM.png)\n\n#HARM [HARM](command:HARM) **HARM**")
	result.Status, result.BuildErrors = localizer.StatusBuildFailed, []localizer.BuildError{{Path: "A.java", Message: result.Warnings[0]}}
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	for name, markdown := range map[string]string{"summary": render.Markdown(result, 0), "account": render.Explain(result, 0, editor{})} {
		if prose := code.ReplaceAllString(markdown, ""); strings.Contains(prose, "HARM") || !strings.Contains(markdown, "HARM") {
			t.Errorf("the %s does not keep the text in code:\n%s", name, markdown)
		}
	}
	failure := localizer.Failure{Name: "\x1b[2J", Exception: localizer.Exception{Message: "\x1b[2J", Frames: []localizer.Frame{{Method: "\x1b[2J"}}}}
	for _, text := range []string{render.Text(result, 0, false), render.Markdown(result, 0), render.Reports(&localizer.Reports{Failures: []localizer.Failure{failure}})} {
		if strings.Contains(text, "\x1b") || !strings.Contains(text, `\x1b[2J`) {
			t.Errorf("the escape is not spelled out in %q", text)
		}
	}
}
