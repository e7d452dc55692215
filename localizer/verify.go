package localizer

import (
	"context"
	"errors"
	"slices"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/patch"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Outcome is the verdict on a fix.
type Outcome string

// The outcomes. While a failed test still fails, that is the outcome, whatever else broke.
const (
	OutcomeFixed       Outcome = "fixed"
	OutcomeFailing     Outcome = "failing"
	OutcomeBroke       Outcome = "broke"
	OutcomeBuildFailed Outcome = "buildFailed"
)

// Verification says whether the failed tests of the reports pass now, and whether others still do.
type Verification struct {
	Version int     `json:"version"`
	Verdict Outcome `json:"verdict"`
	// Fixed and Failing had failed, and Broken had not.
	Fixed   []CheckedTest `json:"fixed"`
	Failing []CheckedTest `json:"failing"`
	Broken  []CheckedTest `json:"broken"`
	// Passed counts all the tests that passed.
	Passed      int          `json:"passed"`
	BuildErrors []BuildError `json:"buildErrors,omitempty"`
	Warnings    []string     `json:"warnings"`
}

// CheckedTest is a test that was run again. Message is its failure, or why it has no result.
type CheckedTest struct {
	Class   string `json:"class"`
	Name    string `json:"name"`
	Message string `json:"message,omitempty"`
}

// Diff is the text of a unified diff, and Name what errors call it.
type Diff struct{ Name, Text string }

// Verify runs the failed tests of the workspace at dir through its build, with the passing tests that
// the edits since can affect. diff, which may be nil, is applied in the project's copy only.
func Verify(ctx context.Context, dir string, diff *Diff, opts Options, progress func(Update)) (*Verification, error) {
	w, err := openWorkspace(dir, opts)
	if err != nil {
		return nil, err
	}
	return w.newEngine(opts, progress).verifyDiff(ctx, diff)
}

func (e *engine) verifyDiff(ctx context.Context, diff *Diff) (_ *Verification, err error) {
	var change code.Change
	if diff != nil {
		if change, err = patch.Parse(e.root, diff.Text); err != nil {
			return nil, errorOf(ErrNoInput, "cannot apply %s: %w", diff.Name, err)
		}
	}
	if before, err := e.runTestsIfNoReports(ctx); before.broken != nil && diff == nil {
		return buildFailed(before.broken.Errors, e.index), nil
	} else if err != nil {
		return nil, err
	}
	return e.verify(ctx, change)
}

func buildFailed(errors []store.BuildError, index code.Index) *Verification {
	return &Verification{
		Version: ResultVersion, Verdict: OutcomeBuildFailed, BuildErrors: convertBuildErrors(errors, index),
		Fixed: checked(nil), Failing: checked(nil), Broken: checked(nil), Warnings: []string{},
	}
}

func (e *engine) verify(ctx context.Context, change code.Change) (*Verification, error) {
	suite, gone, err := e.reported(ctx)
	if err != nil {
		return nil, err
	}
	project, err := e.project()
	if err != nil {
		return nil, errorOf(ErrNoInput, "cannot run the tests: %w", err)
	}
	if project.Altered, err = patch.Files(e.root, change); err != nil {
		return nil, errorOf(ErrNoInput, "cannot apply the patch: %w", err)
	}
	v := &Verification{Version: ResultVersion, Warnings: []string{}}
	asked := slices.Concat(suite.Failed(), suite.Affected(change, store.Load(e.root, suite.Index, suite.Project, suite.Args)))
	tests := slices.DeleteFunc(slices.Clone(asked), func(t *gather.Test) bool { return t.Runner() == "" || t.Run.Integration() && !e.opts.IntegrationTests })
	if left := len(asked) - len(tests); left > 0 {
		v.Warnings = append(v.Warnings, "Left out "+count(left, "test")+" that have no source here, or need --integration-tests.")
	}
	var results []testrun.Test
	var outcome build.Outcome
	if all := suite.AllIfUnreported(project.Tool); len(tests)+len(all) > 0 {
		what := count(len(tests), "test")
		if len(all) > 0 {
			what = "the tests"
		}
		e.announce(ctx, StateTesting, "Running "+what+" with "+project.Tool.String(), nil)
		outcome, err = project.RerunReports(ctx, "", append(suite.ToRun(tests, true), all...), suite.HangsAfter(tests), junit.Into(ctx, &results))
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case outcome.Failure != nil:
		return buildFailed(buildErrorsOf(e.root, outcome.Failure), suite.Index), nil
	case errors.Is(err, context.DeadlineExceeded):
		v.Warnings = append(v.Warnings, "The tests were stopped, since they seemed to hang.")
	case outcome.Crash != nil:
		v.Warnings = append(v.Warnings, outcome.Crash.Text)
	case err != nil && !errors.Is(err, build.ErrNoTests):
		return nil, err
	}
	verdict := suite.Verify(slices.Concat(suite.Failed(), slices.DeleteFunc(tests, func(t *gather.Test) bool { return !t.Passed() })), results)
	v.Fixed, v.Failing, v.Broken = checked(verdict.Fixed), append(checked(verdict.Failing), gone...), checked(verdict.Broken)
	switch v.Passed, v.Verdict = len(v.Fixed)+verdict.Kept, OutcomeFixed; {
	case len(v.Failing) > 0:
		v.Verdict = OutcomeFailing
	case len(v.Broken) > 0:
		v.Verdict = OutcomeBroke
	}
	return v, nil
}

// reported returns the suite as the user's last run left it, whatever our re-runs have shown since.
// If its only failures are of tests that have been deleted, gone lists them: that is no fix.
func (e *engine) reported(ctx context.Context) (suite *gather.Suite, gone []CheckedTest, err error) {
	reports, err := e.readReports(ctx, e.opts.Reports)
	if err == nil {
		err = e.loadIndex(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	in, err := e.input(ctx, reports, store.LoadJournal(e.root).Crashes())
	if err != nil {
		return nil, nil, err
	}
	if suite, err = gather.NewSuite(ctx, in); err != nil {
		return nil, nil, err
	} else if reports.empty() && len(suite.Tests) == 0 {
		return nil, nil, e.noReports(e.opts.Reports, reports.Warnings)
	}
	for _, t := range reports.Tests {
		if t.Status == testrun.Failed && len(suite.Failed()) == 0 && !slices.ContainsFunc(suite.Tests, func(other *gather.Test) bool { return other.Class == t.Class && other.Name == t.Name }) {
			gone = append(gone, CheckedTest{t.Class, t.Name, "it no longer exists"})
		}
	}
	return suite, gone, nil
}

func checked(tests []gather.Checked) []CheckedTest {
	out := make([]CheckedTest, len(tests))
	for i, t := range tests {
		out[i] = CheckedTest{t.Class, t.Name, secret.Mask(t.Problem)}
	}
	return out
}
