package rank

import (
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// sharpen scales the scores of sorted suspects, and that of a cause outside them, so that the first is
// right as often as its confidence says. The order stays.
func (t *table) sharpen(suspects []Suspect) {
	if t.noneScore = t.weights()[none]; len(suspects) == 0 {
		return
	}
	sum, resources := math.Exp(t.noneScore-suspects[0].Score), 0.0
	for _, s := range suspects {
		sum, resources = sum+math.Exp(s.Score-suspects[0].Score), resources+oneIf(s.Element.Kind == code.KindResource)
	}
	first := t.signals(t.row(suspects[0].Element))
	fault := signals{
		sharp: 1, sharpDoubt: 1 - 1/sum, sharpEdits: first[editCount],
		sharpResources: (1 - first[changed]) * resources / float64(len(suspects)),
	}
	sharpness := math.Exp(fault.score(t.weights()))
	for i := range suspects {
		suspects[i].Score *= sharpness
	}
	t.noneScore *= sharpness
}

// weigh gives sorted suspects their confidence, and returns the chance that the cause is none of them,
// which is no less than least.
func (g *group) weigh(suspects []Suspect, least float64) (unexplained float64) {
	if len(suspects) == 0 {
		return 1
	}
	var sum float64
	for i := range suspects {
		suspects[i].Confidence = math.Exp(suspects[i].Score - suspects[0].Score)
		sum += suspects[i].Confidence
	}
	unexplained = max(1/(1+sum*math.Exp(suspects[0].Score-g.noneScore)), least)
	for i := range suspects {
		suspects[i].Confidence *= (1 - unexplained) / sum
	}
	return unexplained
}

// blindSpot is the least chance to leave for a cause in what cannot be followed: source that is not
// indexed, and edits that are no elements. It is set by judgement, and not fitted.
func (g *group) blindSpot() float64 {
	const chance = 0.5
	if slices.ContainsFunc(g.counted, func(c *cohort) bool { return c.Unindexed }) {
		return chance
	}
	lost := float64(len(g.LostEdits))
	return chance * lost / max(lost+float64(len(g.Edits)), 1)
}
