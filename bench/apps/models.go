package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/reviewing"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// models compares the pipelines on the mistakes that have been collected.
func (c *collector) models(ctx context.Context, trial *reviewing.Trial, setting mistakes.Setting) error {
	if !slices.Contains(mistakes.Settings, setting) {
		return fmt.Errorf("the settings are %q, not %q", mistakes.Settings, setting)
	}
	collected, err := c.store.Cases(mistakes.Manifest{Mistakes: c.chosen.Mistakes, Harmless: c.all.Harmless}, setting, true)
	if err == nil && len(collected) == 0 {
		err = errNotCollected
	}
	if err := errors.Join(err, trial.Check()); err != nil {
		return err
	}
	if err := c.buildProduct(ctx); err != nil {
		return err
	}
	var cases []reviewing.Case
	for _, one := range collected {
		p := plan{id: one.Mistake.ID}
		cases = append(cases, reviewing.Case{
			ID: p.id,
			Locate: func(ctx context.Context, env, flags []string) (*localizer.Result, error) {
				if err := moveHead(ctx, c.store.Workspace(p.id), setting); err != nil {
					return nil, err
				}
				data, err := c.locate(ctx, p, setting, true, env, flags...)
				if err != nil {
					return nil, err
				}
				result := new(localizer.Result)
				return result, json.Unmarshal(data, result)
			},
			Place: func(r *localizer.Result) corpus.Place {
				return corpus.Find(mistakes.Case{Result: r}.Fault().Suspects, one.Is, reviewing.ByRank)
			},
			Truth: func() (reviewing.Truth, error) { return truthOf(one), nil },
		})
	}
	return trial.Run(ctx, os.Stdout, c.store.Path("reviews", string(setting)), c.jobs, cases)
}

// truthOf takes the best of the suspects that hold a mistake.
func truthOf(c mistakes.Case) reviewing.Truth {
	truth, suspects := reviewing.Truth{Lines: map[int]string{}}, c.Fault().Suspects
	if i := slices.IndexFunc(suspects, c.Is); i >= 0 {
		truth.Suspects = suspects[i : i+1]
	}
	for line := c.First; line <= min(c.Last, len(c.Text)); line++ {
		truth.Lines[line] = c.Text[line-1]
	}
	return truth
}
