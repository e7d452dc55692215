package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/proving"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const harmlessEdits = 20

func (c *collector) edits(ctx context.Context, out io.Writer, bugs []corpus.Bug) error {
	manifest, err := corpus.Read(corpus.ManifestPath)
	if err != nil {
		return err
	}
	if err := c.collect(ctx, bugs); err != nil {
		return err
	}
	var plans []plan
	var alone []*localizer.Result
	for _, b := range bugs {
		result, err := c.store.Result(b, corpus.Traced)
		if err != nil {
			return err
		}
		plans, alone = append(plans, editPlan(b, manifest.Harmless, result)), append(alone, result)
	}
	variants, err := c.variants(ctx, plans, "on")
	var places []corpus.Place
	var made, run []int
	for i, p := range plans {
		// Edits that change which tests fail were not harmless after all.
		v, ok := variants[p.ID]
		if !ok || !slices.Equal(failedTests(v.result), failedTests(alone[i])) {
			continue
		}
		places = append(places, v.edits[0].PlaceIn(v.result, byScore))
		decoys := v.edits[1:]
		made = append(made, len(decoys))
		run = append(run, len(slices.DeleteFunc(decoys, func(e corpus.Bug) bool { return e.PlaceIn(v.result, byScore).Tied == 0 })))
	}
	if len(places) > 0 {
		fmt.Fprintf(out, "| Bugs scored | Harmless edits, median | Of which suspects | Top 1, %% | Top 5 |\n|---|---|---|---|---|\n")
		fmt.Fprintf(out, "| %d of %d | %d | %d | %s | %s |\n", len(places), len(plans), proving.Median(made), proving.Median(run), percent(top(places, 1)), percent(top(places, 5)))
	}
	return err
}

// editPlan hides a bug among harmless edits of its library: first those that seem to be suspects when
// the bug is alone, since its failing tests run them, then those from the bug's own older release.
func editPlan(b corpus.Bug, harmless []corpus.Harmless, alone *localizer.Result) plan {
	var edits []edit
	for _, h := range harmless {
		for _, key := range h.Methods {
			if h.Library == b.Library && key != b.Key() && !slices.ContainsFunc(edits, func(e edit) bool { return e.Key == key }) {
				edits = append(edits, edit{Older: h.Older, Key: key})
			}
		}
	}
	suspects := map[string]bool{}
	for _, fault := range alone.Faults {
		for _, s := range fault.Suspects {
			key := corpus.Bug{Class: strings.ReplaceAll(s.Class, "$", "."), Method: s.Method, Parameters: s.Parameters}.Key()
			suspects[strings.ReplaceAll(key, "...", "[]")] = true
		}
	}
	priority := func(e edit) int {
		switch {
		case suspects[e.Key]:
			return 0
		case e.Older == b.Older:
			return 1
		}
		return 2
	}
	edits = corpus.Shuffled(edits, func(e edit) string { return b.ID + e.Key })
	slices.SortStableFunc(edits, func(x, y edit) int { return cmp.Compare(priority(x), priority(y)) })
	edits = append([]edit{editOf(b)}, edits[:min(len(edits), harmlessEdits)]...)
	return plan{ID: b.ID + "+edits", Library: b.Library, TestClasses: b.TestClasses, Edits: edits, Commit: true}
}

func failedTests(r *localizer.Result) []string {
	var names []string
	for _, fault := range r.Faults {
		for _, t := range fault.FailedTests {
			names = append(names, t.Class+"#"+t.Name)
		}
	}
	slices.Sort(names)
	return names
}
