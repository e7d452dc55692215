package localizer

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/agents"
	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/plan"
	"github.com/agentfl/agentfl-lsp/localizer/internal/proof"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// review has the model's agents review the ranking. project is nil unless a re-run has been permitted.
func (e *engine) review(ctx context.Context, s *Snapshot, policy plan.Policy, project *build.Project) *Snapshot {
	model := e.opts.Model
	client, err := model.client()
	if err != nil {
		return s.withWarning("The model was not asked: %v", err)
	}
	e.announce(ctx, StateReviewing, "Asking "+model.Name, s)
	e.team = &agents.Team{Client: client, Source: s.index, Pipeline: model.Pipeline, Votes: model.Votes, Chosen: s.suspectAt(e.opts.Reviewed)}
	for _, f := range e.resources.Files {
		if f.Text != "" && f.IsTestData() {
			e.team.TestData = append(e.team.TestData, f.Path)
		}
	}
	team, shown := *e.team, s
	reader := &valueReader{engine: e, s: s, budget: policy.Budget, project: project, asked: project != nil, known: map[watching][]evidence.Values{}}
	if policy.Rerun && policy.Values {
		team.Watch = reader.read
	}
	team.Progress = func(message string, reviews []agents.Review) {
		if reviews != nil {
			shown = s.withReview(review{model.Name, reviews, Usage(client.Usage())})
		}
		e.announce(ctx, StateReviewing, message, shown)
	}
	reviews, used, warnings := team.Review(ctx, s.faults)
	done := review{faults: reviews, usage: Usage(client.Usage())}
	if used {
		done.model = model.Name
	}
	if reader.err != nil && ctx.Err() == nil {
		warnings = append(warnings, "The values that the model asked for could not be read: "+reader.err.Error())
	}
	return s.withReview(done).withWarnings(warnings...)
}

// suspectAt returns the suspect whose name is at a place, or nil.
func (s *Snapshot) suspectAt(at Place) *code.Element {
	for _, f := range s.faults {
		if i := slices.IndexFunc(f.Suspects, func(s rank.Suspect) bool { return at == Place{s.Element.Path, s.Element.Line} }); i >= 0 {
			return f.Suspects[i].Element
		}
	}
	return nil
}

// valueReader runs failed tests, as they are, for the values that reviewers ask about. It takes up no
// question once its runs have used the budget.
type valueReader struct {
	*engine
	s *Snapshot

	mu     sync.Mutex // guards the rest, and the engine
	budget time.Duration
	// project is nil unless the user has been asked, and has allowed the runs.
	project *build.Project
	asked   bool
	known   map[watching][]evidence.Values
	err     error
}

type watching struct {
	fault   int
	element *code.Element
}

func (r *valueReader) read(ctx context.Context, fault int, e *code.Element) []evidence.Values {
	r.mu.Lock()
	defer r.mu.Unlock()
	key, f := watching{fault, e}, r.triable(r.s, plan.Watch)[fault]
	if values, ok := r.known[key]; ok || r.err != nil || r.budget <= 0 || len(f.Tests) == 0 {
		return values
	}
	if !r.asked {
		r.asked = true
		if r.opts.Confirm == nil || r.opts.Confirm(ctx) {
			r.project, r.err = r.engine.project()
		}
	}
	if r.project == nil {
		return nil
	}
	defer func(start time.Time) { r.budget -= time.Since(start) }(time.Now())
	lab, err := r.openLab(ctx, r.s, r.project, f.Tests[0])
	if r.err = err; err == nil {
		defer lab.Close(ctx)
		r.known[key], r.err = proof.NewSearch(lab, r.budget, nil).ValuesIn(ctx, f, e)
	}
	return r.known[key]
}

func (m Model) client() (*llm.Client, error) {
	return llm.New(llm.Config{
		Model: m.Name, BaseURL: m.BaseURL, APIKey: m.APIKey, Settings: llm.Settings(m.Settings),
		ContextTokens: m.ContextTokens, TokenBudget: m.TokenBudget, Transcript: m.Transcript, Supply: supplyOf(m.Complete),
	})
}
