package agents

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// Review is what the agents made of one fault. It stands beside the fault's ranking, and changes
// nothing in it. The zero value is no review. One that has been handed out is not changed.
type Review struct {
	// Behavior and Causes are the model's account of the failures.
	Behavior string
	Causes   []string
	// SuspiciousClass is the class that the agents chose to search, or nil.
	SuspiciousClass *code.Class
	ClassReason     string
	Opinions        map[*code.Element]Opinion

	// decision is that of the full pipeline, and accused is the paper's own order.
	decision decision
	accused  []*code.Element
}

// Opinion is a model's judgement of a suspect, and its text.
type Opinion struct {
	Verdict        Verdict
	Rationale, Fix string
}

// Verdict says whether a model finds the mistake in a suspect.
type Verdict uint8

// The verdicts.
const (
	Unreviewed Verdict = iota
	Buggy
	Clean
)

// Order returns the fault's suspects as the review would have them. It leaves its argument alone.
func (r Review) Order(suspects []rank.Suspect) []rank.Suspect {
	if r.accused == nil {
		return fuse(suspects, r.decision)
	}
	ordered := make([]rank.Suspect, len(r.accused))
	for i, e := range r.accused {
		if place := slices.IndexFunc(suspects, func(s rank.Suspect) bool { return s.Element == e }); place >= 0 {
			ordered[i] = suspects[place]
		}
		// The paper gives an order, and no score.
		ordered[i].Element, ordered[i].Score = e, 1/float64(i+1)
	}
	return ordered
}

// fuse moves the winner. Scores are logits: a favoured suspect's odds grow by half, and a confirmed
// one's become twice those of all others together. The others keep their order.
func fuse(suspects []rank.Suspect, d decision) []rank.Suspect {
	if d.support == unsupported {
		return suspects
	}
	suspects = slices.Clone(suspects)
	winner := &suspects[d.winner]
	gain := math.Log(1.5)
	if d.support == confirmed {
		best, others := suspects[0].Score, 0.0
		for i, s := range suspects {
			if i != d.winner {
				others += math.Exp(s.Score - best)
			}
		}
		gain = best + math.Log(2*others) - winner.Score
	}
	winner.Score += gain

	var before, after float64
	best := max(suspects[0].Score, winner.Score)
	for _, s := range suspects {
		before += s.Confidence
		after += math.Exp(s.Score - best)
	}
	for i := range suspects {
		suspects[i].Confidence = before * math.Exp(suspects[i].Score-best) / after
	}
	slices.SortStableFunc(suspects, func(a, b rank.Suspect) int { return cmp.Compare(b.Score, a.Score) })
	return suspects
}
