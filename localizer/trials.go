package localizer

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/changes"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/plan"
	"github.com/agentfl/agentfl-lsp/localizer/internal/proof"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

// trialSteps gives what each step of trials is called while it runs, and after it has failed.
var trialSteps = map[plan.Kind]struct{ doing, failed string }{
	plan.Isolate:    {"Looking for a test that spoils the failed ones", "No earlier test could be tried"},
	plan.Prove:      {"Undoing recent edits in a copy", "The recent edits could not be undone"},
	plan.Experiment: {"Trying small changes in the leading suspects", "The experiments did not finish"},
	plan.Fix:        {"Trying patches in a copy", "The search for a patch did not finish"},
	plan.Watch:      {"Reading the values on the suspects' lines", "The values could not be read"},
	plan.Repair:     {"Trying the model's fixes in a copy", "The model's fixes could not be tried"},
}

// try takes a step that makes trials. What they showed before an error is kept.
func (e *engine) try(ctx context.Context, s *Snapshot, project *build.Project, step plan.Step) *Snapshot {
	faults := e.triable(s, step.Kind)
	first := slices.IndexFunc(faults, func(f proof.Fault) bool { return len(f.Tests) > 0 })
	if first < 0 {
		return s
	}
	var undos []changes.Undo
	if step.Kind == plan.Prove {
		undos = changes.Undos(ctx, e.changeable(s), s.evidence.Failures)
		if !slices.ContainsFunc(undos, func(u changes.Undo) bool { return len(u.Hunks) > 0 }) {
			return s
		}
	}
	e.announce(ctx, StateTracing, trialSteps[step.Kind].doing, s)
	lab, err := e.openLab(ctx, s, project, faults[first].Tests[0])
	if err != nil {
		return s.withWarning("%s: %v", trialSteps[step.Kind].failed, err)
	}
	learnt := *s
	learnt.findings = gather.Findings{}
	maps.Copy(learnt.findings, s.findings)
	search := proof.NewSearch(lab, step.TrialBudget, learnt.findings)
	warnings, err := e.search(ctx, &learnt, search, step, faults, undos)
	lab.Close(ctx)
	learnt.trials = slices.Concat(learnt.trials, lab.Times)
	if ctx.Err() != nil {
		return s
	} else if err != nil {
		warnings = append(warnings, trialSteps[step.Kind].failed+": "+err.Error())
	}
	if err := store.SaveFindings(e.root, s.suite.Project.State, s.suite.Args, learnt.findings); err != nil {
		warnings = append(warnings, "What the trials showed could not be kept in the cache: "+err.Error())
	}
	next, err := e.rank(ctx, &learnt, learnt.records)
	if err != nil {
		return s
	}
	return next.withReviewOf(&learnt).withWarnings(warnings...)
}

// search makes a step's trials, and adds to s what they show. faults line up with those of s.
func (e *engine) search(ctx context.Context, s *Snapshot, search *proof.Search, step plan.Step, faults []proof.Fault, undos []changes.Undo) (warnings []string, err error) {
	tests := testsOf(faults)
	hasTests := slices.DeleteFunc(slices.Clone(faults), func(f proof.Fault) bool { return len(f.Tests) == 0 })
	switch step.Kind {
	case plan.Isolate:
		err = search.Isolate(ctx, tests)
		for _, t := range tests {
			s.findings.Note(t, func(f *store.Finding) { f.Isolated = err == nil && !search.OutOfTime() })
		}
	case plan.Prove:
		taken := hasTests[:min(len(hasTests), proof.MostFaults)]
		err = search.Undo(ctx, taken, undos, s.evidence.Edits, step.Targets)
		for _, t := range testsOf(taken) {
			s.findings.Note(t, func(f *store.Finding) {
				if f.Undone = f.Undo != nil && !f.Undo.Rough || f.Innocent || err == nil && !search.OutOfTime(); !f.Undone && err == nil {
					warnings = []string{"The search for the edit that brings a failure ran out of time. A larger budget lets it go on."}
				}
			})
		}
	case plan.Experiment:
		return e.experiment(ctx, s, search, faults)
	case plan.Fix:
		for i, f := range faults {
			if len(f.Tests) > 0 && s.findings.Of(f.Tests[0]).Fix == nil && err == nil && !search.OutOfTime() {
				err = search.Fix(ctx, f, plan.Patches(s.faults[i], s.evidence.Passing, s.index.Variants), s.records)
			}
		}
	case plan.Repair:
		return e.repair(ctx, s, search, faults)
	case plan.Watch:
		err = search.Watch(ctx, hasTests[:min(len(hasTests), plan.WatchedFaults)], step.Targets)
	}
	return warnings, err
}

func testsOf(faults []proof.Fault) (tests []*gather.Test) {
	for _, f := range faults {
		tests = append(tests, f.Tests...)
	}
	return tests
}

// triable returns the faults, each with those of its tests that a kind of step can use.
func (e *engine) triable(s *Snapshot, kind plan.Kind) []proof.Fault {
	tests := map[*evidence.Failure]*gather.Test{}
	for i, t := range s.suite.Failed() {
		tests[s.evidence.Failures[i]] = t
	}
	faults := make([]proof.Fault, len(s.faults))
	for i, f := range s.faults {
		for _, failure := range f.Failures {
			if t := tests[failure]; e.suits(s, kind, t, failure) {
				faults[i].Tests = append(faults[i].Tests, t)
			}
		}
		if len(faults[i].Tests) > 0 && kind == plan.Prove {
			faults[i].Suspects = rank.Elements(f.Suspects)
		}
	}
	return faults
}

func (e *engine) suits(s *Snapshot, kind plan.Kind, t *gather.Test, failure *evidence.Failure) bool {
	switch found := s.findings.Of(t); {
	case t.Runner() == "" || t.Run.Integration() && !e.opts.IntegrationTests:
		return false
	case kind == plan.Isolate:
		return failure.NotReproduced && !found.Isolated
	case kind == plan.Prove && found.Undone:
		return false
	}
	return t.Reproduced(s.records)
}

// awaits reports whether a kind of step has a test to work on.
func (e *engine) awaits(s *Snapshot, kind plan.Kind) bool {
	for i, t := range s.suite.Failed() {
		if e.suits(s, kind, t, s.evidence.Failures[i]) {
			return true
		}
	}
	return false
}

func (e *engine) openLab(ctx context.Context, s *Snapshot, project *build.Project, test *gather.Test) (*trial.Lab, error) {
	jar, err := trace.Jar(ctx, project.Fetch)
	dir, dirErr := e.scratch()
	if err := errors.Join(err, dirErr); err != nil {
		return nil, err
	}
	return trial.Open(ctx, trial.Setup{Project: project, Suite: s.suite, Index: s.index, Tracer: jar, Dir: dir, Launches: e.launches, Integration: e.opts.IntegrationTests}, test)
}
