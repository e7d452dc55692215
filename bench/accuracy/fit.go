package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/fit"
	"github.com/agentfl/agentfl-lsp/bench/training"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// sample holds the first fault of each collected bug, for one kind of evidence.
type sample struct {
	bugs     []corpus.Bug
	examples []fit.Example
	// split counts the bugs whose failures were taken for several faults.
	split, experimented int
	// all has the examples of the applications too.
	all   []fit.Example
	prior fit.Weights
}

func loadSamples(store corpus.Store, bugs []corpus.Bug) (map[corpus.Evidence]*sample, error) {
	priors, err := training.Priors()
	if err != nil {
		return nil, err
	}
	manifest, err := mistakes.Read(mistakes.ManifestPath)
	if err != nil {
		return nil, err
	}
	samples := map[corpus.Evidence]*sample{}
	for evidence, prior := range priors {
		s := &sample{prior: prior}
		for _, b := range bugs {
			if _, err := os.Stat(store.ResultPath(b, corpus.Traced)); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			result, err := training.Result(store, b, evidence)
			if err != nil {
				return nil, err
			}
			s.add(b, result)
		}
		if len(s.bugs) == 0 {
			return nil, errNotCollected
		}
		if s.all, err = training.Mistakes(mistakes.Beside(store), manifest, evidence); err != nil {
			return nil, err
		}
		s.all, samples[evidence] = append(s.all, s.examples...), s
	}
	return samples, nil
}

func (s *sample) add(b corpus.Bug, r *localizer.Result) {
	if len(r.Faults) > 1 {
		s.split++
	}
	if slices.Contains(r.Evidence, "experiments") {
		s.experimented++
	}
	s.bugs, s.examples = append(s.bugs, b), append(s.examples, training.Bug(b, r))
}

// places ranks each bug with the scorer for its library.
func (s *sample) places(scorer func(library string) corpus.Scorer) []corpus.Place {
	places := make([]corpus.Place, len(s.bugs))
	for i, b := range s.bugs {
		places[i] = b.PlaceOf(s.examples[i].Suspects, scorer(b.Library))
	}
	return places
}

// refit writes the weights that fit all bugs and mistakes into the product.
func refit(store corpus.Store, bugs []corpus.Bug) error {
	samples, err := loadSamples(store, bugs)
	if err != nil {
		return err
	}
	weights := map[corpus.Evidence]fit.Weights{}
	for evidence, s := range samples {
		if len(s.all) == len(s.examples) {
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
		for _, e := range s.examples {
			for _, suspect := range e.Suspects {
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
	places := s.places(func(library string) corpus.Scorer { return fits(library).Score })
	var loss, answered float64
	for _, e := range s.examples {
		if e.Answer >= 0 {
			loss -= math.Log(fits(e.Groups[0]).Confidence(e.Suspects)[e.Answer])
			answered++
		}
	}
	fmt.Fprintf(out, "| %s | %.1f | %.1f | %.3f | %.3f |\n", name,
		100*top(places, 1).Mean, 100*top(places, 5).Mean, corpus.Mean(places, corpus.Place.Reciprocal).Mean, loss/answered)
}
