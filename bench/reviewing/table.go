package reviewing

import (
	"fmt"
	"io"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/proving"
)

// printReviews prints a row for each setup, all on the same cases. Costs are medians for a case.
func printReviews(out io.Writer, setups []setup, rows [][]review) {
	if len(rows[0]) == 0 {
		return
	}
	fmt.Fprintf(out, "| Model (%d cases) | Pipeline | Top 1, %% | Top 3 | Top 5 | Tokens | Requests | In sequence | Seconds | Usable answers | Incomplete | Bug judged | Its prompts with all faulty lines |\n", len(rows[0]))
	fmt.Fprintln(out, "|---|---|---|---|---|---|---|---|---|---|---|---|---|")
	for i, s := range setups {
		var places []corpus.Place
		var tokens, requests, sequence []int
		var seconds []float64
		var sum dialogue
		var incomplete, judged int
		for _, r := range rows[i] {
			places, seconds = append(places, r.Place), append(seconds, r.Seconds)
			tokens = append(tokens, r.Usage.PromptTokens+r.Usage.CompletionTokens)
			requests, sequence = append(requests, r.Usage.Requests), append(sequence, r.Sequence)
			sum.Answers, sum.Rejected, sum.Judged, sum.Whole = sum.Answers+r.Answers, sum.Rejected+r.Rejected, sum.Judged+r.Judged, sum.Whole+r.Whole
			if judged += min(r.Judged, 1); r.Incomplete {
				incomplete++
			}
		}
		name := s.model
		if s.scripted {
			name = "scripted: " + name
		}
		top := func(k int) string {
			e := corpus.Mean(places, func(p corpus.Place) float64 { return p.Top(k) })
			return fmt.Sprintf("%.0f (%.0f–%.0f)", 100*e.Mean, 100*e.Low, 100*e.High)
		}
		fmt.Fprintf(out, "| %s | %s | %s | %s | %s | %d | %d | %d | %.1f | %d of %d | %d | %d | %d of %d |\n", name, s.pipeline, top(1), top(3), top(5),
			proving.Median(tokens), proving.Median(requests), proving.Median(sequence), proving.Median(seconds),
			sum.Answers-sum.Rejected, sum.Answers, incomplete, judged, sum.Whole, sum.Judged)
	}
}
