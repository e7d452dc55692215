package proof

import (
	"fmt"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

func TestWhenATestFailsAsItDid(t *testing.T) {
	failed := func(exception, message string, line int) symptom {
		stack := fmt.Sprintf("at p.Other.adds(Other.java:900)\nat p.SumTest.adds(SumTest.java:%d)\nat org.junit.Runner.run(Runner.java:1)", line)
		return symptomOf(&trace.Trace{Method: "adds", Thrown: &trace.Thrown{Type: exception, Message: message, Stack: stack}})
	}
	before := failed("AssertionError", "was Sum@1b2c3d", 20)
	for name, test := range map[string]struct {
		before, after symptom
		want          bool
	}{
		"another identity hash":    {before, failed("AssertionError", "was Sum@ff00aa", 20), true},
		"another value":            {before, failed("AssertionError", "was 4", 20), false},
		"a value that ever varies": {before.steady(failed("AssertionError", "was 3", 20)), failed("AssertionError", "was 4", 20), true},
		"another assertion":        {before, failed("AssertionError", "was Sum@1b2c3d", 21), false},
		"another exception":        {before, failed("Error", "was Sum@1b2c3d", 20), false},
	} {
		if got := test.before.matches(test.after); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAChangedLineShowsNoSecret(t *testing.T) {
	if got := quoted([]string{`  password = "hunter2" +`, "  tail;"}); got != `password = "[masked]" + tail;` {
		t.Errorf("got %s", got)
	}
}
