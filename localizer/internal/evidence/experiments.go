package evidence

import "github.com/agentfl/agentfl-lsp/localizer/internal/code"

// Cure is a small change that made a failed test pass: an inverted condition, or an edit of a line.
type Cure struct {
	Frame
	// Only is "first" or "last" if the condition was inverted only that one time.
	Only string
	Grade
}

// Grade is what a cure did to other tests. An inversion of one time is tried on none.
type Grade struct {
	// Edited is set if it is no inversion. Text is then the new line, which may be empty.
	Edited bool
	Text   string
	// Uncured counts the other failed tests of the fault that still failed. Kept and Broken count
	// the passing tests that run the line.
	Uncured, Kept, Broken int
}

// Clean reports whether the cure held for each test that it was tried on.
func (c Cure) Clean() bool { return c.Only == "" && c.Uncured+c.Broken == 0 }

// Sway is how the small changes of an element that cured nothing altered a failure.
type Sway struct {
	Element *code.Element
	Tally
}

// Tally counts changes by how the test then failed: just as before, at the same line of the test but
// otherwise, at an earlier line, or at a later one.
type Tally struct{ Same, Otherwise, Earlier, Later int }
