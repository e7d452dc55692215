package rank

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// departures returns the methods in which the failure's trace runs a line that the most similar
// passing trace, which runs the method too, does not.
func (v *view) departures(passing []*evidence.Trace) map[*code.Method]bool {
	if v.Trace == nil {
		return nil
	}
	var nearest *evidence.Trace
	var best float64
	for _, trace := range passing {
		shared := 0
		for _, run := range trace.Runs {
			if v.runs[run.Method] != nil {
				shared++
			}
		}
		if similarity := float64(shared) / float64(len(trace.Runs)+len(v.runs)-shared+1); similarity > best {
			nearest, best = trace, similarity
		}
	}
	if nearest == nil {
		return nil
	}
	departs := map[*code.Method]bool{}
	for _, theirs := range nearest.Runs {
		if ours := v.runs[theirs.Method]; ours != nil && !theirs.Method.Class.Test {
			if slices.ContainsFunc(ours.Lines, func(line int32) bool { return !slices.Contains(theirs.Lines, line) }) {
				departs[theirs.Method] = true
			}
		}
	}
	return departs
}
