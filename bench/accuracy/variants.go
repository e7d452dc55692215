package main

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// plan asks the miner for a workspace with several methods put back.
type plan struct {
	ID          string   `json:"id"`
	Library     string   `json:"library"`
	TestClasses []string `json:"testClasses"`
	Edits       []edit   `json:"edits"`
	// Commit makes it a git repository whose HEAD lacks the edits.
	Commit bool `json:"commit"`
}

type edit struct {
	Older string `json:"older"`
	File  string `json:"file,omitempty"`
	Key   string `json:"key"`
}

func editOf(b corpus.Bug) edit { return edit{b.Older, b.File, b.Key()} }

// variant is a plan that was carried out.
type variant struct {
	// edits holds where each of the plan's edits came to lie.
	edits  []corpus.Bug
	result *localizer.Result
}

// variants runs the tests of the plans that have not run yet, and ranks all anew. A plan whose tests
// all pass gives no variant.
func (c *collector) variants(ctx context.Context, plans []plan, changes string) (map[string]variant, error) {
	var all, fresh []corpus.Bug
	planPath := func(b corpus.Bug) string { return c.path("plans", b.ID+".json") }
	for _, p := range plans {
		b := corpus.Bug{ID: p.ID}
		all = append(all, b)
		if !c.collected(b) {
			fresh = append(fresh, b)
			if err := save(planPath(b), p); err != nil {
				return nil, err
			}
		}
	}
	if err := c.buildProduct(ctx); err != nil {
		return nil, err
	}
	if err := c.makeWorkspaces(ctx, fresh, planPath); err != nil {
		return nil, err
	}
	var mu sync.Mutex
	variants := map[string]variant{}
	err := c.each(ctx, all, func(ctx context.Context, b corpus.Bug) (err error) {
		if !c.collected(b) {
			if err := c.test(ctx, b); err != nil {
				return err
			}
		}
		var v variant
		if v.result, err = c.locate(ctx, b, corpus.Traced, nil, "--changes", changes); errors.Is(err, errNoFailure) {
			return nil
		} else if err != nil {
			return err
		}
		if err := corpus.ReadJSON(c.path("workspaces", b.ID, "edits.json"), &v.edits); err != nil {
			return err
		}
		mu.Lock()
		variants[b.ID] = v
		mu.Unlock()
		return save(c.store.ResultPath(b, corpus.Traced), v.result)
	})
	return variants, err
}

// draw returns n of the bugs, or all if n is 0.
func draw(bugs []corpus.Bug, n int) []corpus.Bug {
	bugs = corpus.Shuffled(bugs, func(b corpus.Bug) string { return b.ID })
	if n > 0 && n < len(bugs) {
		return bugs[:n]
	}
	return bugs
}

func percent(e corpus.Estimate) string {
	return fmt.Sprintf("%.0f (%.0f–%.0f)", 100*e.Mean, 100*e.Low, 100*e.High)
}
