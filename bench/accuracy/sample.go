package main

import (
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/fit"
	"github.com/agentfl/agentfl-lsp/bench/training"
)

var errNotCollected = errors.New("no bug has been collected: run `go run ./bench/accuracy collect` first")

// set is a part of the corpus that is scored by itself.
type set struct {
	name string
	has  func(corpus.Bug) bool
}

var (
	realBugs  = set{"Real bugs", func(b corpus.Bug) bool { return b.Slip == nil }}
	largeBugs = set{"Large real bugs", func(b corpus.Bug) bool { return b.Slip == nil && b.Large() }}
	slipBugs  = set{"Slips", func(b corpus.Bug) bool { return b.Slip != nil }}
	sets      = []set{realBugs, largeBugs, slipBugs}
)

// sample holds the collected bugs, for one kind of evidence.
type sample struct {
	cases []scored
	// all has the examples of the applications too.
	all   []fit.Example
	prior fit.Weights
}

// scored is a bug with the first fault of its result.
type scored struct {
	corpus.Bug
	fit.Example
	failures, faults int
	experimented     bool
}

func (c scored) place(score corpus.Scorer) corpus.Place { return c.PlaceOf(c.Suspects, score) }

// in returns the places in the sample of a set's cases.
func (s *sample) in(part set) (places []int) {
	for i, c := range s.cases {
		if part.has(c.Bug) {
			places = append(places, i)
		}
	}
	return places
}

// loadSamples leaves out the bugs that are not collected. The samples' cases line up.
func loadSamples(store corpus.Store, bugs []corpus.Bug) (map[corpus.Evidence]*sample, error) {
	priors, err1 := training.Priors()
	manifest, err2 := mistakes.Read(mistakes.ManifestPath)
	if err := errors.Join(err1, err2); err != nil {
		return nil, err
	}
	bugs = slices.DeleteFunc(slices.Clone(bugs), func(b corpus.Bug) bool {
		_, err := os.Stat(store.ResultPath(b, corpus.Traced))
		return errors.Is(err, fs.ErrNotExist)
	})
	if len(bugs) == 0 {
		return nil, errNotCollected
	}
	samples := map[corpus.Evidence]*sample{}
	for evidence, prior := range priors {
		all, err := training.Mistakes(mistakes.Beside(store), manifest, evidence)
		if err != nil {
			return nil, err
		}
		s := &sample{all: all, prior: prior}
		for _, b := range bugs {
			r, err := training.Result(store, b, evidence)
			if err != nil {
				return nil, err
			}
			_, untried := os.Stat(store.ResultPath(b, corpus.Experimented))
			c := scored{b, training.Bug(b, r), r.Tests.Failed, len(r.Faults), untried == nil}
			s.cases, s.all = append(s.cases, c), append(s.all, c.Example)
		}
		samples[evidence] = s
	}
	return samples, nil
}
