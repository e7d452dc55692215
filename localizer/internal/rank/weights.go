package rank

import (
	_ "embed"
	"encoding/json"
)

// weightsJSON is written by bench/fit.
//
//go:embed weights.json
var weightsJSON []byte

// weights is a list, so that the sum has one order and equal input gives equal scores.
type weights []struct {
	Signal string
	Weight float64
}

var fitted = func() (all struct{ Traced, Untraced weights }) {
	if err := json.Unmarshal(weightsJSON, &all); err != nil {
		panic(err)
	}
	return all
}()

// These weights are priors, not fits. They take an edited method to be some 150 times as likely at
// fault as one that was left alone, and one with a cure 3 times as likely as one without.
const (
	changedWeight = 5
	cureWeight    = 1.1
)

func weightsFor(traced bool) weights {
	if traced {
		return fitted.Traced
	}
	return fitted.Untraced
}

func (ws weights) score(signals map[string]float64) float64 {
	sum := changedWeight*signals["changed"] + cureWeight*signals["cure"]
	for _, w := range ws {
		sum += w.Weight * signals[w.Signal]
	}
	return sum
}
