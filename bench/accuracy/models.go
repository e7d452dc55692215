package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/reviewing"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// models compares the pipelines on the kept traces.
func (c *collector) models(ctx context.Context, out io.Writer, trial *reviewing.Trial, bugs []corpus.Bug) error {
	if err := trial.Check(); err != nil {
		return err
	}
	if err := errors.Join(c.collect(ctx, bugs), c.buildProduct(ctx)); err != nil {
		return err
	}
	var cases []reviewing.Case
	for _, b := range bugs {
		cases = append(cases, reviewing.Case{
			ID: b.ID,
			Locate: func(ctx context.Context, env, flags []string) (*localizer.Result, error) {
				// Answers from the product's cache would cost nothing, and leave no line in the dialogue.
				kept, _ := filepath.Glob(c.path("cache", string(corpus.Traced), "answers-*"))
				for _, dir := range kept {
					_ = os.RemoveAll(dir) // Another job may be writing there, but only of its own bug.
				}
				return c.locate(ctx, b, corpus.Traced, env, append(flags, "--changes", "off")...)
			},
			Place: func(r *localizer.Result) corpus.Place { return b.PlaceIn(r, reviewing.ByRank) },
			Truth: func() (reviewing.Truth, error) { return c.truth(b) },
		})
	}
	return trial.Run(ctx, out, c.path("reviews"), c.jobs, cases)
}

// truth takes as faulty the lines that differ from the release's, and those on both sides of any that are missing.
func (c *collector) truth(b corpus.Bug) (truth reviewing.Truth, err error) {
	result, err := c.store.Result(b, corpus.Traced)
	released, releasedErr := os.ReadFile(c.path("..", "libraries", b.Library+"-"+b.Release, "project", b.File))
	faulty, faultyErr := os.ReadFile(c.path("workspaces", b.ID, b.File))
	if err := errors.Join(err, releasedErr, faultyErr); err != nil {
		return truth, err
	}
	for _, fault := range result.Faults {
		if i := slices.IndexFunc(fault.Suspects, b.Is); i >= 0 {
			truth.Suspects = fault.Suspects[i : i+1]
		}
	}
	trimmed := func(data []byte) (lines []string) {
		for line := range strings.Lines(string(data)) {
			lines = append(lines, strings.TrimSpace(line))
		}
		return lines
	}
	lines := trimmed(faulty)
	truth.Lines = map[int]string{}
	for _, d := range lcs.DiffLines(trimmed(released), lines) {
		first, last := d.ReplStart+1, d.ReplEnd
		if last < first {
			first, last = last, first
		}
		for line := max(first, b.Line); line <= min(last, b.EndLine); line++ {
			truth.Lines[line] = lines[line-1]
		}
	}
	return truth, nil
}
