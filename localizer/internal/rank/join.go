package rank

import (
	"context"
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// noBond stands for the logarithm of 0.
const noBond = -30

// part is a group of failures, with the chance of each cause.
type part struct {
	cohorts  []*cohort
	failures int
	// chances line up with elements, which are sorted so that sums do not depend on the order of traces.
	elements []*code.Element
	chances  []float64
}

// join undoes the splits that the groups' own rankings do not bear out: a few failures that show a
// fault in an unusual way are likelier than a second fault. It also returns the weakest bond of a
// group with the first, or 0 if there is only one.
func (r *ranker) join(ctx context.Context, groups [][]*cohort) (joined [][]*cohort, weakest float64, err error) {
	if len(groups) < 2 {
		return groups, 0, nil
	}
	var roots []*part
	for _, cohorts := range groups[:min(len(groups), comparedFaults)] {
		p, err := r.part(ctx, cohorts)
		if err != nil {
			return nil, 0, err
		}
		if len(roots) > 0 {
			weakest = min(weakest, roots[0].bond(p))
		}
		if i := slices.IndexFunc(roots, func(root *part) bool { return root.bond(p) >= leastBond }); i >= 0 {
			joined[i] = slices.Concat(joined[i], cohorts)
			slices.SortFunc(joined[i], func(a, b *cohort) int { return a.members[0] - b.members[0] })
		} else {
			roots, joined = append(roots, p), append(joined, cohorts)
		}
	}
	return append(joined, groups[min(len(groups), comparedFaults):]...), weakest, nil
}

func (r *ranker) part(ctx context.Context, cohorts []*cohort) (*part, error) {
	t := r.tables.Get().(*table)
	defer r.tables.Put(t)
	g := r.group(cohorts)
	if err := t.fill(ctx, g); err != nil {
		return nil, err
	}
	p := &part{cohorts: cohorts, failures: len(g.failures)}
	for i := range t.rows {
		p.elements = append(p.elements, t.rows[i].Element)
	}
	slices.SortFunc(p.elements, code.CompareElements)
	var sum float64
	for _, e := range p.elements {
		odds := math.Exp(t.splitScore(t.row(e)))
		p.chances, sum = append(p.chances, odds), sum+odds
	}
	for i := range p.chances {
		p.chances[i] /= sum
	}
	return p, nil
}

// bond is the logarithm of the chance that two parts name one cause, against that of the other's own
// first suspect, times how many more failures this one has.
func (p *part) bond(other *part) float64 {
	var both float64
	for i, e := range other.elements {
		if at, ok := slices.BinarySearchFunc(p.elements, e, code.CompareElements); ok {
			both += p.chances[at] * other.chances[i]
		}
	}
	if both == 0 {
		return noBond
	}
	return max(math.Log(both/slices.Max(other.chances)*float64(p.failures)/float64(other.failures)), noBond)
}
