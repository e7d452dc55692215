package localizer

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/agents"
	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/changes"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

const (
	buildPoll = 100 * time.Millisecond
	// buildPatience ends the wait for a build that hangs. Our re-run does not touch its files.
	buildPatience = 5 * time.Minute
)

// job is one localization.
type job struct {
	*workspace
	opts     Options
	progress func(Update)
	// warnings outlast a ranking; reportWarnings are those of the last reading of the reports.
	warnings, reportWarnings []string

	suite    *gather.Suite
	records  store.Records
	evidence *evidence.Evidence
	faults   []rank.Fault
	reviewed bool
	usage    Usage
	result   *Result
}

func (w *workspace) newJob(opts Options, progress func(Update)) *job {
	if progress == nil {
		progress = func(Update) {}
	}
	return &job{workspace: w, opts: opts, progress: progress}
}

// localize improves the result step by step. Each step announces itself with the result so far.
func (j *job) localize(ctx context.Context) (*Result, error) {
	if err := j.load(ctx); err != nil {
		return nil, err
	}
	if len(j.faults) > 0 && j.awaitBuild(ctx) {
		if err := j.load(ctx); err != nil {
			return nil, err
		}
	}
	j.rememberPasses()
	if len(j.faults) > 0 && j.opts.Rerun {
		j.rerun(ctx)
	}
	if len(j.faults) > 0 && j.opts.Model.Name != "" && j.opts.Formula == "" && ctx.Err() == nil {
		j.review(ctx)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return j.publish(), nil
}

// load ranks from what is on disk: reports, source and kept traces.
func (j *job) load(ctx context.Context) error {
	if err := j.loadSuite(ctx); err != nil {
		return err
	}
	if len(j.suite.Failed()) > 0 {
		j.records = store.Load(j.root, j.index)
	}
	j.rank(ctx)
	return nil
}

func (j *job) loadSuite(ctx context.Context) error {
	reports := j.readReports()
	if nothingRead(reports) {
		return j.noReports()
	}
	if err := j.loadIndex(ctx); err != nil {
		return err
	}
	j.suite = gather.NewSuite(j.root, reports, j.index)
	return nil
}

func (j *job) rank(ctx context.Context) {
	j.evidence, j.faults, j.result = j.suite.Evidence(j.records, j.opts.Experiments), nil, nil
	if len(j.evidence.Failures) == 0 {
		return
	}
	if j.opts.Formula != "" {
		j.faults = []rank.Fault{rank.ByFormula(j.evidence, j.opts.Formula)}
		return
	}
	if j.opts.Changes {
		j.evidence.Changed = changes.Find(ctx, j.root, j.index, j.evidence.Failures)
	}
	if j.opts.Model.Pipeline == "paper" {
		j.faults = []rank.Fault{rank.OneFault(j.evidence)}
	} else {
		j.faults = rank.Faults(j.evidence)
	}
}

// awaitBuild waits for the user's build to end, and reports whether there was one.
func (j *job) awaitBuild(ctx context.Context) bool {
	if !build.Busy(j.root) {
		return false
	}
	j.announce(StateWaiting, "Waiting for the build to end")
	ctx, cancel := context.WithTimeout(ctx, buildPatience)
	defer cancel()
	ticker := time.NewTicker(buildPoll)
	defer ticker.Stop()
	for ctx.Err() == nil && build.Busy(j.root) {
		select {
		case <-ctx.Done():
		case <-ticker.C:
		}
	}
	return true
}

func (j *job) rememberPasses() {
	var passes []changes.Pass
	for _, t := range j.suite.Tests {
		if t.Status == testrun.Passed {
			passes = append(passes, changes.Pass{Class: t.Class, Name: t.Name, At: t.Reported})
		}
	}
	if err := changes.Remember(j.root, j.index, passes); err != nil {
		j.warn("Could not note in the cache which tests passed: %v", err)
	}
}

func (j *job) review(ctx context.Context) {
	model := j.opts.Model
	client, err := model.client()
	if err != nil {
		j.warn("The model was not asked: %v", err)
		return
	}
	j.announce(StateReviewing, "Asking "+model.Name)
	accept := func(faults []rank.Fault, used bool) {
		j.faults, j.reviewed, j.usage, j.result = faults, used, Usage(client.Usage()), nil
	}
	review := agents.Review{Client: client, Source: j.index, Pipeline: model.Pipeline, Votes: model.Votes}
	review.Progress = func(message string, faults []rank.Fault) {
		if faults != nil {
			accept(faults, true)
		}
		j.announce(StateReviewing, message)
	}
	faults, used, warnings := review.Run(ctx, j.faults)
	accept(faults, used)
	j.warnings = append(j.warnings, warnings...)
}

func (m Model) client() (*llm.Client, error) {
	return llm.New(llm.Config{
		Model: m.Name, BaseURL: m.BaseURL, APIKey: m.APIKey,
		ContextTokens: m.ContextTokens, TokenBudget: m.TokenBudget, Transcript: m.Transcript,
	})
}

func (j *job) announce(state State, message string) {
	j.progress(Update{State: state, Message: message, Result: j.publish()})
}

// publish returns the result so far, or nil before the first ranking.
func (j *job) publish() *Result {
	if j.result == nil && j.evidence != nil {
		j.result = j.convert()
	}
	return j.result
}

func (j *job) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(j.warnings, warning) {
		j.warnings, j.result = append(j.warnings, warning), nil
	}
}
