package gather

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// keptFrames bounds a stack. It leaves room for recursion, which a call path folds.
const keptFrames = 32

// addDetails gives runs the detail of their JVM methods. holders has the element that stands for
// each JVM method as a whole.
func (r *resolver) addDetails(runs map[*code.Element]*evidence.Run, jvmRuns []trace.Run, holders map[*trace.Method]code.Place) {
	// stackOf has the JVM method whose stack an element gets: its own, or else the latest of its parts.
	stackOf := map[*code.Element]trace.Run{}
	for _, jvm := range jvmRuns {
		e := holders[jvm.Method].Element
		if e == nil || jvm.Detail == nil {
			continue
		}
		addDetail(runs[e], jvm, holders)
		if other, ok := stackOf[e]; !ok || holders[jvm.Method].Whole || !holders[other.Method].Whole && jvm.Detail.Last > other.Detail.Last {
			stackOf[e] = jvm
		}
	}
	for e, jvm := range stackOf {
		runs[e].Detail.Stack = r.stack(jvm.Detail.Stack, holders)
	}
	for _, jvm := range jvmRuns {
		for _, line := range jvm.Lines {
			if f := r.find(jvm.Method, line); len(f.places) > 1 && !f.unsure && jvm.Detail != nil {
				r.addInlined(runs[f.places[0].Element], f.places[1], jvm.Detail, holders)
			}
		}
	}
}

// addInlined gives a function that has no calls of its own the times of the method that it was
// copied into, which is its caller.
func (r *resolver) addInlined(run *evidence.Run, call code.Place, host *trace.Detail, holders map[*trace.Method]code.Place) {
	if run.Element == call.Element {
		return
	}
	if run.Detail == nil {
		run.Detail = &evidence.Detail{First: host.First}
	}
	d := run.Detail
	if d.First = min(d.First, host.First); host.Last > d.Last {
		d.Last, d.Stack = host.Last, append([]evidence.Frame{{Element: call.Element, Line: call.Line}}, r.stack(host.Stack, holders)...)
	}
	if !slices.Contains(d.Callers, call.Element) {
		d.Callers = append(d.Callers, call.Element)
	}
}

func addDetail(run *evidence.Run, jvm trace.Run, holders map[*trace.Method]code.Place) {
	if run.Detail == nil {
		run.Detail = &evidence.Detail{First: jvm.Detail.First}
	}
	d := run.Detail
	d.First, d.Last = min(d.First, jvm.Detail.First), max(d.Last, jvm.Detail.Last)
	if holders[jvm.Method].Whole {
		d.Count, d.Calls = callsOf(jvm.Method, jvm.Detail)
	}
	for _, caller := range jvm.Detail.Callers {
		if m := holders[caller].Element; m != nil && m != run.Element && !slices.Contains(d.Callers, m) {
			d.Callers = append(d.Callers, m)
		}
	}
}

// stack leaves out code with no source, as the frames of a failure do. It ends at a frame whose
// version is not known.
func (r *resolver) stack(from *trace.Frame, holders map[*trace.Method]code.Place) (stack []evidence.Frame) {
	for f := from; f != nil && len(stack) < keptFrames; f = f.Caller {
		found, holder := r.find(f.Method, f.Line), holders[f.Method].Element
		if found.unsure {
			break
		}
		places := found.places
		if holder != nil && (places == nil || !places[0].Element.Holds(places[0].Line)) {
			places = []code.Place{{Element: holder, Line: int(f.Line)}}
		}
		for _, place := range places {
			frame := evidence.Frame{Element: place.Element}
			if frame.Element.Holds(place.Line) {
				frame.Line = place.Line
			}
			if len(stack) == 0 || stack[len(stack)-1].Element != frame.Element {
				stack = append(stack, frame)
			}
		}
	}
	return stack
}
