package corpus

import (
	"math"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

var bug = Bug{File: "A.java", Method: "f", Line: 10, EndLine: 20}

func answer(score float64) localizer.Suspect {
	return localizer.Suspect{Path: "A.java", Method: "f", Line: 11, Score: score}
}

func other(score float64) localizer.Suspect {
	return localizer.Suspect{Path: "A.java", Method: "g", Line: 30, Score: score}
}

func byScore(s localizer.Suspect) float64 { return s.Score }

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-4) {
		t.Errorf("%s = %.5f, want %.5f", what, got, want)
	}
}

func TestPlace(t *testing.T) {
	type list = []localizer.Suspect
	for _, c := range []struct {
		name                   string
		suspects               list
		top1, top3, reciprocal float64
	}{
		{"first", list{answer(2), other(1)}, 1, 1, 1},
		{"by score, not order", list{answer(-2), other(-1)}, 0, 1, 1. / 2},
		{"tied for first", list{other(1), answer(1)}, 1. / 2, 1, 3. / 4},
		{"tie across the cut", list{other(2), other(2), answer(0), other(0), other(0)}, 0, 1. / 3, (1./3 + 1./4 + 1./5) / 3},
		{"tied but for rounding", list{answer(math.Nextafter(0.3, 1)), other(0.3)}, 1. / 2, 1, 3. / 4},
		{"tiny scores differ", list{answer(1e-20), other(1e-15)}, 0, 1, 1. / 2},
		{"fourth", list{other(4), other(3), other(2), answer(1)}, 0, 0, 1. / 4},
		{"absent", list{other(1)}, 0, 0, 0},
		{"no suspects", nil, 0, 0, 0},
		{"left out", list{answer(math.Inf(-1)), other(math.Inf(-1))}, 0, 0, 0},
		{"not a number", list{answer(math.NaN())}, 0, 0, 0},
		{"an overload", list{{Path: "A.java", Method: "f", Line: 21, Score: 1}}, 0, 0, 0},
		{"another file", list{{Path: "B.java", Method: "f", Line: 11, Score: 1}}, 0, 0, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := bug.PlaceOf(c.suspects, byScore)
			near(t, "top 1", p.Top(1), c.top1)
			near(t, "top 3", p.Top(3), c.top3)
			near(t, "reciprocal", p.Reciprocal(), c.reciprocal)
		})
	}
}

func TestOnlyTheFirstFaultCounts(t *testing.T) {
	result := &localizer.Result{Faults: []localizer.Fault{
		{Suspects: []localizer.Suspect{other(2), answer(1)}},
		{Suspects: []localizer.Suspect{answer(3)}},
	}}
	if got := bug.PlaceIn(result, byScore); got != (Place{Ahead: 1, Tied: 1}) {
		t.Errorf("got %+v, want second", got)
	}
	if got := bug.PlaceIn(&localizer.Result{}, byScore); got != (Place{}) {
		t.Errorf("got %+v with no fault, want absent", got)
	}
}

func TestMean(t *testing.T) {
	for _, c := range []struct {
		hits, of int
		want     Estimate
	}{
		{50, 100, Estimate{0.5, 0.4038, 0.5962}},
		{0, 10, Estimate{0, 0, 0.2775}},
		{10, 10, Estimate{1, 0.7225, 1}},
		{0, 0, Estimate{0, 0, 1}},
	} {
		places := make([]Place, c.of)
		for i := range c.hits {
			places[i].Tied = 1
		}
		got := Mean(places, Place.Reciprocal)
		near(t, "mean", got.Mean, c.want.Mean)
		near(t, "low", got.Low, c.want.Low)
		near(t, "high", got.High, c.want.High)
	}
}
