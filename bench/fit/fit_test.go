package fit

import (
	"math"
	"math/rand/v2"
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
		if math.Abs(got[i].Weight/caution-want[i].Weight) > 0.2 {
			t.Fatalf("got %v, want about %v of %v", got, caution, want)
		}
	}
}

func TestFitFindsTheWeightsBehindTheAnswers(t *testing.T) {
	truth := Weights{{"a", 2}, {"b", -0.5}}
	expect(t, Fit(draw("x", truth, 1000), Weights{{"a", 0}, {"b", 0}}), truth)
}

func TestHeldOutNeverSeesItsOwnLibrary(t *testing.T) {
	x, y := Weights{{"a", 1}, {"b", 0}}, Weights{{"a", 0}, {"b", 1}}
	fits := HeldOut(append(draw("x", x, 500), draw("y", y, 500)...), Weights{{"a", 0}, {"b", 0}})
	expect(t, fits("x"), y)
	expect(t, fits("y"), x)
}

func TestCauseOutsideTheCandidatesGetsItsShare(t *testing.T) {
	one := []localizer.Suspect{{}}
	examples := []Example{{Suspects: one, Answer: 0, Weight: 750}, {Suspects: one, Answer: -1, Weight: 250}}
	want := 1 / (1 + math.Pow(250.0/750, caution))
	if got := Fit(examples, Weights{{"none", 0}}).Confidence(one)[0]; math.Abs(got-want) > 0.01 {
		t.Errorf("confidence %v, want %v", got, want)
	}
}
