package localizer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/agents"
	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/plan"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

const (
	buildPoll = 100 * time.Millisecond
	// buildPatience ends the wait for a build that hangs. Our re-run does not touch its files.
	buildPatience = 5 * time.Minute
)

// engine is one localization. What it learns is in its snapshots.
type engine struct {
	*workspace
	opts Options
	*announcer
	// launches tell how our last runs started their JVMs.
	launches trial.Launches
	// team is nil until a model is asked. It keeps to one budget for all steps.
	team *agents.Team
}

func (w *workspace) newEngine(opts Options, progress func(Update)) *engine {
	return &engine{workspace: w, opts: opts, announcer: &announcer{progress: progress, query: Query{Top: opts.Top}}, launches: trial.Launches{}}
}

// localize ranks what is known, chooses the next thing worth finding out, finds it out, and so on
// until the plan has no more. Each step announces itself with the snapshot so far.
func (e *engine) localize(ctx context.Context, before prelude) (Update, error) {
	s, err := e.observe(ctx, before)
	if err == nil && e.awaitBuild(ctx, s) {
		s, err = e.observe(ctx, before)
	}
	if err != nil {
		return Update{}, err
	}
	if s.buildErrors != nil {
		return e.conclude(ctx, s)
	}
	s = e.remember(s).withCrashSigns()

	policy := e.opts.policy()
	if policy.Rerun {
		s = s.withWarnings(leftOut(s, policy)...)
	}
	var taken []plan.Kind
	var project *build.Project
	for ctx.Err() == nil {
		step, ok := plan.Next(e.situation(s), policy, taken)
		switch {
		case s.buildErrors != nil:
			return e.conclude(ctx, s)
		case !ok:
			e.settled = s
			return e.conclude(ctx, s)
		case step.Kind == plan.Review:
			s, taken = e.review(ctx, s, policy, project), append(taken, step.Kind)
		case project == nil:
			project, s = e.permittedBuild(ctx, s)
			policy.Rerun = project != nil
		case step.Kind == plan.TraceFailing || step.Kind == plan.TracePassing:
			s, policy.Rerun = e.rerun(ctx, s, project, step)
			taken = append(taken, step.Kind)
		default:
			s, taken = e.try(ctx, s, project, step), append(taken, step.Kind)
		}
	}
	return Update{}, ctx.Err()
}

func (o Options) policy() plan.Policy {
	return plan.Policy{
		Rerun: o.Rerun, IntegrationTests: o.IntegrationTests, Experiments: o.Experiments,
		Prove: o.Prove && o.Changes && o.Formula == "", Fix: o.Fix && o.Formula == "", Values: o.Values && o.Formula == "",
		Review: o.Model.Name != "" && o.Formula == "", Budget: cmp.Or(o.Budget, DefaultBudget),
	}
}

func (e *engine) situation(s *Snapshot) plan.Situation {
	known := s.situation()
	if !e.opts.Rerun {
		return known
	}
	known.Unisolated = !s.byFormula && e.awaits(s, plan.Isolate)
	known.Unproved = len(s.evidence.Edits)+len(s.evidence.LostEdits) > 0 && e.awaits(s, plan.Prove)
	known.Launched = len(e.launches) > 0
	known.Repairable = e.opts.Fix && e.repairable(s)
	return known
}

func (s *Snapshot) situation() plan.Situation {
	classes, _ := s.classes()
	return plan.Situation{Classes: classes, Faults: s.faults, Traced: s.traced(), Text: s.index.Text}
}

// classes returns the test classes that could be run again, as a plan sees them and, by their IDs, as
// a build does.
func (s *Snapshot) classes() (planned []*plan.Class, named []gather.Class) {
	planned, named = s.suite.Classes(s.records)
	for _, c := range slices.Concat(s.suite.Unconfirmed, s.mayHaveCrashed) {
		id := slices.Index(named, c)
		if id < 0 {
			id = len(named)
			planned, named = append(planned, &plan.Class{ID: id, Cost: time.Second}), append(named, c)
		}
		planned[id].Unconfirmed = true
	}
	return planned, named
}

// awaitBuild waits for the user's build to end, and reports whether there was one. s may be nil.
func (e *engine) awaitBuild(ctx context.Context, s *Snapshot) bool {
	if !build.Busy(e.root) {
		return false
	}
	if s == nil || len(s.faults) > 0 {
		e.announce(ctx, StateWaiting, "Waiting for the build to end", s)
	} else if u, err := e.conclude(ctx, s); err == nil && e.progress != nil {
		// While all is green, an editor stays quiet. The run may yet end in a crash, which writes no report.
		e.progress(u)
	}
	ctx, cancel := context.WithTimeout(ctx, buildPatience)
	defer cancel()
	ticker := time.NewTicker(buildPoll)
	defer ticker.Stop()
	for ctx.Err() == nil && build.Busy(e.root) {
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
	return true
}

// announcer tells of a localization's steps. It makes one result of each snapshot.
type announcer struct {
	// progress may be nil.
	progress func(Update)
	query    Query
	last     Update
}

// announce tells of a step, with the snapshot so far, which may be nil.
func (a *announcer) announce(ctx context.Context, state State, message string, s *Snapshot) {
	if a.progress == nil {
		return
	}
	if u, err := a.update(ctx, state, message, s); err == nil {
		a.progress(u)
	}
}

// conclude returns the update that ends a localization.
func (a *announcer) conclude(ctx context.Context, s *Snapshot) (Update, error) {
	u, err := a.update(ctx, StateDone, "", s)
	if err == nil {
		u.Message = u.Result.Headline()
	}
	return u, err
}

func (a *announcer) update(ctx context.Context, state State, message string, s *Snapshot) (Update, error) {
	if s != nil && s != a.last.Snapshot {
		result, err := s.Result(ctx, a.query)
		if err != nil {
			return Update{}, err
		}
		a.last = Update{Result: result, Snapshot: s}
	}
	return a.last.in(state, message), nil
}
