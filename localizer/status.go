package localizer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
)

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
	// Source is the text of the file as it was built. That in [Result.Sources] may be older.
	Source string `json:"-"`
}

// Headline says in a line, with no full stop, what is known of the tests.
func (r *Result) Headline() string {
	text := r.Tests.String()
	switch r.Status {
	case StatusBuildFailed:
		return "The build failed"
	case StatusCrashed:
		return "A test's JVM ended early, and " + text
	}
	if r.Fixed > 0 {
		text += fmt.Sprintf(" (%d fixed since the last report)", r.Fixed)
	}
	if r.Status == StatusPassing && r.Outdated {
		text += ", but not all have run since the last edit"
	}
	return text
}

// status returns the newest thing known, and whether the project has changed since.
func (s *Snapshot) status() (status Status, outdated bool) {
	failed := s.suite.Failed()
	isCurrent := func(t *gather.Test) bool { return !t.Outdated }
	switch {
	case s.buildErrors != nil:
		return StatusBuildFailed, false
	case len(failed) == 0:
		return StatusPassing, len(s.mayHaveCrashed) > 0 || slices.ContainsFunc(s.suite.Tests, func(t *gather.Test) bool { return t.Outdated && !t.Earlier })
	}
	if crashed := slices.DeleteFunc(slices.Clone(failed), func(t *gather.Test) bool { return !t.Failure.Crashed }); len(crashed) > 0 {
		return StatusCrashed, !slices.ContainsFunc(crashed, isCurrent)
	}
	return StatusFailing, !slices.ContainsFunc(failed, isCurrent)
}

// crashWarnings tells of the JVMs that died, or may have.
func (s *Snapshot) crashWarnings() (warnings []string) {
	for _, t := range s.suite.Failed() {
		if t.Failure.Crashed && len(warnings) == 0 {
			warnings = append(warnings, fmt.Sprintf("The JVM died in %s, so the tests after it did not run.", strings.Trim(t.Class+"."+t.Name, ".")))
		}
	}
	if n := len(s.mayHaveCrashed); n > 0 {
		names := s.mayHaveCrashed[0].Name
		if n > 1 {
			names += fmt.Sprintf(" and %d more", n-1)
		}
		warnings = append(warnings, fmt.Sprintf("The last run did not finish %s: its JVM may have died there. A re-run would tell.", names))
	}
	return warnings
}
