package rank

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// view is one cohort, arranged for looking up what it says of a candidate. Its memory serves one
// cohort after another.
type view struct {
	*cohort
	ranker *ranker
	// nodes has one for each candidate, test code included.
	nodes  []node
	places places
	calls  callGraph
	words  wordTable
	// named holds the signal methodName of each node, unrounded.
	named []float64
	// source gave the wrong value. reader is its element, or else the one that threw, and read holds the
	// names that it reads. Either may be nil.
	source *node
	reader *code.Element
	read   map[string]bool
}

// node is what a failure says of one element.
type node struct {
	evidence.Candidate
	profile *profile
	// run, reach and tie may be nil. stack is set for production code that is on a stack.
	run   *evidence.Run
	reach *code.Reach
	stack *stackPlace
	tie   *evidence.Tie
	// signals is 0 throughout for test code.
	signals [perFailure]float32
}

// stackPlace is an element's best place in the stacks of a failure.
type stackPlace struct {
	// position counts the distinct production elements above it.
	position int
	line     int
	// callers are the frames below it, innermost first.
	callers []evidence.Frame
}

func (r *ranker) newView() view {
	return view{ranker: r, places: make(places, len(r.profiles)), words: r.newWordTable(), read: map[string]bool{}}
}

// open turns the view to a cohort.
func (v *view) open(c *cohort) {
	for i := range v.nodes {
		v.places.remove(v.nodes[i].profile)
	}
	v.cohort, v.nodes = c, v.nodes[:0]
	for _, frames := range c.Frames {
		v.addStack(frames)
	}
	if c.Trace != nil {
		for _, run := range c.Trace.Runs {
			v.add(run.Element, evidence.Ran).run = run
		}
	}
	for i := range c.Reached {
		reach := &c.Reached[i]
		var n *node
		if c.Trace == nil {
			n = v.add(reach.Element, evidence.Called)
		} else if n = v.node(reach.Element); n != nil {
			// Beside a trace, a call in source makes no candidate, but is still a reason.
			n.Why |= evidence.Called
		}
		if n != nil && n.reach == nil {
			n.reach = reach
		}
	}
	ties := v.ranker.Ties[c.Footprint]
	for i := range ties {
		v.add(ties[i].Element, ties[i].Why).tie = &ties[i]
	}
	for _, e := range v.ranker.edited {
		v.add(e, evidence.Edited)
	}
}

// add returns the element's node, which is valid until the next call.
func (v *view) add(e *code.Element, why evidence.Reasons) *node {
	p := v.ranker.profiles[e]
	place, ok := v.places.find(p)
	if !ok {
		place = len(v.nodes)
		v.places.set(p, place)
		v.nodes = append(v.nodes, node{Candidate: evidence.Candidate{Element: e}, profile: p})
	}
	v.nodes[place].Why |= why
	return &v.nodes[place]
}

func (v *view) addStack(frames []evidence.Frame) {
	seen := map[*code.Element]bool{}
	for i, frame := range frames {
		n := v.add(frame.Element, evidence.OnStack)
		if frame.Element.Test || seen[frame.Element] {
			continue
		}
		// A later chain is a deeper cause, and so wins a tie.
		if n.stack == nil || len(seen) <= n.stack.position {
			n.stack = &stackPlace{len(seen), frame.Line, frames[i+1:]}
		}
		seen[frame.Element] = true
	}
}

// indirect returns the share of the methods that ran which the test's source does not lead to.
func (v *view) indirect() float64 {
	var all, called float64
	for i := range v.nodes {
		if n := &v.nodes[i]; n.Element.Kind == code.KindMethod && !n.Element.Test && (n.run != nil && !n.run.InitOnly || v.Trace == nil && n.reach != nil) {
			all, called = all+1, called+oneIf(n.reach != nil)
		}
	}
	return 1 - called/max(all, 1)
}

// place returns the position of an element's node.
func (v *view) place(e *code.Element) (int, bool) {
	if p := v.ranker.profiles[e]; p != nil {
		return v.places.find(p)
	}
	return 0, false
}

// node returns nil for an element that is no candidate.
func (v *view) node(e *code.Element) *node {
	if place, ok := v.place(e); ok {
		return &v.nodes[place]
	}
	return nil
}

// detail returns how the test used the element, or nil. n may be nil.
func (n *node) detail() *evidence.Detail {
	if n == nil || n.run == nil {
		return nil
	}
	return n.run.Detail
}
