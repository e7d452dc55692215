package main

import (
	"fmt"
	"io"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/proving"
)

// printReviews prints a row for each setup, all on the same bugs. Costs are medians for a bug.
func printReviews(out io.Writer, setups []setup, rows [][]review) {
	if len(rows[0]) == 0 {
		return
	}
	fmt.Fprintf(out, "| Model (%d bugs) | Pipeline | Top 1, %% | Top 3 | Top 5 | Tokens | Requests | In sequence | Seconds | Usable answers |\n", len(rows[0]))
	fmt.Fprintln(out, "|---|---|---|---|---|---|---|---|---|---|")
	var notes string
	for i, s := range setups {
		var places, shortlisted []corpus.Place
		var tokens, requests, sequence []int
		var seconds []float64
		answers, rejected := 0, 0
		for _, r := range rows[i] {
			places, seconds = append(places, r.Place), append(seconds, r.Seconds)
			tokens = append(tokens, r.Usage.PromptTokens+r.Usage.CompletionTokens)
			requests, sequence = append(requests, r.Usage.Requests), append(sequence, r.Sequence)
			answers, rejected = answers+r.Answers, rejected+r.Rejected
			if r.Shortlisted {
				shortlisted = append(shortlisted, r.Place)
			}
		}
		name := s.model
		if s.scripted {
			name = "scripted: " + name
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %d | %d | %d | %.1f | %d of %d |\n", name, s.pipeline,
			percent(top(places, 1)), percent(top(places, 3)), percent(top(places, 5)),
			proving.Median(tokens), proving.Median(requests), proving.Median(sequence), proving.Median(seconds), answers-rejected, answers)
		if s.scripted && s.model == "oracle" {
			notes += fmt.Sprintf("\nUnder %s the oracle was shown the faulty method for %d of %d bugs, and it came first in %.0f%% of those.\n",
				s.pipeline, len(shortlisted), len(places), 100*top(shortlisted, 1).Mean)
		}
	}
	fmt.Fprint(out, notes)
}
