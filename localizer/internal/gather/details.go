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
func (r *resolver) addDetails(runs map[*code.Element]*evidence.Run, jvmRuns []trace.Run, holders map[*trace.Method]*code.Element) {
	// stackOf has the JVM method whose stack an element gets: its own, or else the latest of its parts.
	stackOf := map[*code.Element]trace.Run{}
	for _, jvm := range jvmRuns {
		e := holders[jvm.Method]
		if e == nil || jvm.Detail == nil {
			continue
		}
		addDetail(runs[e], jvm, holders)
		if other, ok := stackOf[e]; !ok || isWhole(jvm.Method, e) || !isWhole(other.Method, e) && jvm.Detail.Last > other.Detail.Last {
			stackOf[e] = jvm
		}
	}
	for e, jvm := range stackOf {
		runs[e].Detail.Stack = r.stack(jvm.Detail.Stack, holders)
	}
}

// isWhole tells an element's own JVM method from a lambda or a moved body, whose calls and values
// are not the element's.
func isWhole(m *trace.Method, e *code.Element) bool {
	return m.Name == e.Name || e.Kind == code.KindConstructor && m.Name == "<init>"
}

func addDetail(run *evidence.Run, jvm trace.Run, holders map[*trace.Method]*code.Element) {
	if run.Detail == nil {
		run.Detail = &evidence.Detail{First: jvm.Detail.First}
	}
	d := run.Detail
	d.First, d.Last = min(d.First, jvm.Detail.First), max(d.Last, jvm.Detail.Last)
	if isWhole(jvm.Method, run.Element) {
		d.Count, d.Calls = jvm.Detail.Count, jvm.Detail.Calls
	}
	for _, caller := range jvm.Detail.Callers {
		if m := holders[caller]; m != nil && m != run.Element && !slices.Contains(d.Callers, m) {
			d.Callers = append(d.Callers, m)
		}
	}
}

// stack leaves out code with no source, as the frames of a failure do. It ends at a frame whose
// version is not known.
func (r *resolver) stack(from *trace.Frame, holders map[*trace.Method]*code.Element) (stack []evidence.Frame) {
	for f := from; f != nil && len(stack) < keptFrames; f = f.Caller {
		frame := evidence.Frame{Element: holders[f.Method]}
		found := r.find(f.Method, f.Line)
		if len(found) > 1 {
			break
		}
		if len(found) == 1 && (found[0].Holds(int(f.Line)) || frame.Element == nil) {
			frame.Element = found[0]
		}
		if frame.Element == nil {
			continue
		}
		if frame.Element.Holds(int(f.Line)) {
			frame.Line = int(f.Line)
		}
		if len(stack) == 0 || stack[len(stack)-1].Element != frame.Element {
			stack = append(stack, frame)
		}
	}
	return stack
}
