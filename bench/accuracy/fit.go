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
	"path/filepath"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/fit"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// weightsPath names the product's weights. The signals listed there are those that are fitted.
var weightsPath = filepath.Join("localizer", "internal", "rank", "weights.json")

// fiveSignals has weights that were fitted on other bugs, those of Defects4J.
var fiveSignals = fit.Weights{
	{Signal: "lineSpectrum", Weight: 1.55}, {Signal: "className", Weight: 2.67}, {Signal: "stack", Weight: 2.60},
	{Signal: "branches", Weight: 0.81}, {Signal: "methodName", Weight: 2.01},
}

// sample holds the first fault of each collected bug, for one kind of evidence.
type sample struct {
	bugs     []corpus.Bug
	examples []fit.Example
	// split counts the bugs whose failures were taken for several faults.
	split, experimented int
	// prior lists the product's signals, with the weights of fiveSignals or else 0.
	prior fit.Weights
}

func loadSamples(store corpus.Store, bugs []corpus.Bug) (map[corpus.Evidence]*sample, error) {
	var product map[corpus.Evidence]fit.Weights
	if err := corpus.ReadJSON(weightsPath, &product); err != nil {
		return nil, err
	}
	samples := map[corpus.Evidence]*sample{}
	for evidence, weights := range product {
		s := &sample{}
		for _, w := range weights {
			s.prior = append(s.prior, priorOf(w.Signal))
		}
		samples[evidence] = s
	}
	for _, b := range bugs {
		if _, err := os.Stat(store.ResultPath(b, corpus.Traced)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		for evidence, s := range samples {
			result, err := store.Result(b, evidence)
			if evidence == corpus.Experimented && errors.Is(err, fs.ErrNotExist) {
				result, err = store.Result(b, corpus.Traced)
			}
			if err != nil {
				return nil, err
			}
			s.add(b, result)
		}
	}
	if len(samples[corpus.Traced].bugs) == 0 {
		return nil, errNotCollected
	}
	return samples, nil
}

func priorOf(signal string) fit.Weight {
	if i := slices.IndexFunc(fiveSignals, func(w fit.Weight) bool { return w.Signal == signal }); i >= 0 {
		return fiveSignals[i]
	}
	return fit.Weight{Signal: signal}
}

// add takes the first fault alone: a reader starts there, and the best of several would reward a wrong split.
func (s *sample) add(b corpus.Bug, r *localizer.Result) {
	var suspects []localizer.Suspect
	if len(r.Faults) > 0 {
		suspects = r.Faults[0].Suspects
	}
	if len(r.Faults) > 1 {
		s.split++
	}
	if slices.Contains(r.Evidence, "experiments") {
		s.experimented++
	}
	s.bugs = append(s.bugs, b)
	s.examples = append(s.examples, fit.Example{Library: b.Library, Suspects: suspects, Answer: slices.IndexFunc(suspects, b.Is)})
}

// places ranks each bug with the scorer for its library.
func (s *sample) places(scorer func(library string) corpus.Scorer) []corpus.Place {
	places := make([]corpus.Place, len(s.bugs))
	for i, b := range s.bugs {
		places[i] = b.PlaceOf(s.examples[i].Suspects, scorer(b.Library))
	}
	return places
}

// refit writes the weights that fit all bugs into the product.
func refit(store corpus.Store, bugs []corpus.Bug) error {
	samples, err := loadSamples(store, bugs)
	if err != nil {
		return err
	}
	weights := map[corpus.Evidence]fit.Weights{}
	for evidence, s := range samples {
		weights[evidence] = fit.Fit(s.examples, s.prior)
	}
	data, err := json.MarshalIndent(weights, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(weightsPath, append(data, '\n'), 0o644)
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
			s.printAblation(out, "with "+signal, append(slices.Clone(s.prior), priorOf(signal)))
		}
		fmt.Fprintln(out)
	}
	return nil
}

func (s *sample) printAblation(out io.Writer, name string, prior fit.Weights) {
	fits := fit.HeldOut(s.examples, prior)
	places := s.places(func(library string) corpus.Scorer { return fits[library].Score })
	var loss, answered float64
	for _, e := range s.examples {
		if e.Answer >= 0 {
			loss -= math.Log(fits[e.Library].Confidence(e.Suspects)[e.Answer])
			answered++
		}
	}
	fmt.Fprintf(out, "| %s | %.1f | %.1f | %.3f | %.3f |\n", name,
		100*top(places, 1).Mean, 100*top(places, 5).Mean, corpus.Mean(places, corpus.Place.Reciprocal).Mean, loss/answered)
}
