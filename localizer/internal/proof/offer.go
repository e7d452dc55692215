package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

// mostProblems is how many failed tests an attempt tells of.
const mostProblems = 3

// Offers tries the patches that someone else writes for a fault. They are few, and their author needs
// to hear what went wrong, so each goes straight to the build.
type Offers struct{ fixer }

// Offers runs the control. It returns nil if no test of the fault fails with no patch.
func (s *Search) Offers(ctx context.Context, f Fault, records store.Records) (*Offers, error) {
	failed := s.sample(f)
	control, err := s.Reproduce(ctx, trial.Trial{Tests: failed})
	if failed = control.With(trial.Failed, failed); err != nil || len(failed) == 0 {
		return nil, err
	}
	return &Offers{fixer{Search: s, fault: f, failed: failed, records: records}}, nil
}

// Offer runs the failed tests with a change, and then again with all that it can affect. A change
// that passes both times is the fault's proof.
func (x *Offers) Offer(ctx context.Context, change code.Change) (evidence.Attempt, error) {
	o, err := x.Try(ctx, trial.Trial{Change: change, Tests: x.failed, Venue: trial.Build})
	if err != nil {
		return evidence.Attempt{}, err
	}
	if attempt, _ := x.judge(o, x.failed); attempt.End != evidence.Fixed {
		return attempt, nil
	}
	attempt, _, err := x.lastWord(ctx, change, x.affected(change))
	return attempt, err
}

// lastWord has the build run the fault's tests and the affected ones. A change that passes is noted as a proof.
func (x *fixer) lastWord(ctx context.Context, change code.Change, affected []*gather.Test) (evidence.Attempt, gather.Verdict, error) {
	// One slip often shows as several faults, and the patch then counts for them all.
	asked := slices.Concat(x.fault.Tests, x.otherFailures(), affected)
	o, err := x.Try(ctx, trial.Trial{Change: change, Tests: asked, Venue: trial.Build, Whole: true})
	if err != nil {
		return evidence.Attempt{}, gather.Verdict{}, err
	}
	attempt, verdict := x.judge(o, asked)
	if attempt.End == evidence.Fixed {
		proof := &store.Proof{Change: change, Cured: len(verdict.Fixed), Kept: verdict.Kept}
		for _, c := range verdict.Fixed {
			x.Found.Note(c.Test, func(f *store.Finding) { f.Fix = proof })
		}
	}
	return attempt, verdict, nil
}

// judge reads the outcome of a build. Other faults may go on failing.
func (x *fixer) judge(o trial.Outcome, asked []*gather.Test) (evidence.Attempt, gather.Verdict) {
	switch {
	case o.Broken != "":
		return evidence.Attempt{End: evidence.BuildFailed, Problem: o.Broken}, gather.Verdict{}
	case o.TimedOut:
		return evidence.Attempt{End: evidence.StillFailing, Problem: "The tests did not end."}, gather.Verdict{}
	}
	verdict := x.Suite.Verify(asked, o.Results)
	failing := slices.DeleteFunc(slices.Clone(verdict.Failing), func(c gather.Checked) bool { return !slices.Contains(x.fault.Tests, c.Test) })
	switch {
	case len(failing) > 0:
		return evidence.Attempt{End: evidence.StillFailing, Problem: problems(failing)}, verdict
	case len(verdict.Broken) > 0:
		return evidence.Attempt{End: evidence.Broke, Problem: problems(verdict.Broken)}, verdict
	}
	return evidence.Attempt{End: evidence.Fixed}, verdict
}

func problems(tests []gather.Checked) string {
	var lines []string
	for _, c := range tests[:min(len(tests), mostProblems)] {
		lines = append(lines, fmt.Sprintf("%s.%s: %s", c.Class, c.Name, c.Problem))
	}
	return strings.Join(lines, "\n")
}
