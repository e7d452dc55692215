// Package testrun describes the results of tests and where they came from, apart from how they
// were read.
package testrun

import (
	"cmp"
	"time"
)

// Run is one execution of a module's tests, as far as one source tells of it.
// It is not changed once it has been handed out.
type Run struct {
	// Module is the absolute path of the module's folder, or "" if it is not on this machine.
	Module string
	// ModuleName is the name of that folder. It can be known without it, as for output that was
	// downloaded from a CI job.
	ModuleName string
	Tool       Tool
	// Task is what ran the tests: [Surefire], [Failsafe] or a Gradle task. It may be "".
	Task string
	// Whole is set if the run is known to have been asked for all of the task's tests.
	Whole bool
	// BySurefire is set if Surefire or Failsafe wrote the report, wherever it lies now.
	BySurefire bool
	// Time is when the run ended.
	Time time.Time
	// Report is the absolute path of the file that holds the results.
	Report string
}

// Maven's tasks.
const (
	Surefire = "surefire"
	Failsafe = "failsafe"
)

// Integration reports whether the run is one of Failsafe's. A nil run is not.
func (r *Run) Integration() bool { return r != nil && r.Tool == Maven && r.Task == Failsafe }

// ModuleKey tells the run's module from others: by its path, or failing that by its name.
// It is "" where neither is known, as for a nil run.
func (r *Run) ModuleKey() string {
	if r == nil {
		return ""
	}
	return cmp.Or(r.Module, r.ModuleName)
}

// Tool is a build tool.
type Tool uint8

// The build tools.
const (
	UnknownTool Tool = iota
	Maven
	Gradle
)

func (t Tool) String() string {
	return [...]string{"an unknown tool", "Maven", "Gradle"}[t]
}

// Status is how a test ended.
type Status uint8

// The statuses. A flaky test failed, and then passed when it was retried.
const (
	Passed Status = iota
	Failed
	Flaky
	Skipped
)

func (s Status) String() string {
	return [...]string{"passed", "failed", "flaky", "skipped"}[s]
}

// Test is the result of one test. Class and Name are as the run spells them, and two tests can
// share both. Name is empty for a failure of the class as a whole.
type Test struct {
	Class, Name string
	// Suite is what the run calls the group that held the test, if not Class. For Surefire that is
	// the class that it ran: a suite, Cucumber's runner, or the heir of a nested class.
	Suite    string
	Status   Status
	Duration time.Duration
	Run      *Run
	// Failure is set for failed and flaky tests.
	Failure *Failure
	// Attempts are the results of one name that were taken for this test and its retries. Only the
	// source can tell whether they are different tests.
	Attempts []Test
	// Outlived marks a failure outside any test after which tests of its class ran.
	Outlived bool
}

// Failure is why a test failed. Long texts have lost their middle.
type Failure struct {
	// Type is the exception's class, and Message its message without the class.
	Type, Message string
	// Stack is the stack trace as text, from its first frame or cause on.
	Stack  string
	Output string
	// Feature is the URI of the Cucumber feature whose step failed, or "".
	Feature string
	// Chain holds the exception and then its causes, with "... n more" expanded. It is never empty.
	// Equal chains, and equal lists of frames, share their memory: do not write.
	Chain []Throwable
	// Crashed is set if the JVM ended while the test ran. There is then no exception.
	Crashed bool
}

// Throwable is an exception with its frames, innermost first.
type Throwable struct {
	Type, Message string
	Frames        []Frame
}

// Frame is a stack frame. Class is a binary name. File is empty and Line 0 where unknown.
type Frame struct {
	Class, Method, File string
	Line                int
}
