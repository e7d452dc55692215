package rank

import (
	_ "embed"
	"encoding/json"
	"slices"
)

// weightsJSON is written by `go run ./bench/accuracy fit`.
//
//go:embed weights.json
var weightsJSON []byte

var untracedWeights, tracedWeights, experimentedWeights = loadWeights("untraced"), loadWeights("traced"), loadWeights("experimented")

// leastBond is the bond from which two faults are one.
var leastBond = loadWeights("joined")[bond]

func loadWeights(evidence string) *signals {
	var fitted map[string][]struct {
		Signal string
		Weight float64
	}
	if err := json.Unmarshal(weightsJSON, &fitted); err != nil {
		panic(err)
	}
	weights := &signals{}
	for _, w := range fitted[evidence] {
		weights[slices.Index(signalNames[:], w.Signal)] = w.Weight
	}
	return weights
}

func (g *group) weights() *signals {
	switch {
	case !g.traced:
		return untracedWeights
	case g.Experimented:
		return experimentedWeights
	}
	return tracedWeights
}

func (s *signals) score(weights *signals) float64 {
	var sum float64
	for i, weight := range weights {
		sum += weight * s[i]
	}
	return sum
}
