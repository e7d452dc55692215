package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/apps/mistakes"
	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/fit"
	"github.com/agentfl/agentfl-lsp/bench/training"
	"github.com/agentfl/agentfl-lsp/localizer"
)

var titles = map[mistakes.Setting]string{
	mistakes.Only:      "The only edit",
	mistakes.Among:     "Among eight harmless edits",
	mistakes.Off:       "`--changes off`",
	mistakes.Committed: "Committed, beside eight harmless edits",
}

// groupings name the group of a mistake.
var groupings = map[string]func(mistakes.Edit) string{
	"program": func(e mistakes.Edit) string { return e.Program },
	"kind":    func(e mistakes.Edit) string { return e.Kind },
	"mistake": func(e mistakes.Edit) string { return e.ID + " " + e.Kind },
}

// report says which table to print.
type report struct{ holdOut, by string }

// print writes Markdown, in percent.
func (r report) print(w io.Writer, c *collector) error {
	if !slices.Contains([]string{"kind", "program", "none"}, r.holdOut) || r.by != "" && groupings[r.by] == nil {
		return errors.New("--hold-out takes kind, program or none, and --by program, kind or mistake")
	}
	var out strings.Builder
	confidence := corpus.BandsHeader
	for _, evidence := range []corpus.Evidence{corpus.Traced, corpus.Untraced} {
		scorer, err := r.scorer(c, evidence)
		if err != nil {
			return err
		}
		fmt.Fprintf(&out, "| Setting, %s | Mistakes | First | Top 3 | Top 5 | First, line marked | Innocent first at 0.6 | One fault |\n|---|---|---|---|---|---|---|---|\n", evidence)
		for _, setting := range mistakes.Settings {
			cases, err := c.store.Cases(c.chosen, setting, evidence == corpus.Traced)
			if err != nil {
				return err
			} else if len(cases) == 0 {
				return errNotCollected
			}
			groups := map[string][]mistakes.Outcome{}
			var bands corpus.Bands
			for _, one := range cases {
				outcome := one.Score(scorer(one))
				bands.Add(outcome.Shown, outcome.Place)
				groups[""] = append(groups[""], outcome)
				if r.by != "" {
					name := groupings[r.by](one.Mistake)
					groups[name] = append(groups[name], outcome)
				}
			}
			confidence += bands.Row(fmt.Sprintf("%s, %s", titles[setting], evidence))
			for _, name := range slices.Sorted(maps.Keys(groups)) {
				out.WriteString(row(cmp.Or(name, titles[setting]), groups[name]))
			}
		}
		out.WriteString("\n")
	}
	out.WriteString(confidence + "\n")
	if err := pairs(&out, c.store, c.chosen.Pairs); err != nil {
		return err
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// scorer returns what gives the confidence of a case's suspects.
func (r report) scorer(c *collector, evidence corpus.Evidence) (func(mistakes.Case) corpus.Scorer, error) {
	if r.holdOut == "none" {
		return func(mistakes.Case) corpus.Scorer { return mistakes.Confidence }, nil
	}
	priors, err1 := training.Priors()
	manifest, err2 := corpus.Read(corpus.ManifestPath)
	ofBugs, err3 := training.Bugs(c.libraries, manifest.Part(false), evidence)
	ofMistakes, err4 := training.Mistakes(c.store, c.all, evidence)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return nil, err
	} else if len(ofBugs) == 0 {
		return nil, errors.New("the weights are fitted on the libraries too: run `go run ./bench/accuracy collect`, or give --hold-out none")
	}
	fits := fit.HeldOut(slices.Concat(ofBugs, ofMistakes), priors[evidence])
	return func(one mistakes.Case) corpus.Scorer {
		return fits(groupings[r.holdOut](one.Mistake)).Among(one.Fault().Suspects)
	}, nil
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
			results[i], errs[i] = store.Result(id, mistakes.Only, true)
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
