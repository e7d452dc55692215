package localizer

// Account is what is known of one suspect, method or test. Likely secrets in it are masked.
type Account struct {
	Version int    `json:"version"`
	Label   string `json:"label"`
	// Path and Line are empty for a test with no source.
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
	// Standing is nil unless it is a suspect.
	Standing *Standing `json:"suspect,omitempty"`
	// Test is the one whose run the code and the calls tell of, if any.
	Test *TestRun `json:"test,omitempty"`
	// Code holds its lines, or of many those nearest to what the test ran.
	Code []CodeLine `json:"code,omitempty"`
	// RanBy is nil for a test, and for what has no code that runs.
	RanBy *Witnesses `json:"ranBy,omitempty"`
	// Own tells how Test used it, and Callers from where.
	Own     *Use   `json:"calls,omitempty"`
	Callers []Step `json:"callers,omitempty"`
	// Callees are the methods that it called in that run, in the order of their first calls, each
	// with its last call from anywhere. Of a passing test, they are all that it ran.
	Callees     []Use `json:"callees,omitempty"`
	MoreCallees int   `json:"moreCallees,omitempty"`
}

// Standing is a suspect's place in a fault. Both count from 1.
type Standing struct {
	Fault      int      `json:"fault"`
	Rank       int      `json:"rank"`
	Confidence float64  `json:"confidence"`
	Facts      []string `json:"facts"`
	Edit       string   `json:"edit,omitempty"`
	Proof      *Proof   `json:"proof,omitempty"`
	// CallPath and CallPathInSource are as in [Suspect].
	CallPath         []Step `json:"callPath,omitempty"`
	CallPathInSource bool   `json:"callPathInSource,omitempty"`
}

// TestRun is how a test ended.
type TestRun struct {
	Class string `json:"class"`
	Name  string `json:"name"`
	// Status is "passed", "failed", "flaky" or "skipped".
	Status string `json:"status"`
	Traced bool   `json:"traced"`
	// The rest is given where the account is of the test itself. Thrown holds the exception and then
	// its causes, Stack their frames in the project, innermost first, and Output the end of what it printed.
	Thrown []RootCause `json:"thrown,omitempty"`
	Stack  []Step      `json:"stack,omitempty"`
	Output string      `json:"output,omitempty"`
}

// CodeLine is a line of source. Values are as in [LineValues].
type CodeLine struct {
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Ran    bool   `json:"ran,omitempty"`
	Values string `json:"values,omitempty"`
}

// Witnesses counts the tests that ran an element, and names the first few. Untraced counts the tests
// of which that is not known.
type Witnesses struct {
	Failed      int      `json:"failed"`
	Passed      int      `json:"passed"`
	Untraced    int      `json:"untraced"`
	FailedTests []string `json:"failedTests,omitempty"`
	PassedTests []string `json:"passedTests,omitempty"`
}

// Use is how a test used a method. Count is 0 if unknown, and Last holds the last calls, oldest first.
type Use struct {
	Step
	Count int64  `json:"count,omitempty"`
	Last  []Call `json:"last,omitempty"`
}

// Call is one call with its values. Returned is empty if the method is void, threw or never ended.
type Call struct {
	Arguments []string `json:"arguments"`
	Returned  string   `json:"returned,omitempty"`
	Threw     string   `json:"threw,omitempty"`
}
