package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/localizer"
)

var titles = map[mistakes.Setting]string{
	mistakes.Only:  "As the only edit",
	mistakes.Among: "Among eight harmless edits",
	mistakes.Off:   "With --changes off",
}

// table prints Markdown, in percent.
func table(w io.Writer, store mistakes.Store, m mistakes.Manifest, each bool) error {
	groupings := []func(mistakes.Edit) string{
		func(mistakes.Edit) string { return "All" },
		func(e mistakes.Edit) string { return e.Program },
		func(e mistakes.Edit) string { return e.Kind },
	}
	if each {
		groupings = append(groupings, func(e mistakes.Edit) string { return e.ID + " " + e.Kind })
	}
	var out strings.Builder
	for _, setting := range mistakes.Settings {
		cases, err := store.Cases(m, setting)
		if err != nil {
			return err
		}
		if len(cases) == 0 {
			continue
		}
		fmt.Fprintf(&out, "%s: %d of %d mistakes, in percent\n\n", titles[setting], len(cases), len(m.Mistakes))
		out.WriteString("| | Mistakes | First | Top 3 | Top 5 | First, line marked | Innocent first at 0.6 | One fault |\n|---|---|---|---|---|---|---|---|\n")
		for _, name := range groupings {
			groups := map[string][]mistakes.Outcome{}
			for _, c := range cases {
				groups[name(c.Mistake)] = append(groups[name(c.Mistake)], c.Score(mistakes.Confidence))
			}
			for _, group := range slices.Sorted(maps.Keys(groups)) {
				out.WriteString(row(group, groups[group]))
			}
		}
		out.WriteString("\n")
	}
	if err := pairs(&out, store, m.Pairs); err != nil {
		return err
	}
	if out.Len() == 0 {
		return errNotCollected
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func row(name string, outcomes []mistakes.Outcome) string {
	share := map[bool]float64{true: 1}
	var sums [6]float64
	for _, o := range outcomes {
		for i, value := range []float64{o.Place.Top(1), o.Place.Top(3), o.Place.Top(5), o.Marked, share[o.Misled], share[o.OneFault]} {
			sums[i] += value
		}
	}
	text := fmt.Sprintf("| %s | %d |", name, len(outcomes))
	for _, sum := range sums {
		text += fmt.Sprintf(" %.0f |", 100*sum/float64(len(outcomes)))
	}
	return text + "\n"
}

func pairs(out *strings.Builder, store mistakes.Store, all []mistakes.Pair) error {
	var scored, apart, two int
	for _, pair := range all {
		var results [3]*localizer.Result
		var errs [3]error
		for i, id := range []string{pair.ID(), pair.Committed, pair.Recent} {
			results[i], errs[i] = store.Result(id, mistakes.Only)
		}
		if err := errors.Join(errs[:]...); errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		scored++
		if mistakes.Apart(results[0], results[1], results[2]) {
			apart++
			if len(results[0].Faults) == 2 {
				two++
			}
		}
	}
	if scored > 0 {
		fmt.Fprintf(out, "Of %d pairs, %d share no fault, and %d of those are exactly two faults.\n", scored, apart, two)
	}
	return nil
}
