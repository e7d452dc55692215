package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/asking"
)

// ask measures the MCP server on the collected mistakes, among their harmless edits.
func (c *collector) ask(ctx context.Context) error {
	plans, err := c.plans()
	if err != nil {
		return err
	}
	if plans = slices.DeleteFunc(plans, func(p plan) bool { return !c.collected(p) || p.committed != nil }); len(plans) == 0 {
		return errNotCollected
	}
	var all []asking.Asked
	c.jobs = 1
	err = c.each(ctx, plans, func(ctx context.Context, p plan) error {
		dir := c.store.Workspace(p.id)
		if err := moveHead(ctx, dir, mistakes.Among); err != nil {
			return err
		}
		asked, err := asking.Measure(ctx, c.binary, dir, c.keptCache(p), c.store.Path("cache-mcp"))
		if err == nil {
			all = append(all, asked)
		}
		return err
	})
	fmt.Print(asking.Table(all))
	return err
}
