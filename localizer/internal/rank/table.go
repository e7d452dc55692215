package rank

import (
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// table sums what the failures of a group say of each candidate. Its memory serves one group after another.
type table struct {
	*group
	rows   []row
	places places
	matrix spectrum.Matrix
	// failing counts the group's counted failures, and detailed those of them whose traces tell of calls.
	failing, detailed int
	// tied counts those whose ties were looked for, and outside those that a library threw.
	tied, outside int
	// loading counts those of which it is known what they loaded.
	loading int
	// indirect sums how far each reached the project only through a framework.
	indirect float64
	view     view
}

type row struct {
	evidence.Candidate
	profile *profile
	// call is where the first failure that tells of calls last called it.
	call evidence.Frame
	// cure is its best, or nil.
	cure *evidence.Cure
	// ties is nil if it has none.
	ties *tieSums
	// loads counts the failures by how its file came to them.
	loads [evidence.Loadings]int32
	sums  [perFailure]float64
}

// places gives the position in a list of each element that the list holds, by its profile's number.
// It is a map that costs no hashing.
type places []int32

func (p places) find(of *profile) (int, bool) { return int(p[of.number]) - 1, p[of.number] > 0 }
func (p places) set(of *profile, place int)   { p[of.number] = int32(place) + 1 }
func (p places) remove(of *profile)           { p[of.number] = 0 }

func (r *ranker) newTable() *table {
	return &table{places: make(places, len(r.profiles)), view: r.newView()}
}

// fill makes one pass over a group's failures.
func (t *table) fill(ctx context.Context, g *group) error {
	for i := range t.rows {
		t.places.remove(t.rows[i].profile)
	}
	t.group, t.rows, t.failing, t.detailed, t.tied, t.outside, t.loading, t.indirect = g, t.rows[:0], 0, 0, 0, 0, 0, 0
	var traces []*evidence.Trace
	for _, c := range g.counted {
		if err := ctx.Err(); err != nil {
			return err
		}
		t.view.open(c)
		if g.formula == nil {
			t.view.measure()
		}
		t.add(&t.view)
		if g.traced {
			for range c.members {
				traces = append(traces, c.Trace)
			}
		}
	}
	t.matrix = spectrum.Matrix{Failing: spectrum.Count(traces), Passing: g.passing}
	return nil
}

func (t *table) add(v *view) {
	t.failing += len(v.members)
	if v.detailed {
		t.detailed += len(v.members)
	}
	if _, looked := t.Ties[v.Footprint]; looked {
		t.tied += len(v.members)
	}
	if v.Trace.Loading("") != evidence.LoadUnknown {
		t.loading += len(v.members)
	}
	if v.Outside {
		t.outside += len(v.members)
	}
	t.indirect += v.indirect() * float64(len(v.members))
	for i := range v.nodes {
		n := &v.nodes[i]
		place, ok := t.places.find(n.profile)
		if !ok {
			if n.Element.Test && !n.Why.Has(evidence.Edited) {
				continue // Test code is a suspect only once it has been edited.
			}
			place = len(t.rows)
			t.places.set(n.profile, place)
			t.rows = append(t.rows, row{Candidate: n.Candidate, profile: n.profile})
		}
		r := &t.rows[place]
		r.Why |= n.Why
		if d := n.detail(); r.call.Element == nil && d != nil && len(d.Stack) > 0 {
			r.call = d.Stack[0]
		}
		if n.run == nil {
			r.loads[v.Trace.Loading(n.Element.Path)] += int32(len(v.members))
		}
		if n.tie != nil {
			if r.ties == nil {
				r.ties = &tieSums{}
			}
			r.ties.add(n.tie, len(v.members))
		}
		for s, value := range n.signals {
			r.sums[s] += float64(value) * float64(len(v.members))
		}
	}
	t.addCures(v.Footprint)
}

// row returns nil for an element that is no candidate.
func (t *table) row(e *code.Element) *row {
	if p := t.profiles[e]; p != nil {
		if place, ok := t.places.find(p); ok {
			return &t.rows[place]
		}
	}
	return nil
}
