package agents

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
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

	// The full pipeline backs a winner with some support. named is what the model added to the suspects.
	winner  *code.Element
	support support
	named   []*code.Element
	// accused is the paper's own order.
	accused []*code.Element
}

// Opinion is a model's judgement of a suspect, and its text.
type Opinion struct {
	Verdict        Verdict
	Rationale, Fix string
	// FixEnd is how the trial of Fix ended.
	FixEnd evidence.End

	// change makes the fix.
	change code.Change
}

// Verdict says whether a model finds the mistake in a suspect.
type Verdict uint8

// The verdicts.
const (
	Unreviewed Verdict = iota
	Buggy
	Clean
)

var verdicts = map[string]Verdict{"buggy": Buggy, "clean": Clean}

// HasFixed reports whether one of its fixes has passed.
func (r Review) HasFixed() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(r.Opinions)), func(o Opinion) bool { return o.FixEnd == evidence.Fixed })
}

// Settled returns the review for a fault that a patch has cured since. The patch then decides the rank.
func (r Review) Settled() Review {
	r.winner, r.support = nil, unsupported
	return r
}

// Order returns the fault's suspects as the review would have them. It leaves its argument alone.
func (r Review) Order(suspects []rank.Suspect) []rank.Suspect {
	if r.accused == nil {
		suspects = r.withNamed(suspects)
		if winner := placeOf(suspects, r.winner); winner >= 0 {
			return fuse(suspects, decision{winner: winner, support: r.support})
		}
		return suspects
	}
	ordered := make([]rank.Suspect, len(r.accused))
	for i, e := range r.accused {
		if place := placeOf(suspects, e); place >= 0 {
			ordered[i] = suspects[place]
		}
		// The paper gives an order, and no score.
		ordered[i].Element, ordered[i].Score = e, 1/float64(i+1)
	}
	return ordered
}

func placeOf(suspects []rank.Suspect, e *code.Element) int {
	return slices.IndexFunc(suspects, func(s rank.Suspect) bool { return s.Element == e })
}

// withNamed puts what only the model suspects last, with no confidence: no evidence points to it.
func (r Review) withNamed(suspects []rank.Suspect) []rank.Suspect {
	for _, e := range r.named {
		if len(suspects) > 0 && placeOf(suspects, e) < 0 {
			suspects = append(slices.Clip(suspects), rank.Suspect{Candidate: evidence.Candidate{Element: e}, Score: suspects[len(suspects)-1].Score - 1})
		}
	}
	return suspects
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
