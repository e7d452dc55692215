package localizer

import (
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/agents"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

// review has the model's agents review the ranking.
func (e *engine) review(ctx context.Context, s *Snapshot) *Snapshot {
	model := e.opts.Model
	client, err := model.client()
	if err != nil {
		return s.withWarning("The model was not asked: %v", err)
	}
	e.announce(ctx, StateReviewing, "Asking "+model.Name, s)
	team := agents.Team{Client: client, Source: s.index, Pipeline: model.Pipeline, Votes: model.Votes}
	shown := s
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
	return s.withReview(done).withWarnings(warnings...)
}

func (m Model) client() (*llm.Client, error) {
	return llm.New(llm.Config{
		Model: m.Name, BaseURL: m.BaseURL, APIKey: m.APIKey, Settings: llm.Settings(m.Settings),
		ContextTokens: m.ContextTokens, TokenBudget: m.TokenBudget, Transcript: m.Transcript, Supply: supplyOf(m.Complete),
	})
}
