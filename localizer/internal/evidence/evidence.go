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
	// Edits holds what was edited lately, all of which is a candidate. LostEdits holds the paths of
	// files whose edits are no elements.
	Edits     Edits
	LostEdits []string
	// Ties holds what links a failure to elements by other means than running. Of thousands of
	// failures, only some are looked at.
	Ties map[*Footprint][]Tie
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
	// Chain holds the exception and then its causes. The last is the root cause.
	Chain []Thrown
	// Cause is the same for failures with one root cause or one throw site. It is "" for an assertion.
	Cause string
	// Outside is set if a library threw the root cause, with no production code on its stack.
	Outside bool
	// BeforeTest is set if a framework failed with no test code on the stack, so that the test tells nothing.
	BeforeTest bool
	// Unindexed is set if the stack goes through source of the project that is not indexed.
	Unindexed bool
	// Echo is set if the failure only says that another one came before. It has that one's causes.
	Echo bool
	Shown
	*Footprint
}

// Thrown is an exception.
type Thrown struct {
	Type, Message string
	// Classes are those of its innermost frames.
	Classes []string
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
