// Package evidence holds what is known about a test run, tied to the project's methods.
// It is the input of the ranking and of the agents.
package evidence

import "github.com/agentfl/agentfl-lsp/localizer/internal/code"

// Evidence is everything measured about one set of failures.
type Evidence struct {
	// Failures are sorted by class and name.
	Failures []*Failure
	// Passing holds the traces of tests that passed.
	Passing []*Trace
	// Changed holds, for each recently edited method, the fact that says so.
	Changed map[*code.Element]string
	// Bodies describes each failed test, and each method that a failure leads to.
	Bodies map[*code.Element]code.Body
	// Experimented is set if a failure has been through experiments.
	Experimented bool
}

// Failure is a failed test.
type Failure struct {
	// Class and Name are as in the report.
	Class, Name string
	// Type and Message are those of the exception.
	Type, Message string
	// Stack is the stack trace as text, and Output what the test printed.
	Stack, Output string
	// Test is the test's method in source, or nil if it was not found.
	Test *code.Element
	// Frames holds the project's frames, innermost first, for the exception and then each cause.
	Frames [][]Frame
	// Reached holds the methods that the test calls in source, nearest first.
	Reached []Reach
	// Trace is what the test ran when it failed, or nil.
	Trace *Trace
	// NotReproduced is set when the test passed on the re-run.
	NotReproduced bool
	// Cures are the experiments that made the test pass.
	Cures []Cure
}

// Cure is a condition whose inversion made a failed test pass.
type Cure struct {
	Frame
	// Only is "first" or "last" if the condition was inverted only that one time.
	Only string
}

// Frame is a stack frame in the project's source.
type Frame struct {
	Element *code.Element
	// Line is 0 if the frame had none.
	Line int
}

// Reach is a method that a test can call, going by the source.
type Reach struct {
	Element *code.Element
	// Depth is 1 for a call made by the test itself.
	Depth int
	// Caller makes the call, on Line.
	Caller *code.Element
	Line   int
}

// Trace is what one test ran, in test code and production code.
type Trace struct {
	// Class and Name name the test.
	Class, Name string
	// Runs has one entry for each method. Traces share equal runs.
	Runs []*Run
}

// Run is what one test ran of one method, its lambdas included.
type Run struct {
	Element *code.Element
	// Lines are sorted.
	Lines []int32
	// InitOnly is set if the method ran only under a static initializer.
	InitOnly bool
	// Number makes counting fast where few runs have the same one. It has no other meaning.
	Number uint32
	// Detail is nil unless the test failed and was traced in detail.
	Detail *Detail
}

// Detail is how a failed test used a method.
type Detail struct {
	Count int64
	// First and Last order the method's first and last calls among all the calls of the test.
	First, Last int64
	// Callers are the project's methods that called it.
	Callers []*code.Element
	// Calls are the last few calls, oldest first.
	Calls []Call
}

// Call is one call with its values, written as a reader would: 1050, "abc", null, Coupon, List(size 3).
type Call struct {
	Arguments []string
	// Returned is empty if the method is void, threw or never ended. Threw is the exception's type.
	Returned, Threw string
	// End orders the call's end on the scale of First and Last.
	End int64
}

// Assertion returns the frame of test code where the failure surfaced: the test's own if it is on
// the stack, else the innermost.
func (f *Failure) Assertion() (Frame, bool) {
	var innermost Frame
	for _, frames := range f.Frames {
		for _, frame := range frames {
			if frame.Element == f.Test {
				return frame, true
			}
			if innermost.Element == nil && frame.Element.Class.Test {
				innermost = frame
			}
		}
	}
	return innermost, innermost.Element != nil
}

// Methods returns the methods that the failure leads to, each once: those on its stacks, and those
// that it ran or, with no trace, those that it can call.
func (f *Failure) Methods() []*code.Element {
	var methods []*code.Element
	seen := map[*code.Element]bool{}
	add := func(m *code.Element) {
		if !seen[m] {
			seen[m] = true
			methods = append(methods, m)
		}
	}
	for _, frames := range f.Frames {
		for _, frame := range frames {
			add(frame.Element)
		}
	}
	if f.Trace == nil {
		for _, reach := range f.Reached {
			add(reach.Element)
		}
		return methods
	}
	for _, run := range f.Trace.Runs {
		add(run.Element)
	}
	return methods
}
