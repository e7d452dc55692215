package fit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// draw returns examples whose answers follow the ranker.
func draw(library string, truth Weights, n int) []Example {
	random := rand.New(rand.NewPCG(1, 2))
	examples := make([]Example, n)
	for i := range examples {
		e := Example{Groups: []string{library}}
		for range 10 {
			e.Suspects = append(e.Suspects, localizer.Suspect{Signals: map[string]float64{"a": random.NormFloat64(), "b": random.NormFloat64()}})
		}
		left := random.Float64()
		for _, chance := range truth.Confidence(e.Suspects)[:9] {
			if left -= chance; left > 0 {
				e.Answer++
			}
		}
		examples[i] = e
	}
	return examples
}

func expect(t *testing.T, got, want Weights) {
	t.Helper()
	for i := range want {
		if math.Abs(got[i].Weight-want[i].Weight) > 0.2 {
			t.Fatalf("got %v, want about %v", got, want)
		}
	}
}

func TestFitFindsTheWeightsBehindTheAnswers(t *testing.T) {
	truth := Weights{{Signal: "a", Weight: 2}, {Signal: "b", Weight: -0.5}}
	expect(t, Fit(draw("x", truth, 1000), Weights{{Signal: "a", Weight: 0}, {Signal: "b", Weight: 0}}), truth)
}

func TestHeldOutNeverSeesItsOwnLibrary(t *testing.T) {
	x, y := Weights{{Signal: "a", Weight: 1}, {Signal: "b", Weight: 0}}, Weights{{Signal: "a", Weight: 0}, {Signal: "b", Weight: 1}}
	fits := HeldOut(append(draw("x", x, 500), draw("y", y, 500)...), Weights{{Signal: "a", Weight: 0}, {Signal: "b", Weight: 0}})
	expect(t, fits("x"), y)
	expect(t, fits("y"), x)
}

func TestCauseOutsideTheCandidatesGetsItsShare(t *testing.T) {
	one := []localizer.Suspect{{}}
	examples := []Example{{Suspects: one, Answer: 0, Weight: 750}, {Suspects: one, Answer: -1, Weight: 250}}
	const want = 0.75
	if got := Fit(examples, Weights{{Signal: "none", Weight: 0}}).Confidence(one)[0]; math.Abs(got-want) > 0.01 {
		t.Errorf("confidence %v, want %v", got, want)
	}
}

func TestConfidenceFallsWhereOneProgramMisleadsAboutAnother(t *testing.T) {
	x, y := Weights{{Signal: "a", Weight: 4}, {Signal: "b"}}, Weights{{Signal: "a", Weight: 2}, {Signal: "b", Weight: 3}}
	unseen := draw("y", y, 300)
	weights := HeldOut(append(draw("x", x, 300), unseen...), Weights{{Signal: "a"}, {Signal: "b"}})("y")
	gap := func(ws Weights) (sum float64) {
		for _, e := range unseen {
			chances := ws.Confidence(e.Suspects)
			if sum += slices.Max(chances); chances[e.Answer] == slices.Max(chances) {
				sum--
			}
		}
		return sum / float64(len(unseen))
	}
	if raw, fitted := gap(weights[:2]), gap(weights); raw < 0.25 || math.Abs(fitted) > 0.1 {
		t.Errorf("the first suspect is overrated by %.2f, and by %.2f with the sharpness", raw, fitted)
	}
}
