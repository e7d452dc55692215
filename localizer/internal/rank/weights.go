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

var tracedWeights, untracedWeights = loadWeights("traced"), loadWeights("untraced")

func loadWeights(evidence string) *signals {
	var fitted map[string][]struct {
		Signal string
		Weight float64
	}
	if err := json.Unmarshal(weightsJSON, &fitted); err != nil {
		panic(err)
	}
	// These two are priors, not fits. They take an edited method to be some 150 times as likely at
	// fault as one that was left alone, and one with a cure 3 times as likely as one without.
	weights := &signals{changed: 5, cure: 1.1}
	for _, w := range fitted[evidence] {
		weights[slices.Index(signalNames[:], w.Signal)] = w.Weight
	}
	return weights
}

func (s *signals) score(traced bool) float64 {
	weights := untracedWeights
	if traced {
		weights = tracedWeights
	}
	var sum float64
	for i, weight := range weights {
		sum += weight * s[i]
	}
	return sum
}
