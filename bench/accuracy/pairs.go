package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/localizer"
)

func (c *collector) pairs(ctx context.Context, out io.Writer, bugs []corpus.Bug, count int) error {
	plans := pairPlans(bugs, count)
	variants, err := c.variants(ctx, plans, "off")
	var worse []corpus.Place
	split := 0
	for _, v := range variants {
		worse = append(worse, worsePlace(v.result, v.edits))
		if len(v.result.Faults) > 1 {
			split++
		}
	}
	if len(worse) > 0 {
		fmt.Fprintf(out, "| Pairs scored | Both first in a fault, %% | Both in a fault's top 5 | Split into several faults |\n|---|---|---|---|\n")
		fmt.Fprintf(out, "| %d of %d | %s | %s | %d |\n", len(worse), len(plans), percent(top(worse, 1)), percent(top(worse, 5)), split)
	}
	return err
}

// pairPlans pairs off the bugs of each library in a fixed random order, so no bug is in two pairs.
func pairPlans(bugs []corpus.Bug, count int) []plan {
	var plans []plan
	waiting := map[string]corpus.Bug{}
	for _, b := range draw(bugs, 0) {
		a, ok := waiting[b.Library]
		if !ok {
			waiting[b.Library] = b
			continue
		}
		delete(waiting, b.Library)
		classes := slices.Compact(slices.Sorted(slices.Values(slices.Concat(a.TestClasses, b.TestClasses))))
		plans = append(plans, plan{ID: a.ID + "+" + b.ID, Library: b.Library, TestClasses: classes, Edits: []edit{editOf(a), editOf(b)}})
		if len(plans) == count {
			break
		}
	}
	return plans
}

// worsePlace takes each bug in the fault that ranks it best, and returns the place of the one that
// fares worst. A tie counts at its last rank.
func worsePlace(result *localizer.Result, bugs []corpus.Bug) corpus.Place {
	worst := 0
	for _, b := range bugs {
		best := 0
		for _, fault := range result.Faults {
			p := b.PlaceOf(fault.Suspects, byScore)
			if p.Tied > 0 && (best == 0 || p.Ahead+p.Tied < best) {
				best = p.Ahead + p.Tied
			}
		}
		if best == 0 {
			return corpus.Place{}
		}
		worst = max(worst, best)
	}
	return corpus.Place{Ahead: worst - 1, Tied: 1}
}
