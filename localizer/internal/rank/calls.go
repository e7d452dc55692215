package rank

import (
	"cmp"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// callGraph holds the calls between the production elements of one failure: those that were traced,
// or else those in the source. It knows an element by its place among the view's nodes.
type callGraph struct {
	// entries are the elements that test code, or a library, calls.
	entries []int
	callees [][]int
	// The rest is memory for descend and spread.
	seen     []bool
	queue    []int
	received []float64
}

// link fills in the view's call graph.
func (v *view) link() {
	g := &v.calls
	g.entries, g.callees = g.entries[:0], slices.Grow(g.callees[:0], len(v.nodes))[:len(v.nodes)]
	for i := range g.callees {
		g.callees[i] = g.callees[i][:0]
	}
	add := func(callee int, callers ...*code.Element) {
		entry := len(callers) == 0
		for _, caller := range callers {
			if caller == nil || caller.Test {
				entry = true
			} else if place, ok := v.place(caller); ok {
				g.callees[place] = append(g.callees[place], callee)
			}
		}
		if entry {
			g.entries = append(g.entries, callee)
		}
	}
	for i := range v.nodes {
		switch n := &v.nodes[i]; {
		case n.Element.Test:
		case n.detail() != nil:
			add(i, n.detail().Callers...)
		case v.Trace == nil && n.reach != nil:
			add(i, n.reach.Caller)
		}
	}
}

// descend visits the roots and what lies below them, level by level. An element is on the level of
// the fewest calls that lead to it.
func (g *callGraph) descend(roots []int, visit func(level []int, calls int)) {
	g.seen, g.queue = zeroed(g.seen, len(g.callees)), g.queue[:0]
	enter := func(places []int) {
		for _, place := range places {
			if !g.seen[place] {
				g.seen[place], g.queue = true, append(g.queue, place)
			}
		}
	}
	enter(roots)
	for start, calls := 0, 0; start < len(g.queue); calls++ {
		level := g.queue[start:]
		visit(level, calls)
		for _, place := range level {
			enter(g.callees[place])
		}
		start += len(level)
	}
}

// spread hands each element's worth down its calls, less a share for each call, and returns the
// most that reaches each element from above.
func (g *callGraph) spread(worth []float64) []float64 {
	const kept, least = 0.7, 0.05
	g.received = zeroed(g.received, len(worth))
	received := g.received
	var hand func(place int, amount float64)
	hand = func(place int, amount float64) {
		for _, callee := range g.callees[place] {
			if amount > max(received[callee], least) {
				received[callee] = amount
				hand(callee, amount*kept)
			}
		}
	}
	for place, amount := range worth {
		if amount > least {
			hand(place, amount)
		}
	}
	return received
}

// writesMessage reports whether an element is a toString that the test does not call itself, and so
// only serves the failure's message.
func (v *view) writesMessage(place int) bool {
	n := &v.nodes[place]
	return n.Element.Name == "toString" && (n.reach == nil || n.reach.Caller == nil || !n.reach.Caller.Test)
}

// byLastCall returns the traced elements in the order of their last calls, less those that only
// wrote the failure's message.
func (v *view) byLastCall() (order []int) {
	v.calls.descend(slices.DeleteFunc(slices.Clone(v.calls.entries), v.writesMessage), func(level []int, _ int) { order = append(order, level...) })
	slices.SortFunc(order, func(i, j int) int {
		a, b := &v.nodes[i], &v.nodes[j]
		if c := cmp.Compare(a.detail().Last, b.detail().Last); c != 0 {
			return c
		}
		return code.CompareElements(a.Element, b.Element)
	})
	return order
}
