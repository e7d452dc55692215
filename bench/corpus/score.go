package corpus

import (
	"math"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// Place is where a ranking puts a bug's method: after Ahead others, and anywhere among Tied methods,
// itself included. The zero value means that the ranking lacks the method.
type Place struct{ Ahead, Tied int }

// Scorer scores a suspect; higher is more suspect. Minus infinity leaves it out of the ranking.
type Scorer func(localizer.Suspect) float64

// PlaceOf ranks the suspects by score and finds the bug's method.
func (b Bug) PlaceOf(suspects []localizer.Suspect, score Scorer) Place {
	return Find(suspects, b.Is, score)
}

// Find ranks the suspects by score and finds the best one that is the cause.
func Find(suspects []localizer.Suspect, isCause func(localizer.Suspect) bool, score Scorer) Place {
	own := math.Inf(-1)
	for _, s := range suspects {
		if isCause(s) {
			own = max(own, score(s))
		}
	}
	if math.IsInf(own, -1) || math.IsNaN(own) {
		return Place{}
	}
	const rounding = 1e-9
	place := Place{Tied: 1}
	for _, s := range suspects {
		switch other := score(s); {
		case isCause(s):
		case math.Abs(other-own) <= rounding*math.Abs(own):
			place.Tied++
		case other > own:
			place.Ahead++
		}
	}
	return place
}

// PlaceIn scores the first fault of a result. Every bug is one fault, so a reader starts there, and
// taking the best of several would reward a wrong split.
func (b Bug) PlaceIn(r *localizer.Result, score Scorer) Place {
	if len(r.Faults) == 0 {
		return Place{}
	}
	return b.PlaceOf(r.Faults[0].Suspects, score)
}

// Top returns the chance that the method is among the first k when ties are broken at random.
func (p Place) Top(k int) float64 {
	if p.Tied == 0 {
		return 0
	}
	return float64(min(max(k-p.Ahead, 0), p.Tied)) / float64(p.Tied)
}

// Reciprocal returns the expected value of 1/rank when ties are broken at random.
func (p Place) Reciprocal() float64 {
	sum := 0.0
	for i := 1; i <= p.Tied; i++ {
		sum += 1 / float64(p.Ahead+i) / float64(p.Tied)
	}
	return sum
}

// Estimate is a mean with its 95% interval.
type Estimate struct{ Mean, Low, High float64 }

// Mean averages a measure between 0 and 1. The interval is Wilson's, which errs on the wide side for
// measures that take values in between.
func Mean(places []Place, measure func(Place) float64) Estimate {
	if len(places) == 0 {
		return Estimate{High: 1}
	}
	const z = 1.959964
	n, mean := float64(len(places)), 0.0
	for _, p := range places {
		mean += measure(p)
	}
	mean /= n
	centre := mean + z*z/(2*n)
	half := z * math.Sqrt(mean*(1-mean)/n+z*z/(4*n*n))
	return Estimate{mean, max(0, (centre-half)/(1+z*z/n)), min(1, (centre+half)/(1+z*z/n))}
}
