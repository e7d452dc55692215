package rank

import (
	"slices"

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
		p.stack = stackCallers(n)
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

func stackCallers(n *node) (path []evidence.Frame) {
	for _, frame := range n.stack.callers {
		if len(path) < longestPath && frame.Element != n.Element && !holds(path, frame.Element) {
			path = append(path, frame)
		}
	}
	return path
}

// tracedCallers follows, at each step, the caller that was entered last before the callee.
func tracedCallers(v *view, n *node) (path []evidence.Frame) {
	for callee := n; len(path) < longestPath && callee.detail() != nil; {
		var latest *node
		for _, e := range callee.detail().Callers {
			caller := v.node(e)
			if caller != n && caller.detail() != nil && !holds(path, e) && (latest == nil || caller.detail().Last > latest.detail().Last) {
				latest = caller
			}
		}
		if latest == nil {
			break
		}
		frame := evidence.Frame{Element: latest.Element}
		if callee.reach != nil && callee.reach.Caller == latest.Element {
			frame.Line = callee.reach.Line
		}
		path, callee = append(path, frame), latest
	}
	return path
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
