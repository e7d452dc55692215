package junit

import (
	"fmt"
	"testing"
)

// TestSoftFailureFrames covers what localizer's TestFrameworks, which runs AssertJ, does not.
func TestSoftFailureFrames(t *testing.T) {
	const (
		multiple = "org.assertj.core.error.AssertJMultipleFailuresError"
		gathered = "\n\tat p.T.a(T.java:9)\n\tat q.Runner.run(Runner.java:1)"
	)
	for _, c := range []struct{ name, class, places, frames, want string }{
		{"without opentest4j", "org.assertj.core.api.SoftAssertionError", "at T.a(T.java:5)", gathered, "p.T.a:5 q.Runner.run:1 "},
		{"two places and no frames", multiple, "at T.a(T.java:5)\nx\nat T.a(T.java:6)", "", "p.T.a:5 "},
		{"a nested class", multiple, "at T$In.b(T.java:5)", "", "p.T$In.b:5 "},
		{"a helper that has returned", multiple, "at T.check(T.java:20)", gathered, "p.T.check:20 "},
		{"a helper of an unknown package", multiple, "at Checks.all(Checks.java:5)", gathered, "p.T.a:9 q.Runner.run:1 "},
		{"another exception that quotes a place", "p.E", "at T.a(T.java:5)", gathered, "p.T.a:9 q.Runner.run:1 "},
	} {
		t.Run(c.name, func(t *testing.T) {
			message, got := "Failures\n"+c.places, ""
			for _, f := range failureOf(c.class+": "+message+c.frames, message).Chain[0].Frames {
				got += fmt.Sprintf("%s.%s:%d ", f.Class, f.Method, f.Line)
			}
			check(t, got, c.want)
		})
	}
}
