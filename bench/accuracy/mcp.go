package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/asking"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
)

func (c *collector) ask(ctx context.Context, out io.Writer, bugs []corpus.Bug) error {
	if bugs = slices.DeleteFunc(bugs, func(b corpus.Bug) bool { return !c.collected(b) }); len(bugs) == 0 {
		return errNotCollected
	}
	if err := c.buildProduct(ctx); err != nil {
		return err
	}
	var all []asking.Asked
	err := corpus.Each(ctx, bugs, func(b corpus.Bug) string { return b.ID }, 1, bugTimeout, func(ctx context.Context, b corpus.Bug) error {
		dir := c.path("workspaces", b.ID)
		kept := corpus.WorkspaceCache(c.path("cache", string(corpus.Traced)), dir)
		asked, err := asking.Measure(ctx, c.path("bin", "agentfl-lsp"), dir, kept, c.path("cache", "mcp"))
		if err == nil {
			all = append(all, asked)
		}
		return err
	})
	fmt.Fprint(out, asking.Table(all))
	return err
}
