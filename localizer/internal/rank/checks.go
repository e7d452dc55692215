package rank

import (
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

var (
	// assertion matches a line of a test that checks something.
	assertion = regexp.MustCompile(`(?i)assert|verify|expect|check|should|fail\(`)
	// guardName matches the name of a method that is there to throw.
	guardName = regexp.MustCompile(`(?i)^_?(throw|report|fail|check|validate|require|verify|ensure|assert)|error|exception`)
	// describers compare a result, or put it in words.
	describers = []string{"toString", "equals", "hashCode", "compareTo", "getMessage"}
)

func isException(c *code.Class) bool {
	return strings.HasSuffix(c.Simple, "Exception") || strings.HasSuffix(c.Simple, "Error")
}

// measureChecks tells the code that made the result from the code that only checked it, and from what
// an assertion has cleared or never let run.
func (v *view) measureChecks() {
	root := v.rootFrames()
	for _, frames := range v.Frames {
		// A class with several versions gives a stack for each.
		if frames = production(frames); slices.EqualFunc(frames, root, samePlace) {
			v.measurePastChecks(frames)
		}
	}
	at, ok := v.Assertion()
	if v.detailed {
		v.measureDescribers()
	}
	switch {
	case !ok || at.Line == 0:
	case v.detailed:
		v.measureSinceCheck(at)
	case v.Trace == nil:
		v.measureCalledLater(at)
	}
}

func (v *view) measurePastChecks(frames []evidence.Frame) {
	var counted []*node
	for _, frame := range frames {
		if n := v.node(frame.Element); !slices.Contains(counted, n) && (len(counted) > 0 || !n.profile.guard) {
			counted = append(counted, n)
			n.signals[pastChecks] = 1 / float32(len(counted))
		}
	}
}

func samePlace(a, b evidence.Frame) bool {
	return a.Line == b.Line && a.Element.Class.Name == b.Element.Class.Name
}

func production(frames []evidence.Frame) []evidence.Frame {
	return slices.DeleteFunc(slices.Clone(frames), func(f evidence.Frame) bool { return f.Element.Test })
}

// rootFrames returns the production frames of the deepest cause that has any.
func (v *view) rootFrames() []evidence.Frame {
	for _, frames := range slices.Backward(v.Frames) {
		if own := production(frames); len(own) > 0 {
			return own
		}
	}
	return nil
}

// measureDescribers marks what ran only as, or below, an exception's code or a describer that the test does not call.
func (v *view) measureDescribers() {
	for i := range v.nodes {
		n := &v.nodes[i]
		n.signals[onlyChecks] = float32(oneIf(n.detail() != nil && !n.Element.Test))
	}
	var acquit func(places []int)
	acquit = func(places []int) {
		for _, place := range places {
			n := &v.nodes[place]
			calledByTest := n.reach != nil && n.reach.Caller != nil && n.reach.Caller.Test
			if n.signals[onlyChecks] > 0 && !isException(n.Element.Class) && (calledByTest || !slices.Contains(describers, n.Element.Name)) {
				n.signals[onlyChecks] = 0
				acquit(v.calls.callees[place])
			}
		}
	}
	acquit(v.calls.entries)
}

// measureSinceCheck gives 1 to what first ran after the test's last assertion that held, and -1 to
// what last ran before its end.
func (v *view) measureSinceCheck(failed evidence.Frame) {
	test, held := v.node(failed.Element), 0
	if test.run == nil {
		return
	}
	for _, line := range test.run.Lines {
		if _, checks := slices.BinarySearch(test.profile.assertions, int(line)); checks && int(line) < failed.Line {
			held = int(line)
		}
	}
	var when int64
	for i := 0; i < len(v.nodes) && held > 0; i++ {
		if d := v.nodes[i].detail(); d != nil && slices.ContainsFunc(d.Stack, func(f evidence.Frame) bool { return f.Element == failed.Element && f.Line > 0 && f.Line <= held }) {
			when = max(when, lastEnd(d))
		}
	}
	for i := 0; i < len(v.nodes) && when > 0; i++ {
		if n := &v.nodes[i]; n.detail() != nil && !n.Element.Test {
			n.signals[sinceCheck] = float32(oneIf(n.detail().First > when) - oneIf(lastEnd(n.detail()) <= when))
		}
	}
}

func lastEnd(d *evidence.Detail) int64 {
	if len(d.Calls) == 0 {
		return d.Last
	}
	return max(d.Last, d.Calls[len(d.Calls)-1].End)
}

// measureCalledLater marks what the test's source first leads to below the line that failed.
func (v *view) measureCalledLater(failed evidence.Frame) {
	for i := range v.Reached {
		reach := &v.Reached[i]
		n, caller := v.node(reach.Element), v.node(reach.Caller)
		if n.reach == reach && n.stack == nil && !n.Element.Test && caller != nil {
			n.signals[calledLater] = max(caller.signals[calledLater], float32(oneIf(reach.Caller == failed.Element && reach.Line > failed.Line)))
			n.signals[calledThere] = max(caller.signals[calledThere], float32(oneIf(reach.Caller == failed.Element && reach.Line == failed.Line)))
		}
	}
}
