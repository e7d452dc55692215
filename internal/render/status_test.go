package render_test

import (
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

func TestTheStatusComesFirst(t *testing.T) {
	red, crashed := resultWith("x"), resultWith("x")
	red.Status = localizer.StatusBuildFailed
	red.BuildErrors = []localizer.BuildError{{Path: "A.java", Line: 3, Message: "';' expected"}, {Message: "No JDK"}}
	green := &localizer.Result{Status: red.Status, BuildErrors: red.BuildErrors, Tests: localizer.TestCounts{Total: 18}}
	crashed.Status, crashed.Faults[0].FailedTests[0].Crashed = localizer.StatusCrashed, true
	crashed.Faults[0].Suspects[0].CallPathInSource, crashed.Faults[0].Untraced = true, true

	const (
		text     = "The build failed.\n\nERROR A.java:3\n    ';' expected\n\nERROR\n    No JDK\n"
		markdown = "## The build failed\n\n- `A.java:3`: `';' expected`\n- `No JDK`\n"
		before   = "What follows is from before the build broke, when 1 of 3 tests failed, 1 skipped."
	)
	if got := render.Text(green, 0, false) + render.Markdown(green, 0); got != text+markdown {
		t.Errorf("after a green run:\n%s", got)
	}
	for got, parts := range map[string][]string{
		render.Text(red, 0, false):           {text + "\n" + before + "\n\nFAILED"},
		render.Markdown(red, 0):              {markdown + "\n**" + before + "**"},
		render.Text(crashed, 0, false):       {crashed.Headline(), "CRASHED ATest.x", "(its JVM ended while it ran)"},
		render.Markdown(crashed, 0):          {crashed.Headline(), "(its JVM ended while it ran)"},
		render.Explain(crashed, 0, editor{}): {"May be reached through", "Not traced"},
	} {
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("no %q in:\n%s", part, got)
			}
		}
	}
}
