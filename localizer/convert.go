package localizer

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/agents"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/fact"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

func (c *TestCounts) add(status testrun.Status) {
	c.Total++
	switch status {
	case testrun.Failed:
		c.Failed++
	case testrun.Flaky:
		c.Flaky++
	case testrun.Skipped:
		c.Skipped++
	}
}

func convertBuildErrors(errors []store.BuildError, index code.Index) []BuildError {
	out := make([]BuildError, len(errors))
	for i, e := range errors {
		out[i] = BuildError{e.Path, e.Line, e.Column, e.Message, index.Text(e.Path)}
	}
	return out
}

// convertFault leaves the suspects to be added.
func convertFault(f rank.Fault, review agents.Review) Fault {
	out := Fault{RootCause: rootCause(f.Failures), Behavior: review.Behavior, Causes: slices.Clone(review.Causes), Suspects: []Suspect{}, FailedTests: make([]FailedTest, len(f.Failures))}
	if review.SuspiciousClass != nil {
		out.SuspiciousClass = &SuspiciousClass{review.SuspiciousClass.Name, review.ClassReason}
	}
	out.Untraced = !slices.ContainsFunc(f.Failures, func(f *evidence.Failure) bool { return f.Trace != nil })
	for i, failure := range f.Failures {
		out.FailedTests[i] = convertFailure(failure)
	}
	return out
}

func convertFailure(f *evidence.Failure) FailedTest {
	out := FailedTest{Class: f.Class, Name: f.Name, Message: f.Message, Type: f.Type, DidNotReproduce: f.NotReproduced, Crashed: f.Crashed}
	if f.Spoiler != nil {
		out.FailsAfter = f.Spoiler.Label
	}
	frame, ok := f.Assertion()
	if !ok {
		frame.Element = f.Test
	}
	if frame.Element != nil {
		out.Path, out.Line = frame.Element.Path, lineIn(frame.Element, frame.Line)
	}
	return out
}

var verdicts = map[agents.Verdict]Verdict{agents.Unreviewed: VerdictUnreviewed, agents.Buggy: VerdictBuggy, agents.Clean: VerdictClean}

// OutcomeUntried is the verdict on a model's fix that no test has run with.
const OutcomeUntried Outcome = "untried"

var outcomes = map[evidence.End]Outcome{
	evidence.Untried: OutcomeUntried, evidence.Fixed: OutcomeFixed, evidence.StillFailing: OutcomeFailing,
	evidence.Broke: OutcomeBroke, evidence.BuildFailed: OutcomeBuildFailed,
}

// convertSuspect leaves the account to be added.
func convertSuspect(s rank.Suspect, place int, opinion agents.Opinion) Suspect {
	e := s.Element
	out := Suspect{
		Rank: place, Kind: kindOf(e), Class: e.Class.Name, Method: e.Name, Parameters: list(e.Parameters), Label: e.String(),
		Path: e.Path, Line: e.Line, Column: e.Column + 1, EndColumn: e.EndColumn + 1, EndLine: e.EndLine,
		Score: s.Score, Confidence: rounded(s.Confidence),
		Verdict: verdicts[opinion.Verdict], Rationale: opinion.Rationale, Fix: opinion.Fix,
	}
	if out.Fix != "" {
		out.FixVerdict = outcomes[opinion.FixEnd]
	}
	if e.InFile() {
		out.Class, out.Method = "", ""
	}
	return out
}

func kindOf(e *code.Element) Kind {
	switch {
	case e.IsField():
		return KindField
	case e.Kind == code.KindClass:
		return KindClass
	case e.Kind == code.KindResource:
		return KindResource
	case e.Kind == code.KindBuild:
		return KindBuild
	}
	return KindMethod
}

// rootCause returns the one that most of the failures have, or nil if most have none.
func rootCause(failures []*evidence.Failure) (root *RootCause) {
	counts, most := map[string]int{}, 0
	for _, f := range failures {
		if len(f.Chain) < 2 {
			continue
		}
		last := f.Chain[len(f.Chain)-1]
		key := cmp.Or(f.Cause, last.Type)
		if counts[key]++; counts[key] > most {
			most, root = counts[key], &RootCause{last.Type, last.Message}
		}
	}
	if 2*most < len(failures) {
		return nil
	}
	return root
}

func rounded(chance float64) float64 { return math.Round(chance*1e4) / 1e4 }

// add copies an account, so that no caller can change the snapshot's own.
func (s *Suspect) add(account rank.Account) {
	s.SuspectLines, s.Signals, s.Facts = list(account.Lines), maps.Clone(account.Signals), make([]string, len(account.Facts))
	if s.Signals == nil {
		// Nothing is measured of what only a model suspects.
		s.Signals = map[string]float64{}
	}
	for i, f := range account.Facts {
		s.Facts[i] = fact.Text(f)
		if statement, ok := statementOf(f, i); ok {
			s.Statements = append(s.Statements, statement)
		}
	}
	s.CallPathInSource = account.PathInSource
	for _, frame := range account.Path {
		s.CallPath = append(s.CallPath, stepOf(frame.Element, frame.Line))
	}
}

func stepOf(e *code.Element, line int) Step { return Step{e.String(), e.Path, lineIn(e, line)} }

// lineIn returns line, or the element's own where it is unknown or from an older version of the file.
func lineIn(e *code.Element, line int) int {
	if !e.Holds(line) {
		return e.Line
	}
	return line
}

func list[T any](items []T) []T {
	return append([]T{}, items...)
}
