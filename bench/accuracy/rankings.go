package main

import (
	"math"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/training"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// ranking is a row of the table: a score over the suspects of one of the kept results.
type ranking struct {
	name     string
	evidence corpus.Evidence
	// score is nil for ours, which takes weights fitted on the other libraries.
	score corpus.Scorer
}

var rankings = []ranking{
	{"Top frame of the stack", corpus.Traced, topFrame},
	{"Tarantula by method", corpus.Traced, ran(bySignal("tarantula"))},
	{"Ochiai by method", corpus.Traced, ran(bySignal("ochiai"))},
	{"Ochiai by line", corpus.Traced, ran(bySignal("lineSpectrum"))},
	{"Five signals", corpus.Traced, ran(training.FiveSignals.Score)},
	{"Ours, no trace", corpus.Untraced, nil},
	{"Ours, traced", corpus.Traced, nil},
}

// ran leaves out what no failure ran, of which coverage says nothing.
func ran(score corpus.Scorer) corpus.Scorer {
	return func(s localizer.Suspect) float64 {
		if s.Signals["unseen"] > 0 {
			return math.Inf(-1)
		}
		return score(s)
	}
}

func bySignal(name string) corpus.Scorer {
	return func(s localizer.Suspect) float64 { return s.Signals[name] }
}

// topFrame keeps only what tops a stack. The signal is 1 for the top frame and at most 1/2 for the
// rest, averaged over the failed tests.
func topFrame(s localizer.Suspect) float64 {
	if stack := s.Signals["stack"]; stack > 0.5 {
		return stack
	}
	return math.Inf(-1)
}
