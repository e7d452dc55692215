package junit

import (
	"fmt"
	"strings"
	"testing"
)

func TestLostFramesAreWarnedOf(t *testing.T) {
	each := func(n int, format string) string {
		var text strings.Builder
		for i := range n {
			fmt.Fprintf(&text, format, i+1)
		}
		return text.String()
	}
	const frame = "\tat p.C.m(C.java:%d)\n"
	for _, c := range []struct {
		name, trace string
		kept        int
		warned      bool
	}{
		{name: "as many frames as are kept", trace: each(maxFrames, frame)},
		{name: "more frames", trace: each(maxFrames+1, frame), warned: true},
		{name: "a recursion", trace: strings.Repeat(each(2, frame), maxFrames)},
		{name: "frames of the JDK", trace: each(2*maxFrames, "\tat java.util.C.m(C.java:%d)\n")},
		{name: "more causes", trace: each(maxChain, "Caused by: p.F\n"+frame), warned: true},
		{name: "more causes in one place", trace: strings.Repeat(each(1, "Caused by: p.F\n"+frame), 2*maxChain)},
		{name: "causes beyond reading", trace: strings.Repeat("Caused by: p.F\n", 9*maxChain), warned: true},
		{name: "a long message", trace: strings.Repeat("text\n", maxTraceBytes) + each(1, frame)},
		{name: "a long text of frames", trace: strings.Repeat(each(1, frame), maxTraceBytes/4), warned: true},
		{name: "a short stack in a costly file", trace: each(clippedFrames, frame), kept: clipFramesAfterBytes + 1},
		{name: "a longer one", trace: each(clippedFrames+1, frame), kept: clipFramesAfterBytes + 1, warned: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			xml := suite(`<testcase name="a"><failure>p.E: m` + "\n" + c.trace + `</failure></testcase>`)
			warnings := mustParse(t, xml).Warnings
			if c.kept > 0 {
				p := newParser(strings.NewReader(xml), "r.xml", newPool())
				p.kept = c.kept
				p.junit(p.root())
				p.warnOfLostFrames()
				warnings = p.report.Warnings
			}
			var want []string
			if c.warned {
				want = []string{"r.xml: 1 stack trace is too large to keep whole, so suspects may be missing from it"}
			}
			check(t, warnings, want)
		})
	}
}
