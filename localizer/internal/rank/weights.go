package rank

type weight struct {
	signal string
	value  float64
}

// weights is a list, so that the sum has one order and equal input gives equal scores.
type weights []weight

var tracedWeights = weights{
	{"lineSpectrum", 1.55},
	{"className", 2.67},
	{"stack", 2.60},
	{"branches", 0.81},
	{"methodName", 2.01},
	{"initOnly", -3},
}

var untracedWeights = weights{
	{"className", 2.67},
	{"stack", 2.60},
	{"branches", 0.81},
	{"methodName", 2.01},
	{"nearness", 1},
}

// changedWeight is a prior, not a fit: it takes an edited method to be some 150 times as likely at
// fault as one that was left alone.
const changedWeight = 5

func weightsFor(traced bool) weights {
	if traced {
		return tracedWeights
	}
	return untracedWeights
}

func (ws weights) score(signals map[string]float64) float64 {
	sum := changedWeight * signals["changed"]
	for _, w := range ws {
		sum += w.value * signals[w.signal]
	}
	return sum
}
