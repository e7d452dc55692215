package evidence

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Trace is what a test ran, in test code and production code. Tests that ran the same lines may
// share one.
type Trace struct {
	// Runs has one entry for each element. Traces share equal runs.
	Runs []*Run
	// Loaded holds the sorted paths of the resources and classes that the test loaded, and Cached of
	// those that only earlier work in its JVM did. Both are empty if that is not known.
	Loaded, Cached []string
}

// Loading says how a file came to a test.
type Loading uint8

// The ways.
const (
	LoadUnknown Loading = iota
	NeverLoaded
	LoadedEarlier
	LoadedByTest
	Loadings
)

// Loading tells whether the test loaded a file. t may be nil.
func (t *Trace) Loading(path string) Loading {
	if t == nil || len(t.Loaded)+len(t.Cached) == 0 {
		return LoadUnknown
	}
	if _, ok := slices.BinarySearch(t.Loaded, path); ok {
		return LoadedByTest
	}
	if _, ok := slices.BinarySearch(t.Cached, path); ok {
		return LoadedEarlier
	}
	return NeverLoaded
}

// Detailed reports whether the trace tells of calls, and not only of lines.
func (t *Trace) Detailed() bool {
	return t != nil && slices.ContainsFunc(t.Runs, func(r *Run) bool { return r.Detail != nil })
}

// Run is what one test ran of one element, its lambdas included.
type Run struct {
	Element *code.Element
	// Lines are sorted.
	Lines []int32
	// InitOnly is set if the element ran only in start-up that tests share, such as a static initializer.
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
	// Stack holds the callers of one call that happened, innermost first. It is nil if unknown.
	Stack []Frame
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
