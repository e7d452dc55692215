// Package training turns the kept results of both benchmarks into examples, so that one ranker is
// fitted on them all.
package training

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/fit"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// WeightsPath names the product's weights. The signals listed there are those that are fitted.
var WeightsPath = filepath.Join("localizer", "internal", "rank", "weights.json")

// FiveSignals has weights that were fitted on other bugs, those of Defects4J.
var FiveSignals = fit.Weights{
	{Signal: "lineSpectrum", Weight: 1.55}, {Signal: "className", Weight: 2.67}, {Signal: "stack", Weight: 2.60},
	{Signal: "branches", Weight: 0.81}, {Signal: "methodName", Weight: 2.01},
}

// judged holds round weights that were set by judgement, for signals that few examples show. They stand
// where the examples say nothing, as when a whole kind is held out.
var judged = map[string]float64{
	"isField": 0, "isBodiless": 0, "isClass": 0, "isResource": 0, "isBuild": 0, "annotated": 0, "seenIndirect": 0, "cached": 0, "inOutput": 0,
	"unseen": -2, "seenOutside": -1, "usersSpectrum": 1, "loaded": 1, "neverLoaded": -2,
	"inCause": 1, "inMessage": 0.3, "inTest": 0.5, "inAssertion": 0.5, "nearMiss": 2, "pointedAt": 4,
	"inKey": 2, "ownName": 2, "ownerNamed": 1, "routed": 1, "unused": 2, "userStack": 1, "indirect": 1,
	"fileNamed": 1, "fileUsed": 0.5, "referred": 1, "editNamed": 2,
	"changed": 8, "editCount": -1, "editInTest": 1, "editUnseen": 2, "editUnseenCode": -3, "editLoose": -1, "editSkipped": -2,
	"none": 1, "setter": -5,
}

// PriorOf returns the weight that a signal is pulled towards.
func PriorOf(signal string) fit.Weight {
	if i := slices.IndexFunc(FiveSignals, func(w fit.Weight) bool { return w.Signal == signal }); i >= 0 {
		return FiveSignals[i]
	}
	weight, firm := judged[signal]
	return fit.Weight{Signal: signal, Weight: weight, Firm: firm}
}

// Joined is the entry of the weights that holds no ranker, but the bond from which two faults are one.
const Joined corpus.Evidence = "joined"

// Shipped returns the product's ranker for each kind of evidence.
func Shipped() (product map[corpus.Evidence]fit.Weights, err error) {
	err = corpus.ReadJSON(WeightsPath, &product)
	delete(product, Joined)
	return product, err
}

// Priors returns the product's signals for each kind of evidence, with the weights that they are pulled towards.
func Priors() (map[corpus.Evidence]fit.Weights, error) {
	product, err := Shipped()
	priors := map[corpus.Evidence]fit.Weights{}
	for evidence, weights := range product {
		for _, w := range weights {
			if !slices.Contains(fit.SharpSignals, w.Signal) {
				priors[evidence] = append(priors[evidence], PriorOf(w.Signal))
			}
		}
	}
	return priors, err
}

// Result returns a bug's kept result. One with no experiments counts as it is traced.
func Result(store corpus.Store, b corpus.Bug, evidence corpus.Evidence) (*localizer.Result, error) {
	result, err := store.Result(b, evidence)
	if evidence == corpus.Experimented && errors.Is(err, fs.ErrNotExist) {
		return store.Result(b, corpus.Traced)
	}
	return result, err
}

// slipCounts is how much an injected slip counts beside a real bug. There are a third as many.
const slipCounts = 1.5

// Bug takes the first fault alone: a reader starts there, and the best of several would reward a wrong split.
func Bug(b corpus.Bug, r *localizer.Result) fit.Example {
	var suspects []localizer.Suspect
	if len(r.Faults) > 0 {
		suspects = r.Faults[0].Suspects
	}
	e := fit.Example{Groups: []string{b.Library}, Suspects: suspects, Answer: slices.IndexFunc(suspects, b.Is)}
	if b.Slip != nil {
		e.Weight = slipCounts
	}
	return e
}

// Bugs returns an example for each collected bug.
func Bugs(store corpus.Store, bugs []corpus.Bug, evidence corpus.Evidence) (examples []fit.Example, err error) {
	for _, b := range bugs {
		if result, err := Result(store, b, evidence); err == nil {
			examples = append(examples, Bug(b, result))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return examples, nil
}

// counts says how much a mistake counts in each setting, beside a library's bug. The settings
// repeat one mistake. A test that has just begun to fail mostly does so for one of several edits
// since it passed, and seldom for none of them.
var counts = map[mistakes.Setting]float64{mistakes.Only: 0.5, mistakes.Among: 1.5, mistakes.Off: 0.5, mistakes.Committed: 0.05}

// Mistakes returns an example for each collected mistake in each setting.
func Mistakes(store mistakes.Store, m mistakes.Manifest, evidence corpus.Evidence) (examples []fit.Example, err error) {
	for _, setting := range mistakes.Settings {
		cases, err := store.Cases(m, setting, evidence != corpus.Untraced)
		if err != nil {
			return nil, err
		}
		for _, c := range cases {
			suspects := c.Fault().Suspects
			examples = append(examples, fit.Example{
				Groups: []string{c.Mistake.Kind, c.Mistake.Program}, Weight: counts[setting],
				Suspects: suspects, Answer: slices.IndexFunc(suspects, c.Is),
			})
		}
	}
	return examples, nil
}
