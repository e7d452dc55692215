package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/fit"
	"github.com/agentfl/agentfl-lsp/bench/training"
)

// mostSplit is the share of a set's bugs with several failed tests that the fit may leave split. It is
// half of what we allow, since other programs fare worse.
const mostSplit = 0.05

var errAside = errors.New("nothing is fitted on the programs that are set aside: leave out --aside")

// refit writes the weights that fit all bugs, slips and mistakes into the product.
func refit(store corpus.Store, bugs []corpus.Bug) error {
	samples, err := loadSamples(store, bugs)
	if err != nil {
		return err
	}
	weights := map[corpus.Evidence]fit.Weights{training.Joined: {{Signal: "bond", Weight: leastBond(samples[corpus.Traced])}}}
	for evidence, s := range samples {
		if len(s.all) == len(s.cases) {
			return errors.New("no mistake has been collected: run `go run ./bench/apps collect` first")
		}
		weights[evidence] = fit.Fit(s.all, s.prior)
	}
	data, err := json.MarshalIndent(weights, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(training.WeightsPath, append(data, '\n'), 0o644)
}

// leastBond returns the highest that splits few enough bugs of each set. The higher it is, the more
// often two bugs stay apart.
func leastBond(s *sample) (least float64) {
	for _, part := range sets {
		var bonds []float64
		for _, i := range s.in(part) {
			if c := s.cases[i]; c.failures > 1 && len(c.Suspects) > 0 {
				bonds = append(bonds, c.Suspects[0].Signals["bond"])
			}
		}
		if slices.Sort(bonds); len(bonds) > 0 {
			least = min(least, bonds[int(mostSplit*float64(len(bonds)))])
		}
	}
	return math.Floor(100*least) / 100
}

// ablate prints held-out scores with each signal left out in turn, and with each unused one put in.
func ablate(out io.Writer, store corpus.Store, bugs []corpus.Bug) error {
	samples, err := loadSamples(store, bugs)
	if err != nil {
		return err
	}
	for _, evidence := range slices.Sorted(maps.Keys(samples)) {
		s := samples[evidence]
		fmt.Fprintf(out, "| Signals, %s | Top 1, %% | Top 5 | MRR | Log loss |\n|---|---|---|---|---|\n", evidence)
		s.printAblation(out, "all", s.prior)
		unused := map[string]bool{}
		for _, c := range s.cases {
			for _, suspect := range c.Suspects {
				for signal := range suspect.Signals {
					unused[signal] = true
				}
			}
		}
		for i, w := range s.prior {
			delete(unused, w.Signal)
			s.printAblation(out, "without "+w.Signal, slices.Delete(slices.Clone(s.prior), i, i+1))
		}
		for _, signal := range slices.Sorted(maps.Keys(unused)) {
			s.printAblation(out, "with "+signal, append(slices.Clone(s.prior), training.PriorOf(signal)))
		}
		fmt.Fprintln(out)
	}
	return nil
}

func (s *sample) printAblation(out io.Writer, name string, prior fit.Weights) {
	fits := fit.HeldOut(s.all, prior)
	var places []corpus.Place
	var loss, answered float64
	for _, c := range s.cases {
		if places = append(places, c.place(fits(c.Library).Score)); c.Answer >= 0 {
			loss -= math.Log(fits(c.Library).Confidence(c.Suspects)[c.Answer])
			answered++
		}
	}
	fmt.Fprintf(out, "| %s | %.1f | %.1f | %.3f | %.3f |\n", name,
		100*top(places, 1).Mean, 100*top(places, 5).Mean, corpus.Mean(places, corpus.Place.Reciprocal).Mean, loss/answered)
}
