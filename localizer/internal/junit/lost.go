package junit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// libraries start the names of classes that are hardly ever the project's.
var libraries = []string{"java.", "javax.", "jdk.", "sun.", "org.junit.", "org.testng.", "org.gradle.", "worker.org.gradle.", "org.apache.maven.surefire."}

// losesFrames reports whether a line of code that may be the project's is in whole and not in kept.
// The middle of a recursion is no loss.
func losesFrames(whole, kept []testrun.Throwable) bool {
	if slices.EqualFunc(whole, kept, func(a, b testrun.Throwable) bool { return len(a.Frames) == len(b.Frames) }) {
		return false
	}
	has := map[testrun.Frame]bool{}
	for _, t := range kept {
		for _, frame := range t.Frames {
			has[frame] = true
		}
	}
	for _, t := range whole {
		for _, frame := range t.Frames {
			if !has[frame] && !slices.ContainsFunc(libraries, func(prefix string) bool { return strings.HasPrefix(frame.Class, prefix) }) {
				return true
			}
		}
	}
	return false
}

// cutAmongFrames reports whether a trace that was too long to search lost its middle after its frames began.
func cutAmongFrames(trace string) bool {
	before, _, cut := strings.Cut(trace, elision)
	return cut && hasFrame(before)
}

func (p *parser) warnOfLostFrames() {
	switch {
	case p.clippedFailures == 1:
		p.warn("1 stack trace is too large to keep whole, so suspects may be missing from it")
	case p.clippedFailures > 1:
		p.warn(fmt.Sprintf("%d stack traces are too large to keep whole, so suspects may be missing from them; run fewer tests at once", p.clippedFailures))
	}
}
