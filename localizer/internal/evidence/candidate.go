package evidence

import (
	"iter"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Candidate is an element that may be at fault, and why it is considered.
type Candidate struct {
	Element *code.Element
	Why     Reasons
}

// Reasons is a set of the ways in which an element is tied to a failure.
type Reasons uint8

// The reasons.
const (
	// OnStack is for an element on the stack of the exception or of a cause.
	OnStack Reasons = 1 << iota
	// Ran is for one that the test's trace holds.
	Ran
	// Called is for one that the test can call, going by the source.
	Called
	// Edited is for one that is in [Evidence.Edits].
	Edited
	// Referred is for one that the test's code, or what that ran, refers to.
	Referred
	// Named is for one that shares words with the failure's messages or its test.
	Named
	// Read is for a place in a file that the test read, or that its code or its messages name.
	Read
)

// Has reports whether r holds any of the others.
func (r Reasons) Has(others Reasons) bool { return r&others != 0 }

// Candidates yields each element that the failure leads to, once for each time that it does: the
// stacks first, and then the trace. With no trace, the calls in source stand in for it.
func (f *Footprint) Candidates() iter.Seq[Candidate] {
	return func(yield func(Candidate) bool) {
		for _, frames := range f.Frames {
			for _, frame := range frames {
				if !yield(Candidate{frame.Element, OnStack}) {
					return
				}
			}
		}
		if f.Trace == nil {
			for _, reach := range f.Reached {
				if !yield(Candidate{reach.Element, Called}) {
					return
				}
			}
			return
		}
		for _, run := range f.Trace.Runs {
			if !yield(Candidate{run.Element, Ran}) {
				return
			}
		}
	}
}
