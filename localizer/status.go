package localizer

import "fmt"

// Status is the newest thing known of a project's tests.
type Status string

// The statuses.
const (
	StatusFailing Status = "failing"
	StatusPassing Status = "passing"
	// StatusBuildFailed means that no test could run. The result's tests and faults are those from before.
	StatusBuildFailed Status = "buildFailed"
	// StatusCrashed means that a JVM ended in the middle of its tests.
	StatusCrashed Status = "crashed"
)

// BuildError is a reason why a build failed. Path is empty, and Line and Column 0, where unknown.
// Column counts characters from 1.
type BuildError struct {
	Path    string `json:"path,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
}

// Headline says in a line, with no full stop, what is known of the tests.
func (r *Result) Headline() string {
	switch {
	case r.Status == StatusBuildFailed:
		return "The build failed, so no test ran"
	case r.Status == StatusCrashed:
		return fmt.Sprintf("A test's JVM ended early; %s", r.Tests)
	case r.Status == StatusPassing && r.Outdated:
		return fmt.Sprintf("%s when last run, before the latest edit", r.Tests)
	}
	return r.Tests.String()
}
