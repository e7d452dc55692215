package spectrum

import (
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

func TestFormulas(t *testing.T) {
	type scores = map[string]float64
	for name, test := range map[string]struct {
		counts Counts
		want   scores
	}{
		"ordinary":        {Counts{2, 6, 4, 24}, scores{"tarantula": 2. / 3, "ochiai": 2 / math.Sqrt(32), "dstar": 0.5, "op2": 1.76, "barinel": 0.25}},
		"perfect suspect": {Counts{3, 0, 3, 9}, scores{"tarantula": 1, "ochiai": 1, "dstar": 18, "op2": 3, "barinel": 1}},
		"no passing test": {Counts{1, 0, 4, 0}, scores{"tarantula": 1, "ochiai": 0.5, "dstar": 1. / 3, "op2": 1, "barinel": 1}},
		"never run":       {Counts{0, 0, 1, 1}, scores{}},
		"no test":         {Counts{}, scores{}},
	} {
		for formula, score := range Formulas {
			if got := score(test.counts); !(math.Abs(got-test.want[formula]) < 1e-9) {
				t.Errorf("%s: %s = %v, want %v", name, formula, got, test.want[formula])
			}
		}
	}
}

func TestNothingBeatsAPerfectSuspect(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		c := Counts{AllFailing: rapid.IntRange(1, 50).Draw(t, "F"), AllPassing: rapid.IntRange(0, 50).Draw(t, "P")}
		perfect := c
		perfect.Failing = c.AllFailing
		c.Failing, c.Passing = rapid.IntRange(0, c.AllFailing).Draw(t, "ef"), rapid.IntRange(0, c.AllPassing).Draw(t, "ep")
		for name, score := range Formulas {
			if best := score(perfect); math.IsInf(best, 0) || !(score(c) <= best) {
				t.Fatalf("%s: %v scores %v, and a perfect suspect %v", name, c, score(c), best)
			}
		}
	})
}

func TestAPathOfItsOwnNeedsNoLineOfItsOwn(t *testing.T) {
	m := &code.Element{}
	tally := func(paths ...[]int32) Tally {
		var traces []*evidence.Trace
		for _, lines := range paths {
			traces = append(traces, &evidence.Trace{Runs: []*evidence.Run{{Element: m, Lines: lines}}})
		}
		return Count(traces)
	}
	c := Matrix{Failing: tally([]int32{1, 2, 3}, []int32{1, 2}), Passing: tally([]int32{1, 2}, []int32{1, 2}, []int32{1, 3})}.Of(m)
	if c.OwnPaths() != 0.5 || c.FewestPassing() != 2 {
		t.Errorf("own paths are %v and the fewest passing %d, want 0.5 and 2", c.OwnPaths(), c.FewestPassing())
	}
}

func TestMatrix(t *testing.T) {
	m, bare := &code.Element{Name: "m"}, &code.Element{Name: "bare"}
	shared := &evidence.Run{Element: m, Lines: []int32{1, 4}}
	x := Matrix{
		Failing: Count([]*evidence.Trace{{Runs: []*evidence.Run{{Element: m, Lines: []int32{1, 2, 3, 4}}, {Element: bare}}}}),
		Passing: Count([]*evidence.Trace{{Runs: []*evidence.Run{shared}}, {Runs: []*evidence.Run{shared}}, {}}),
	}
	if got, want := x.Of(m).Counts, (Counts{1, 2, 1, 3}); got != want {
		t.Errorf("Counts = %v, want %v", got, want)
	}
	if lines, counts := x.Of(m).BestLines(Ochiai), x.Of(m).Best(Ochiai); !slices.Equal(lines, []int32{2, 3}) || counts != (Counts{1, 0, 1, 3}) {
		t.Errorf("BestLines = %v, %v", lines, counts)
	}
	if lines, counts := x.Of(bare).BestLines(Ochiai), x.Of(bare).Best(Ochiai); lines != nil || counts != (Counts{1, 0, 1, 3}) {
		t.Errorf("BestLines with no line numbers = %v, %v", lines, counts)
	}
}
