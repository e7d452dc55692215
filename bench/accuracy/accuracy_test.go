package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/fit"
	"github.com/agentfl/agentfl-lsp/bench/training"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// In traced, f has the best line but g tops the stack, and they tie by method.
const (
	traced = `{"evidence": ["report", "trace"], "faults": [{"suspects": [
		{"path": "A.java", "method": "f", "line": 1, "score": 0.9,
		 "signals": {"ochiai": 0.5, "tarantula": 0.5, "lineSpectrum": 0, "stack": 0.5, "fitted": 1}},
		{"path": "A.java", "method": "g", "line": 1, "score": 0.1,
		 "signals": {"ochiai": 0.5, "tarantula": 0.5, "lineSpectrum": -0.5, "stack": 1}}]}]}`
	untraced = `{"evidence": ["report"], "faults": [{"suspects": [{"path": "A.java", "method": "g", "line": 1, "score": 1}]}]}`
)

func TestTable(t *testing.T) {
	// The one signal points at the answer in a and away from it in b, so held out it is always wrong.
	t.Chdir(t.TempDir())
	weights := `{"traced": [{"signal": "fitted", "weight": 9}], "untraced": [{"signal": "fitted"}], "experimented": [{"signal": "cure"}], "joined": []}`
	for path, text := range map[string]string{training.WeightsPath: weights, mistakes.ManifestPath: `{"version": 1}`} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	store := corpus.Store(t.TempDir())
	bugs := []corpus.Bug{
		{ID: "a-1", Library: "a", File: "A.java", Method: "f", EndLine: 1, MethodsRun: 201},
		{ID: "b-1", Library: "b", File: "A.java", Method: "g", EndLine: 1, MethodsRun: 200},
		{ID: "b-2", Library: "b"},
	}
	if err := table(io.Discard, store, bugs, false); !errors.Is(err, errNotCollected) {
		t.Errorf("with no result: %v", err)
	}
	for _, b := range bugs[:2] {
		for evidence, text := range map[corpus.Evidence]string{corpus.Traced: traced, corpus.Untraced: untraced} {
			path := store.ResultPath(b, evidence)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
	}
	cured := strings.NewReplacer(`"trace"`, `"trace", "experiments"`, `"stack": 1`, `"cure": 1`).Replace(traced)
	if err := os.WriteFile(store.ResultPath(bugs[1], corpus.Experimented), []byte(cured), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := table(&out, store, bugs, false); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| Real bugs (2) |",
		"| Large real bugs (1) |",
		"| Ours, traced | 0 (0–66) | 100 (34–100) | 100 (34–100) | 100 (34–100) | 0.50 |",
		"| a (1) | 0 / 0 | 0 / 100 |",
		"| b (1) | 100 / 100 | 0 / 100 |",
		"| Real bugs (1) | 0 / 100 | 50 / 100 |",
		"| Real bugs, traced | | | 63 / 0 (2) | |",
		"lack of a result: 1 of 3 bugs",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
	// What is set aside gets the weights that ship, which are right for a.
	out.Reset()
	if err := table(&out, store, bugs, true); err != nil || !strings.Contains(out.String(), "| a (1) | 0 / 0 | 100 / 100 |") {
		t.Errorf("set aside: %v\n%s", err, &out)
	}
}

func TestTheBondSplitsFewBugsOfEachSet(t *testing.T) {
	s := new(sample)
	add := func(n, failures int, bond float64, slip *corpus.Slip) {
		suspects := []localizer.Suspect{{Signals: map[string]float64{"bond": bond}}}
		s.cases = append(s.cases, slices.Repeat([]scored{{Bug: corpus.Bug{Slip: slip}, Example: fit.Example{Suspects: suspects}, failures: failures}}, n)...)
	}
	add(100, 2, -1, nil)
	add(100, 1, 0, &corpus.Slip{})
	add(18, 2, 0, &corpus.Slip{})
	add(1, 2, -9, &corpus.Slip{})
	add(1, 2, -4, &corpus.Slip{})
	if got := leastBond(s); got != -4 {
		t.Errorf("got %v, want the bond that splits one slip in twenty", got)
	}
}

func TestExpect(t *testing.T) {
	for _, c := range []struct {
		result, method string
		top            int
		want           string
	}{
		{traced, "g", 2, "g is #2 of 2"},
		{traced, "g", 1, "error: g is not in the top 1"},
		{traced, "h", 5, "error: h is not among"},
		{untraced, "g", 5, "error: the tests were not traced"},
		{"", "g", 5, "error: no result"},
	} {
		var out strings.Builder
		if err := expect(&out, strings.NewReader(c.result), "A.java", c.method, c.top); err != nil {
			out.WriteString("error: " + err.Error())
		}
		if got := out.String(); !strings.Contains(got, c.want) || strings.Contains(got, "error") != strings.Contains(c.want, "error") {
			t.Errorf("%s in the top %d: got %q, want %q", c.method, c.top, got, c.want)
		}
	}
}
