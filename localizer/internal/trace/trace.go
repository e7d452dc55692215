// Package trace holds the tracer, a Java agent that records what each test runs, and reads its records.
package trace

import (
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Method is a method of a class file. Within a Set, equal methods are one pointer.
type Method struct {
	// Class is the binary name, with dots.
	Class, Name, Descriptor, SourceFile string
	// Origin is the class folder or jar that it was loaded from, or "".
	Origin string
	// Folder is the one inside a jar that held it, such as "META-INF/versions/11", or "".
	Folder string
}

// Run is what one test ran of one method.
type Run struct {
	Method *Method
	// Lines are sorted, and empty for a class compiled without them. Runs share them: do not write.
	Lines []int32
	// InitOnly is set if the method ran only under a static initializer, or while a shared context started.
	InitOnly bool
	// Detail is nil unless the test failed or never ended under Config.Detail. Even then it is nil
	// for an initializer that an earlier test triggered, for pool threads of parallel tests, and
	// for failures past the quota.
	Detail *Detail
}

// Detail is how a failed test, with its set-up, used a method.
type Detail struct {
	// First and Last order the method's first and last calls among all the calls of the test.
	Count, First, Last int64
	// Callers are the nearest traced methods up the stack.
	Callers []*Method
	// Stack holds the traced callers of the last of Calls, or for a hot method of the last call before
	// it got hot. It may stop short of the outermost. It is nil if there were none, or they are not known.
	Stack *Frame
	// Calls are the last few to end, oldest first. Very hot methods have none.
	Calls []evidence.Call
}

// Frame is a method in the middle of a call. Stacks share their outer frames.
type Frame struct {
	Method *Method
	// Line is that of the call, or 0 if it is not known.
	Line int32
	// Caller is nil for the outermost frame that is known.
	Caller *Frame
}

// Outcome is how a test ended.
type Outcome uint8

// The outcomes. The first three have these numbers in trace files.
const (
	Passed Outcome = iota
	Failed
	// Skipped tests began and were aborted, as by an assumption.
	Skipped
	// Unfinished tests were running when their JVM exited or was killed.
	Unfinished
)

func (o Outcome) String() string {
	return [...]string{"passed", "failed", "skipped", "unfinished"}[o]
}

// Trace is what one execution of a test ran, its set-up included.
type Trace struct {
	// Class is the binary name of the class that was run, which may have inherited Method.
	Class, Method, Display string
	Outcome                Outcome
	// SetUp marks the trace of no test but of set-up that failed or never ended, such as a class's.
	SetUp bool
	// Runs are sorted by class, name and descriptor. Traces that ran the same lines and have no
	// Detail share one slice: do not write.
	Runs []Run
	// Loaded is what it loaded, and LoadedSoFar what its JVM had by its end, and so may have cached.
	// Only traces with Detail have them.
	Loaded, LoadedSoFar []Load
	// Exit is the stack of the call that ended the JVM of an Unfinished test, innermost first, from
	// System.exit or Runtime.exit on. It is nil if the JVM ended in another way, or if the call is
	// known to be that of a parallel test. A line that is not known is 0.
	Exit []testrun.Frame
	// Launch is set under Config.Launch, and Values for a failed test under Config.Watch.
	Launch *Launch
	Values []Line
	// Branches are those that it ran of Config.Branches. Steps counts its turns of loops meanwhile.
	Branches []Branch
	Steps    int64

	Duration time.Duration
	// Thrown is set for a failure under Config.Results.
	Thrown *Thrown
	// JVM is one pointer for all the traces of a file.
	JVM *JVM

	scope *scope
}

// Set is all that the JVMs of one run recorded.
type Set struct {
	// Traces are in the order in which they began, JVM by JVM.
	Traces []*Trace
	// Disabled is set under Config.Results.
	Disabled []Disabled
	// All is everything that ran, also outside tests, as in class-level tear-down. The benchmark
	// of overhead holds it against JaCoCo.
	All []Run
	// Untraced holds the sorted binary names of the project's classes that were loaded, and ran
	// without some or all of their probes. No trace tells whether a test ran them.
	Untraced []string
	Warnings []string
}
