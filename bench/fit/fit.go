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

// The ridge pulls a weight towards its prior, as a normal prior of variance 1/ridge would.
const looseRidge, firmRidge = 0.5, 3.0

// Weight is the weight of one signal.
type Weight struct {
	Signal string  `json:"signal"`
	Weight float64 `json:"weight"`
	// Firm is set in a prior that few examples should not overturn.
	Firm bool `json:"-"`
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

// Example is a bug's candidates. Answer is the place of the faulty one, or -1 if it is not among them.
type Example struct {
	// Groups name what it is held out with, such as its program. Sharpness is fitted without the first.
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

// Fit returns the weights, for the signals of prior, that make the answers most likely, and their sharpness.
func Fit(examples []Example, prior Weights) Weights {
	f := newFolds(examples, prior)
	return slices.Concat(f.whole, f.sharpness())
}

// HeldOut returns a function that gives the weights fitted on all examples but those of a group. The
// sharpness, which changes no order, is the same for all.
func HeldOut(examples []Example, prior Weights) func(group string) Weights {
	f := newFolds(examples, prior)
	sharpness := f.sharpness()
	return func(group string) Weights { return slices.Concat(f.without(group), sharpness) }
}

// folds fits once for each group that is left out.
type folds struct {
	examples     []Example
	problems     []problem
	prior, whole Weights
	fits         map[string]Weights
}

func newFolds(examples []Example, prior Weights) *folds {
	all := problems(examples, prior)
	return &folds{examples, all, prior, solve(all, prior, prior), map[string]Weights{}}
}

func (f *folds) without(group string) Weights {
	if f.fits[group] == nil {
		others := slices.DeleteFunc(slices.Clone(f.problems), func(p problem) bool { return slices.Contains(p.groups, group) })
		f.fits[group] = solve(others, f.prior, f.whole)
	}
	return f.fits[group]
}

// solve finds the same weights from any start.
func solve(problems []problem, prior, start Weights) Weights {
	weights := make([]float64, len(start))
	for i, w := range start {
		weights[i] = w.Weight
	}
	loss, step := newtonStep(problems, weights, prior)
	for size := 1.0; size*floats.Norm(step, 2) > 1e-3; {
		next := floats.AddScaledTo(make([]float64, len(weights)), weights, -size, step)
		if nextLoss, nextStep := newtonStep(problems, next, prior); nextLoss < loss {
			weights, loss, step, size = next, nextLoss, nextStep, 1
		} else {
			size /= 2
		}
	}
	out := slices.Clone(prior)
	for i := range out {
		out[i].Weight = rounded(weights[i])
	}
	return out
}

func rounded(weight float64) float64 { return math.Round(100*weight) / 100 }

// newtonStep returns the penalized loss at weights, and the step to take away from them.
func newtonStep(problems []problem, weights []float64, prior Weights) (loss float64, step []float64) {
	n := len(weights)
	gradient, hessian := make([]float64, n), make([]float64, n*n)
	for i := range n {
		offset, ridge := weights[i]-prior[i].Weight, looseRidge
		if prior[i].Firm {
			ridge = firmRidge
		}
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
