package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// SharpSignals are of a whole fault. Its scores are multiplied by e to their weighted sum, as in rank/confidence.go.
var SharpSignals = []string{"sharp", "sharpDoubt", "sharpResources", "sharpEdits"}

// scored is a fault's choices with their scores, and its signals.
type scored struct {
	scores  []float64
	first   int
	signals localizer.Suspect
}

func (ws Weights) scoreAll(suspects []localizer.Suspect) (f scored) {
	for _, s := range ws.choices(suspects) {
		f.scores = append(f.scores, ws.Score(s))
	}
	if len(suspects) == 0 {
		return f
	}
	var resources float64
	for _, s := range suspects {
		resources += s.Signals["isResource"]
	}
	f.first = floats.MaxIdx(f.scores[:len(suspects)])
	first := suspects[f.first].Signals
	f.signals.Signals = map[string]float64{
		"sharp": 1, "sharpDoubt": 1 - softmax(f.scores)[f.first], "sharpEdits": first["editCount"],
		"sharpResources": (1 - first["changed"]) * resources / float64(len(suspects)),
	}
	return f
}

func (f scored) sharpened(ws Weights) (scores []float64, sharpness float64) {
	sharpness = math.Exp(ws.Score(f.signals))
	return floats.ScaleTo(make([]float64, len(f.scores)), sharpness, f.scores), sharpness
}

// Confidence returns the probability that the ranker gives to each suspect. What is left is that of
// a cause outside them.
func (ws Weights) Confidence(suspects []localizer.Suspect) []float64 {
	scores, _ := ws.scoreAll(suspects).sharpened(ws)
	return softmax(scores)[:len(suspects)]
}

// Among returns a function that gives the confidence of any of these suspects.
func (ws Weights) Among(suspects []localizer.Suspect) func(localizer.Suspect) float64 {
	scores, sharpness := ws.scoreAll(suspects).sharpened(ws)
	total := floats.LogSumExp(append(scores, math.Inf(-1)))
	return func(s localizer.Suspect) float64 { return math.Exp(sharpness*ws.Score(s) - total) }
}

// sharpness finds the weights under which the first suspect's confidence best foretells whether it is
// right, in examples that the ranker has not seen. Each counts once: a false lead is rare, but costly.
func (f *folds) sharpness() Weights {
	var faults []scored
	var right []bool
	for _, e := range f.examples {
		if len(e.Suspects) > 0 && len(e.Groups) > 0 {
			fault := f.without(e.Groups[0]).scoreAll(e.Suspects)
			faults, right = append(faults, fault), append(right, fault.first == e.Answer)
		}
	}
	named := func(values []float64) (ws Weights) {
		for i, signal := range SharpSignals {
			ws = append(ws, Weight{Signal: signal, Weight: values[i]})
		}
		return ws
	}
	loss := func(values []float64) float64 {
		const least = 1e-4
		ws, sum := named(values), firmRidge*floats.Dot(values, values)/2
		for i, fault := range faults {
			scores, _ := fault.sharpened(ws)
			chance := math.Exp(scores[fault.first] - floats.LogSumExp(scores))
			if !right[i] {
				chance = 1 - chance
			}
			sum -= math.Log(max(chance, least))
		}
		return sum
	}
	settled := &optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 1e-3, Iterations: 30}}
	best, err := optimize.Minimize(optimize.Problem{Func: loss}, make([]float64, len(SharpSignals)), settled, &optimize.NelderMead{SimplexSize: 0.3})
	if err != nil {
		panic(err) // The loss is finite everywhere.
	}
	values := slices.Clone(best.X)
	for i := range values {
		values[i] = rounded(values[i])
	}
	return named(values)
}
