// Package fact holds what was measured about a suspect, as data, and the one wording of each kind.
package fact

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// Fact is something measured about a suspect.
type Fact interface {
	// Words writes the fact for a reader, with its lines written by line.
	Words(line Line) string
}

// Line writes the number of a line of an element. A front end's own can follow edits.
type Line func(in *code.Element, number int) string

// Text writes a fact with its lines as they were measured.
func Text(f Fact) string {
	return f.Words(func(_ *code.Element, number int) string { return strconv.Itoa(number) })
}

// Edited says that the suspect was edited lately.
type Edited evidence.Edit

var baselines = [...]string{
	evidence.LastPass: "since this test last passed", evidence.LastCommit: "since the last commit", evidence.BranchStart: "on this branch",
}

// Words implements [Fact].
func (f Edited) Words(Line) string {
	if f.Removed {
		return "Removed here " + baselines[f.Since]
	}
	if f.Added {
		return "Added " + baselines[f.Since]
	}
	return "Changed " + baselines[f.Since]
}

// OnStack says that the suspect is on a failure's stack.
type OnStack struct {
	evidence.Frame
	Innermost bool
}

// Words implements [Fact].
func (f OnStack) Words(line Line) string {
	text := "On the failure's stack"
	if f.Innermost {
		text = "The innermost project method on the failure's stack"
	}
	if f.Line > 0 {
		text += ", at line " + line(f.Element, f.Line)
	}
	return text
}

// Wrote says that the suspect changed a field that Reader, where the failure showed, reads.
type Wrote struct {
	evidence.Frame
	Name   string
	Reader *code.Element
}

// Words implements [Fact].
func (f Wrote) Words(line Line) string {
	return fmt.Sprintf("Line %s changes %s, which %s reads", line(f.Element, f.Line), f.Name, f.Reader)
}

// Covered counts the tests that run the suspect or, if there are any, its Lines.
type Covered struct {
	Element *code.Element
	Lines   []int32
	spectrum.Counts
}

// Words implements [Fact].
func (f Covered) Words(line Line) string {
	tests := fmt.Sprintf("%d of %d failing and %d of %d passing tests", f.Failing, f.AllFailing, f.Passing, f.AllPassing)
	if f.AllPassing == 0 {
		tests = fmt.Sprintf("%d of %d failing tests; no passing test was traced", f.Failing, f.AllFailing)
	}
	nth := func(i int) string { return line(f.Element, int(f.Lines[i])) }
	switch len(f.Lines) {
	case 0:
		return "Run by " + tests
	case 1:
		return fmt.Sprintf("Line %s is run by %s", nth(0), tests)
	case 2:
		return fmt.Sprintf("Lines %s and %s are run by %s", nth(0), nth(1), tests)
	}
	return fmt.Sprintf("Line %s and %d others are run by %s", nth(0), len(f.Lines)-1, tests)
}

// Called gives the values of the last of Count calls of the suspect in a failed test.
type Called struct {
	Name string
	evidence.Call
	Count int64
}

// HasValues reports whether there is more to say than that it was called.
func (f Called) HasValues() bool { return f.Threw != "" || f.Returned != "" || len(f.Arguments) > 0 }

// Expression writes the call and how it ended, such as "add(1, 2) returned 3".
func (f Called) Expression() string {
	text := f.Name + "(" + strings.Join(f.Arguments, ", ") + ")"
	switch {
	case f.Threw != "":
		return text + " threw " + f.Threw
	case f.Returned != "":
		return text + " returned " + f.Returned
	}
	return text
}

// Words implements [Fact].
func (f Called) Words(Line) string {
	text := f.Expression()
	if f.Threw == "" && f.Returned == "" {
		text = "Called as " + text
	}
	if f.Count > 1 {
		text += fmt.Sprintf(", in the last of %d calls", f.Count)
	}
	return text
}

// Reached says how a failed test calls the suspect in source.
type Reached struct {
	code.Reach
	// Directly is set if the caller is the test.
	Directly bool
}

// Words implements [Fact].
func (f Reached) Words(line Line) string {
	if f.Directly {
		return "Called by the failed test, on line " + line(f.Caller, f.Line)
	}
	return "The failed test can reach it through " + f.Caller.String()
}

// Plain is a fact that holds no data.
type Plain string

// The plain facts.
const (
	WrongValueSource Plain = "The wrong value that the assertion saw came from here"
	InitOnly         Plain = "Ran only while a class or a shared context was being initialized"
	Loaded           Plain = "The failed test loaded its file"
	Cached           Plain = "Its file was loaded before the failed test, which may have used it from a cache"
	TestNamedAfter   Plain = "The failed test is named after it"
	ClassNamedAfter  Plain = "The test class is named after its class"
	Loose            Plain = "Nothing else ties it to this failure"
	FileNamed        Plain = "The failure's message names its file"
	SharesWords      Plain = "Its code shares rare words with the failed test"
	Unused           Plain = "Nothing in the project names this key, though its neighbours are named"
)

// Words implements [Fact].
func (f Plain) Words(Line) string { return string(f) }
