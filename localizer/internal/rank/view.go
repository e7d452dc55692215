package rank

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// view is one failure, arranged for looking up what it says of a method.
type view struct {
	*evidence.Failure
	runs    map[*code.Element]*evidence.Run
	reached map[*code.Element]evidence.Reach
	stack   map[*code.Element]stackPlace
	// classWords and nameStems are the words of the test's class and of its name.
	classWords, nameStems []string
	calls                 callGraph
	wrongValue            []*code.Element
	signals               map[*code.Element][perFailure]float32
}

// stackPlace is a method's best place in the stacks of a failure.
type stackPlace struct {
	// position counts the distinct production methods above it.
	position int
	line     int
	// callers are the frames below it, innermost first.
	callers []evidence.Frame
}

func newView(f *evidence.Failure) *view {
	v := &view{
		Failure:    f,
		runs:       map[*code.Element]*evidence.Run{},
		reached:    map[*code.Element]evidence.Reach{},
		stack:      map[*code.Element]stackPlace{},
		classWords: classWords(f.Class),
		nameStems:  stems(f.Name),
	}
	if f.Test != nil {
		v.nameStems = stems(f.Test.Name)
	}
	for _, frames := range f.Frames {
		v.addStack(frames)
	}
	for _, reach := range f.Reached {
		if _, ok := v.reached[reach.Element]; !ok {
			v.reached[reach.Element] = reach
		}
	}
	if f.Trace != nil {
		for _, run := range f.Trace.Runs {
			v.runs[run.Element] = run
		}
	}
	v.calls = v.callGraph()
	v.wrongValue = v.wrongValueChain()
	return v
}

func (v *view) addStack(frames []evidence.Frame) {
	seen := map[*code.Element]bool{}
	for i, frame := range frames {
		if frame.Element.Class.Test || seen[frame.Element] {
			continue
		}
		// A later chain is a deeper cause, and so wins a tie.
		if place, ok := v.stack[frame.Element]; !ok || len(seen) <= place.position {
			v.stack[frame.Element] = stackPlace{len(seen), frame.Line, frames[i+1:]}
		}
		seen[frame.Element] = true
	}
}

// detail returns how the test used m, or nil.
func (v *view) detail(m *code.Element) *evidence.Detail {
	if run := v.runs[m]; run != nil {
		return run.Detail
	}
	return nil
}
