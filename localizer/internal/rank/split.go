package rank

import (
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// plausible is the least confidence, going by one failure alone, at which a method can explain it.
const plausible = 0.01

// split groups the failures by cause. It takes the method that best explains the most failures,
// makes a fault of those, and goes on with the rest. Failures with no candidate come last, together.
func (r *ranker) split() [][]*view {
	if len(r.views) == 1 {
		return [][]*view{r.views}
	}
	explains := map[*view]map[*code.Element]float64{}
	var open, unexplained []*view
	for _, v := range r.views {
		suspects := r.group([]*view{v}).score()
		if len(suspects) == 0 {
			unexplained = append(unexplained, v)
			continue
		}
		open = append(open, v)
		explains[v] = map[*code.Element]float64{}
		floor := plausible * suspects[0].Confidence
		for _, s := range suspects {
			if s.Confidence >= floor {
				explains[v][s.Element] = math.Log1p(s.Confidence / floor)
			}
		}
	}

	var groups [][]*view
	for len(open) > 0 {
		cause := bestExplanation(open, explains)
		var group []*view
		open = slices.DeleteFunc(open, func(v *view) bool {
			_, explained := explains[v][cause]
			if explained {
				group = append(group, v)
			}
			return explained
		})
		groups = append(groups, group)
	}
	if len(unexplained) > 0 {
		groups = append(groups, unexplained)
	}
	return groups
}

func bestExplanation(views []*view, explains map[*view]map[*code.Element]float64) *code.Element {
	total := map[*code.Element]float64{}
	for _, v := range views {
		for m, worth := range explains[v] {
			total[m] += worth
		}
	}
	var best *code.Element
	for m, worth := range total {
		if best == nil || worth > total[best] || worth == total[best] && bySource(m, best) < 0 {
			best = m
		}
	}
	return best
}
