// Package evidence holds what is known about a test run, tied to the project's elements.
// It is the input of the ranking and of the agents, and is not changed once it is made.
package evidence

import "github.com/agentfl/agentfl-lsp/localizer/internal/code"

// Evidence is everything measured about one set of failures.
type Evidence struct {
	// Failures are sorted by class and name.
	Failures []*Failure
	// Passing holds the traces of tests that passed.
	Passing []*Trace
	// Edits holds the candidates that were edited lately.
	Edits map[*code.Element]Edit
	// Bodies describes each failed test and each candidate.
	Bodies map[*code.Element]code.Body
	// Experimented is set if a failure has been through experiments.
	Experimented bool
	// Gaps tell a reader of evidence that was lost or could not be used.
	Gaps []string
}

// Failure is a failed test.
type Failure struct {
	// Class and Name are as the test's run spells them.
	Class, Name string
	// Type and Message are those of the exception.
	Type, Message string
	// Stack is the stack trace as text, and Output what the test printed.
	Stack, Output string
	// NotReproduced is set when the test passed on a re-run, although nothing had changed.
	NotReproduced bool
	// Crashed is set if the test never ended, and so has no exception.
	Crashed bool
	*Footprint
}

// Footprint is where a failure went in the code. Failures that went the same way share one, as the
// rows of a parameterized test do, so that work on it is done once for them all.
type Footprint struct {
	// Test is the test's method in source, or nil if it was not found.
	Test *code.Element
	// Frames holds the project's frames, innermost first, for the exception and then each cause.
	Frames [][]Frame
	// Reached holds what the test calls in source, nearest first.
	Reached []code.Reach
	// Trace is what the test ran when it failed, or nil.
	Trace *Trace
	// Cures are the experiments that made the test pass.
	Cures []Cure
}

// Assertion returns the frame of test code where the failure surfaced: the test's own if it is on
// the stack, else the innermost.
func (f *Footprint) Assertion() (Frame, bool) {
	var innermost Frame
	for _, frames := range f.Frames {
		for _, frame := range frames {
			if frame.Element == f.Test {
				return frame, true
			}
			if innermost.Element == nil && frame.Element.Test {
				innermost = frame
			}
		}
	}
	return innermost, innermost.Element != nil
}

// Frame is a stack frame in the project's source.
type Frame struct {
	Element *code.Element
	// Line is 0 if the frame had none.
	Line int
}

// Cure is a condition whose inversion made a failed test pass.
type Cure struct {
	Frame
	// Only is "first" or "last" if the condition was inverted only that one time.
	Only string
}

// Edit says how an element differs from an earlier state of the source.
type Edit struct {
	// Added is set if the element did not exist then.
	Added bool
	Since Baseline
}

// Baseline is an earlier state of the source.
type Baseline uint8

// The baselines, from the one that tells the most.
const (
	LastPass Baseline = iota
	LastCommit
	BranchStart
)
