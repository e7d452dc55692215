package rank

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// longestPath bounds a call path, which a deep recursion would otherwise make unreadable.
const longestPath = 12

// callPaths holds the first path to an element that each source gave, innermost caller first.
type callPaths struct{ stack, trace, source []evidence.Frame }

// add looks for the paths that are still of use. n is the element's node, or nil.
func (p *callPaths) add(v *view, e *code.Element, n *node) {
	if p.stack == nil && n != nil && n.stack != nil {
		p.stack = folded(e, n.stack.callers)
	}
	if p.stack == nil && p.trace == nil {
		p.trace = tracedCallers(v, n)
	}
	if p.stack == nil && p.trace == nil && p.source == nil && v.Trace == nil {
		p.source = sourceCallers(v, e)
	}
}

// best returns the calls from a test to the element: from the stack, else the trace, else the source.
func (p *callPaths) best() (path []evidence.Frame, inSource bool) {
	for _, path := range [][]evidence.Frame{p.stack, p.trace, p.source} {
		if path != nil {
			slices.Reverse(path)
			return path, p.stack == nil && p.trace == nil
		}
	}
	return nil, false
}

// folded returns the nearest callers of e on a stack, with each run of a recursion only once. Every
// frame that it keeps still calls the one before it, and no method is lost between them.
func folded(e *code.Element, callers []evidence.Frame) []evidence.Frame {
	stack := []evidence.Frame{{Element: e}}
	sameMethod := func(a, b evidence.Frame) bool { return a.Element == b.Element }
	for _, frame := range callers {
		stack = append(stack, frame)
		for n, period := len(stack), 1; 2*period <= n; period++ {
			if slices.EqualFunc(stack[n-2*period:n-period], stack[n-period:], sameMethod) {
				stack = stack[:n-period]
				break
			}
		}
		if len(stack) > 2*longestPath {
			break
		}
	}
	if len(stack) == 1 {
		return nil
	}
	return stack[1:min(len(stack), longestPath+1)]
}

// tracedCallers returns the stack of the call that the facts describe.
func tracedCallers(v *view, n *node) []evidence.Frame {
	switch d := n.detail(); {
	case d == nil:
		return nil
	case d.Stack != nil:
		return folded(n.Element, d.Stack)
	}
	return soleCallers(v, n)
}

// soleCallers serves traces that have callers but no stacks. It goes up only while there was no
// other way: each method has one caller, and one that the path goes through was called once.
func soleCallers(v *view, n *node) (path []evidence.Frame) {
	for callee := n; len(path) < longestPath && len(callee.detail().Callers) == 1; {
		caller := v.node(callee.detail().Callers[0])
		d := caller.detail()
		// What began later can only have called one of its lambdas.
		if d == nil || caller == n || holds(path, caller.Element) || d.First > callee.detail().First {
			break
		}
		path = append(path, evidence.Frame{Element: caller.Element, Line: soleCallLine(v, caller, callee)})
		if caller.Element.Test || d.Count != 1 {
			break
		}
		callee = caller
	}
	return path
}

// soleCallLine returns the line of a call in source, if no other line that ran names the callee. Else it is 0.
func soleCallLine(v *view, caller, callee *node) int {
	if callee.reach == nil || callee.reach.Caller != caller.Element {
		return 0
	}
	var naming []int
	for i, text := range strings.Split(v.ranker.Bodies[caller.Element].Text, "\n") {
		line := caller.Element.StartLine + i
		if _, ran := slices.BinarySearch(caller.run.Lines, int32(line)); ran && strings.Contains(text, callee.Element.Name) {
			naming = append(naming, line)
		}
	}
	if !slices.Equal(naming, []int{callee.reach.Line}) {
		return 0
	}
	return callee.reach.Line
}

func sourceCallers(v *view, e *code.Element) (path []evidence.Frame) {
	for len(path) < longestPath {
		i := slices.IndexFunc(v.Reached, func(r code.Reach) bool { return r.Element == e })
		if i < 0 || v.Reached[i].Caller == nil || holds(path, v.Reached[i].Caller) {
			break
		}
		e = v.Reached[i].Caller
		path = append(path, evidence.Frame{Element: e, Line: v.Reached[i].Line})
	}
	return path
}

func holds(path []evidence.Frame, e *code.Element) bool {
	return slices.ContainsFunc(path, func(f evidence.Frame) bool { return f.Element == e })
}
