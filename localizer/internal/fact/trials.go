package fact

import (
	"fmt"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// Undone says that undoing the suspect's edit made the Failed tests pass, or as many as were tried.
type Undone struct {
	*evidence.Proof
	Failed int
}

// Words implements [Fact].
func (f Undone) Words(Line) string {
	edits, tests := "this edit", failedTests(f.Failed)
	if others := len(f.Places) - 1; others == 1 {
		edits += " and 1 other"
	} else if others > 1 {
		edits += fmt.Sprintf(" and %d others", others)
	} else if len(f.Change.Paths()) > 1 {
		edits += " and what goes with it"
	}
	if f.Cured < f.Failed {
		tests = fmt.Sprintf("%d of the %d failed tests, all that were tried,", f.Cured, f.Failed)
	}
	return fmt.Sprintf("Undoing %s makes %s pass", edits, tests)
}

func failedTests(n int) string {
	if n == 1 {
		return "the failed test"
	}
	return fmt.Sprintf("the %d failed tests", n)
}

// Patched says that a change to the suspect passed the build.
type Patched struct{ *evidence.Proof }

// Words implements [Fact].
func (f Patched) Words(Line) string {
	text := "A patch here makes " + failedTests(f.Cured) + " pass"
	if f.Kept > 0 {
		text += fmt.Sprintf(", and breaks none of %d more", f.Kept)
	}
	return text
}

// Cured says that a small change of the suspect made a test pass, and what it did to others.
type Cured struct {
	evidence.Cure
	// OneOfSeveral is set if the fault has other failed tests.
	OneOfSeveral bool
}

// Words implements [Fact].
func (f Cured) Words(line Line) string {
	at, test := line(f.Element, f.Line), "the test"
	if f.OneOfSeveral {
		test = "a failed test"
	}
	change := "Inverting the condition on line " + at
	switch {
	case f.Only != "":
		change += ", the " + f.Only + " time only,"
	case f.Edited && f.Text == "":
		change = "Removing line " + at
	case f.Edited:
		change = fmt.Sprintf("Changing line %s to %q", at, f.Text)
	}
	text := change + " makes " + test + " pass"
	switch {
	case f.Broken > 0:
		return fmt.Sprintf("%s, but breaks %d of %d passing tests that were tried", text, f.Broken, f.Broken+f.Kept)
	case f.Uncured > 0:
		return text + ", but not all of them"
	case f.Kept > 0:
		return fmt.Sprintf("%s, and breaks none of %d passing tests that were tried", text, f.Kept)
	}
	return text
}

// NearFix says that a small change to a line cures the fault, at a price.
type NearFix evidence.Frame

// Words implements [Fact].
func (f NearFix) Words(line Line) string {
	return fmt.Sprintf("A small change to line %s cures the failure, but breaks other tests", line(f.Element, f.Line))
}

// Spoils says that a line writes shared state in the test after which the failed one fails.
type Spoils struct {
	evidence.Frame
	Test string
}

// Words implements [Fact].
func (f Spoils) Words(line Line) string {
	return fmt.Sprintf("Line %s writes shared state in %s, after which the failed test fails", line(f.Element, f.Line), f.Test)
}

// The plain facts of trials.
const (
	Bypassed  Plain = "It is new, and the edit that brings the failure calls it"
	RanBefore Plain = "The failed test passes alone, and fails after this one"
)
