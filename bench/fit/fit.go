// Package fit finds the weights of the ranking's signals from bugs with known answers.
//
// The model is the product's own: a softmax over the weighted sums of a fault's candidates. Its
// likelihood is concave, so Newton's method finds the one best fit.
package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// ridge pulls the weights towards their prior, as a normal prior of variance 1/ridge would.
	ridge = 3.0
	// caution scales the best fit, which is too sure of itself on kinds of mistake that it has not seen.
	// It changes no order.
	caution = 0.8
)

// Weight is the weight of one signal.
type Weight struct {
	Signal string  `json:"signal"`
	Weight float64 `json:"weight"`
}

// Weights is a ranker.
type Weights []Weight

// Score returns the weighted sum of a suspect's signals.
func (ws Weights) Score(s localizer.Suspect) float64 {
	var sum float64
	for _, w := range ws {
		sum += w.Weight * s.Signals[w.Signal]
	}
	return sum
}

// outside stands for a cause that is none of the candidates.
var outside = localizer.Suspect{Signals: map[string]float64{"none": 1}}

// choices returns the suspects and, if the weights have a score for it, the cause outside them.
func (ws Weights) choices(suspects []localizer.Suspect) []localizer.Suspect {
	if !slices.ContainsFunc(ws, func(w Weight) bool { return outside.Signals[w.Signal] != 0 }) {
		return suspects
	}
	return append(slices.Clip(suspects), outside)
}

// Confidence returns the probability that the ranker gives to each suspect. What is left is that of
// a cause outside them.
func (ws Weights) Confidence(suspects []localizer.Suspect) []float64 {
	var scores []float64
	for _, s := range ws.choices(suspects) {
		scores = append(scores, ws.Score(s))
	}
	return softmax(scores)[:len(suspects)]
}

// Among returns a function that gives the confidence of any of these suspects.
func (ws Weights) Among(suspects []localizer.Suspect) func(localizer.Suspect) float64 {
	scores := []float64{math.Inf(-1)}
	for _, s := range ws.choices(suspects) {
		scores = append(scores, ws.Score(s))
	}
	total := floats.LogSumExp(scores)
	return func(s localizer.Suspect) float64 { return math.Exp(ws.Score(s) - total) }
}

// Example is a bug's candidates. Answer is the place of the faulty one, or -1 if it is not among them.
type Example struct {
	// Groups name what it is held out with, such as its program.
	Groups []string
	// Weight is how much it counts. 0 stands for 1.
	Weight   float64
	Suspects []localizer.Suspect
	Answer   int
}

// problem is an example as a matrix, with a row for each candidate.
type problem struct {
	groups []string
	weight float64
	rows   [][]float64
	answer int
}

func problems(examples []Example, prior Weights) []problem {
	var out []problem
	for _, e := range examples {
		p, choices := problem{groups: e.Groups, weight: cmp.Or(e.Weight, 1), answer: e.Answer}, prior.choices(e.Suspects)
		if e.Answer < 0 {
			p.answer = len(e.Suspects)
		}
		if p.answer == len(choices) {
			continue
		}
		for _, s := range choices {
			row := make([]float64, len(prior))
			for i, w := range prior {
				row[i] = s.Signals[w.Signal]
			}
			p.rows = append(p.rows, row)
		}
		out = append(out, p)
	}
	return out
}

// Fit returns the weights, for the signals of prior, that make the answers most likely, times caution.
func Fit(examples []Example, prior Weights) Weights {
	return solve(problems(examples, prior), prior)
}

// HeldOut returns a function that gives the weights fitted on all examples but those of a group.
func HeldOut(examples []Example, prior Weights) func(group string) Weights {
	all := problems(examples, prior)
	fits := map[string]Weights{}
	return func(group string) Weights {
		if fits[group] == nil {
			fits[group] = solve(slices.DeleteFunc(slices.Clone(all), func(p problem) bool { return slices.Contains(p.groups, group) }), prior)
		}
		return fits[group]
	}
}

func solve(problems []problem, prior Weights) Weights {
	centre := make([]float64, len(prior))
	for i, w := range prior {
		centre[i] = w.Weight
	}
	weights := slices.Clone(centre)
	loss, step := newtonStep(problems, weights, centre)
	for size := 1.0; size*floats.Norm(step, 2) > 1e-4; {
		next := floats.AddScaledTo(make([]float64, len(weights)), weights, -size, step)
		if nextLoss, nextStep := newtonStep(problems, next, centre); nextLoss < loss {
			weights, loss, step, size = next, nextLoss, nextStep, 1
		} else {
			size /= 2
		}
	}
	out := slices.Clone(prior)
	for i := range out {
		out[i].Weight = math.Round(100*caution*weights[i]) / 100
	}
	return out
}

// newtonStep returns the penalized loss at weights, and the step to take away from them.
func newtonStep(problems []problem, weights, centre []float64) (loss float64, step []float64) {
	n := len(weights)
	gradient, hessian := make([]float64, n), make([]float64, n*n)
	for i := range n {
		offset := weights[i] - centre[i]
		loss += ridge * offset * offset / 2
		gradient[i], hessian[i*n+i] = ridge*offset, ridge
	}
	deviation := make([]float64, n)
	for _, p := range problems {
		scores := make([]float64, len(p.rows))
		for i, row := range p.rows {
			scores[i] = floats.Dot(row, weights)
		}
		loss += p.weight * (floats.LogSumExp(scores) - scores[p.answer])
		chances, mean := softmax(scores), make([]float64, n)
		for i, row := range p.rows {
			floats.AddScaled(mean, chances[i], row)
		}
		floats.AddScaled(gradient, p.weight, floats.SubTo(deviation, mean, p.rows[p.answer]))
		for i, row := range p.rows {
			// Most candidates have next to no chance, and the step need not be exact.
			if chances[i] < 1e-4 {
				continue
			}
			floats.SubTo(deviation, row, mean)
			for k, d := range deviation {
				floats.AddScaled(hessian[k*n:(k+1)*n], p.weight*chances[i]*d, deviation)
			}
		}
	}
	var solution mat.VecDense
	if err := solution.SolveVec(mat.NewDense(n, n, hessian), mat.NewVecDense(n, gradient)); err != nil {
		panic(err) // The ridge keeps the matrix positive definite.
	}
	return loss, solution.RawVector().Data
}

func softmax(scores []float64) []float64 {
	chances := make([]float64, len(scores))
	if len(scores) > 0 {
		total := floats.LogSumExp(scores)
		for i, score := range scores {
			chances[i] = math.Exp(score - total)
		}
	}
	return chances
}
