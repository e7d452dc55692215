// Package rank turns evidence into faults with ranked suspects. It does no I/O.
//
// A run may have thousands of failures that each lead to hundreds of elements. So nothing is kept
// for a pair of the two: each pass over the failures looks at one at a time, through a [view] that
// it uses again for the next. Facts are worked out only for the suspects that someone asks about.
package rank

import (
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/fact"
)

// Fault is a set of failures with one cause. It is immutable.
type Fault struct {
	Failures []*evidence.Failure
	// Suspects holds every candidate, most suspicious first.
	Suspects []Suspect
	// Unexplained estimates the chance that the cause is none of them. It is 0 if a formula ranked.
	Unexplained float64
	// Explain returns an account of each element, which is empty for one that is no suspect. Ask
	// about many at once: a call costs a pass over the failures, unless all were asked about before.
	// It is safe for concurrent use, and its error is ctx's.
	Explain func(ctx context.Context, elements []*code.Element) ([]Account, error)
}

// Suspect is a candidate with its place in a ranking.
type Suspect struct {
	evidence.Candidate
	// Score orders the suspects. Confidence estimates the chance that this one is at fault.
	Score, Confidence float64
	// Loose is set if nothing but its edit makes it a candidate.
	Loose bool
}

// Account is what was measured of a suspect. Its parts are shared, and must not be changed.
type Account struct {
	Signals map[string]float64
	// Facts has the most telling first.
	Facts []fact.Fact
	// Lines are the suspect's most suspicious lines, sorted.
	Lines []int
	// Path leads from the test to the suspect's caller. It may be empty.
	Path []evidence.Frame
	// PathInSource is set if Path is only a way that the source allows, and not a stack that happened.
	PathInSource bool
}

// Elements returns the elements of the suspects.
func Elements(suspects []Suspect) []*code.Element {
	elements := make([]*code.Element, len(suspects))
	for i, s := range suspects {
		elements[i] = s.Element
	}
	return elements
}
