package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// expect prints where a result ranks a method. It fails unless the result is traced and the method
// is in the top however ties fall.
func expect(out io.Writer, in io.Reader, file, method string, top int) error {
	var result localizer.Result
	if err := json.NewDecoder(in).Decode(&result); err != nil {
		return fmt.Errorf("no result to read: %w", err)
	}
	if !slices.Contains(result.Evidence, "trace") {
		return fmt.Errorf("the tests were not traced: %q", result.Warnings)
	}
	place := corpus.Bug{File: file, Method: method, EndLine: math.MaxInt}.PlaceIn(&result, byScore)
	if place.Tied == 0 {
		return fmt.Errorf("%s is not among the suspects", method)
	}
	rank := place.Ahead + place.Tied
	fmt.Fprintf(out, "Traced: %s is #%d of %d suspects\n", method, rank, len(result.Faults[0].Suspects))
	if rank > top {
		return fmt.Errorf("%s is not in the top %d", method, top)
	}
	return nil
}

func byScore(s localizer.Suspect) float64 { return s.Score }
