package rank

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// callGraph holds the calls between the production methods of one failure: those that were traced,
// or else those in the source.
type callGraph struct {
	// entries are the methods that test code, or a library, calls.
	entries []*code.Element
	callees map[*code.Element][]*code.Element
}

func (v *view) callGraph() callGraph {
	g := callGraph{callees: map[*code.Element][]*code.Element{}}
	add := func(m *code.Element, callers ...*code.Element) {
		entry := len(callers) == 0
		for _, caller := range callers {
			entry = entry || caller == nil || caller.Class.Test
			g.callees[caller] = append(g.callees[caller], m)
		}
		if entry {
			g.entries = append(g.entries, m)
		}
	}
	if v.Trace == nil {
		for _, reach := range v.Reached {
			if !reach.Element.Class.Test {
				add(reach.Element, reach.Caller)
			}
		}
		return g
	}
	for _, run := range v.Trace.Runs {
		if run.Detail != nil && !run.Element.Class.Test {
			add(run.Element, run.Detail.Callers...)
		}
	}
	return g
}

// depths returns how many calls lie between the nearest of roots and each method below them.
func (g callGraph) depths(roots []*code.Element) map[*code.Element]int {
	depths := map[*code.Element]int{}
	for depth := 0; len(roots) > 0; depth++ {
		var next []*code.Element
		for _, m := range roots {
			if _, seen := depths[m]; !seen {
				depths[m] = depth
				next = append(next, g.callees[m]...)
			}
		}
		roots = next
	}
	return depths
}

// spread hands each method's worth down its calls, less a share for each call, and returns the
// most that reaches each method from above.
func (g callGraph) spread(methods []*code.Element, worth func(*code.Element) float64) map[*code.Element]float64 {
	const kept, least = 0.7, 0.05
	received := map[*code.Element]float64{}
	var hand func(m *code.Element, amount float64)
	hand = func(m *code.Element, amount float64) {
		for _, callee := range g.callees[m] {
			if amount > max(received[callee], least) {
				received[callee] = amount
				hand(callee, amount*kept)
			}
		}
	}
	for _, m := range methods {
		if !m.Class.Test {
			hand(m, worth(m))
		}
	}
	return received
}

// describes reports whether m is a toString that the test does not call itself, and so only serves
// the failure's message.
func (v *view) describes(m *code.Element) bool {
	caller := v.reached[m].Caller
	return m.Name == "toString" && (caller == nil || !caller.Class.Test)
}

// lastCalls numbers the traced methods in the order of their last calls, less those that only wrote
// the failure's message.
func (v *view) lastCalls() map[*code.Element]int {
	if v.Trace == nil {
		return nil
	}
	methods := slices.Collect(maps.Keys(v.calls.depths(slices.DeleteFunc(slices.Clone(v.calls.entries), v.describes))))
	slices.SortFunc(methods, func(a, b *code.Element) int {
		return cmp.Or(cmp.Compare(v.detail(a).Last, v.detail(b).Last), bySource(a, b))
	})
	order := make(map[*code.Element]int, len(methods))
	for i, m := range methods {
		order[m] = i
	}
	return order
}
