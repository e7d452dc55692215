package build

import (
	"cmp"
	"slices"
	"time"
)

// Outcome is what a run of tests tells beside its reports. It is valid even with an error.
type Outcome struct {
	// Failure is set if the project's own state kept tests from running. RunAll and RerunReports
	// also return it as their error.
	Failure *Failure
	// Crash is set if a test JVM ended early.
	Crash *Crash
	// Waited is the time spent on getting the copy: on another run's turn, and on updating it.
	Waited time.Duration
	// Notes are sentences on how the run differed from the user's own. They are worth showing when a
	// test ends differently.
	Notes []string
}

// Failure is a build that failed before its tests could run, for a reason in the project: code that
// does not compile, or a broken build file. A missing JDK, tool or repository is no Failure.
type Failure struct {
	// Errors are the compiler's first errors, if that is what failed.
	Errors []CompileError
	// Cause is the reason in one line.
	Cause string

	text string
}

func (f *Failure) Error() string { return cmp.Or(f.text, f.Cause) }

// CompileError is one error of a compiler. Line and Column start at 1, and are 0 where unknown.
type CompileError struct {
	// Path is absolute, and in the user's project.
	Path         string
	Line, Column int
	Message      string
}

// Crash is a test JVM that ended before its tests did.
type Crash struct {
	// Classes are the binary names of the classes that were running, where the tool tells.
	Classes []string
	// Text is the tool's account in one line.
	Text string
}

// add joins the outcome of another build of the same run.
func (o *Outcome) add(other Outcome) {
	o.Failure = cmp.Or(o.Failure, other.Failure)
	o.Waited += other.Waited
	o.Notes = appendNew(o.Notes, other.Notes...)
	if o.Crash == nil {
		o.Crash = other.Crash
	} else if other.Crash != nil {
		o.Crash.Classes = appendNew(o.Crash.Classes, other.Crash.Classes...)
	}
}

func appendNew(list []string, more ...string) []string {
	for _, s := range more {
		if !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}
