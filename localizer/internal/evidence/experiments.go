package evidence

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
