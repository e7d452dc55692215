package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/fit"
)

var errNotCollected = errors.New("no bug has been collected: run `go run ./bench/accuracy collect` first")

// group holds, for each of rankings, the places of some bugs.
type group [][]corpus.Place

// with adds one bug of all.
func (g group) with(all group, bug int) group {
	if g == nil {
		g = make(group, len(all))
	}
	for i, places := range all {
		g[i] = append(g[i], places[bug])
	}
	return g
}

// table prints Markdown. It leaves out bugs with no result, and says so.
func table(out io.Writer, store corpus.Store, bugs []corpus.Bug) error {
	samples, err := loadSamples(store, bugs)
	if err != nil {
		return err
	}
	fits := map[corpus.Evidence]func(string) fit.Weights{}
	for evidence, s := range samples {
		fits[evidence] = fit.HeldOut(s.all, s.prior)
	}
	var all group
	for _, r := range rankings {
		all = append(all, samples[r.evidence].places(func(library string) corpus.Scorer {
			if r.score == nil {
				return fits[r.evidence](library).Score
			}
			return r.score
		}))
	}
	traced := samples[corpus.Traced]
	var hard group
	libraries := map[string]group{}
	for i, b := range traced.bugs {
		libraries[b.Library] = libraries[b.Library].with(all, i)
		if b.Hard() {
			hard = hard.with(all, i)
		}
	}
	printGroup(out, "All bugs", all)
	if hard != nil {
		printGroup(out, "Hard bugs", hard)
	}
	printLibraries(out, libraries)
	printConfidence(out, traced, fits[corpus.Traced])
	fmt.Fprintf(out, "\nOf %d bugs, %d were split into several faults when traced.\n", len(traced.bugs), traced.split)
	fmt.Fprintf(out, "Experiments ran on %d; the rest count in that row as they are traced.\n", samples[corpus.Experimented].experimented)
	if missing := len(bugs) - len(traced.bugs); missing > 0 {
		fmt.Fprintf(out, "Left out for lack of a result: %d of %d bugs.\n", missing, len(bugs))
	}
	return nil
}

// printConfidence says how often the first suspect is right, by the confidence that it was given.
func printConfidence(out io.Writer, s *sample, fits func(string) fit.Weights) {
	const bands = 4
	var places [bands][]corpus.Place
	for i, place := range s.places(func(library string) corpus.Scorer { return fits(library).Score }) {
		if e := s.examples[i]; len(e.Suspects) > 0 {
			band := min(int(bands*slices.Max(fits(e.Groups[0]).Confidence(e.Suspects))), bands-1)
			places[band] = append(places[band], place)
		}
	}
	fmt.Fprint(out, "\n| Confidence of the first suspect, traced | Bugs | Right, % |\n|---|---|---|\n")
	for band := bands - 1; band >= 0; band-- {
		fmt.Fprintf(out, "| %.2f to %.2f | %d | %.0f |\n", float64(band)/bands, float64(band+1)/bands, len(places[band]), 100*top(places[band], 1).Mean)
	}
}

func top(places []corpus.Place, k int) corpus.Estimate {
	return corpus.Mean(places, func(p corpus.Place) float64 { return p.Top(k) })
}

func printGroup(out io.Writer, title string, g group) {
	fmt.Fprintf(out, "| %s (%d) | Top 1, %% | Top 3 | Top 5 | Top 10 | MRR |\n|---|---|---|---|---|---|\n", title, len(g[0]))
	for i, r := range rankings {
		fmt.Fprintf(out, "| %s |", r.name)
		for _, k := range []int{1, 3, 5, 10} {
			e := top(g[i], k)
			fmt.Fprintf(out, " %.0f (%.0f–%.0f) |", 100*e.Mean, 100*e.Low, 100*e.High)
		}
		e := corpus.Mean(g[i], corpus.Place.Reciprocal)
		fmt.Fprintf(out, " %.2f (%.2f–%.2f) |\n", e.Mean, e.Low, e.High)
	}
	fmt.Fprintln(out)
}

func printLibraries(out io.Writer, libraries map[string]group) {
	fmt.Fprint(out, "| Top 1 / top 5, % |")
	for _, r := range rankings {
		fmt.Fprintf(out, " %s |", r.name)
	}
	fmt.Fprintf(out, "\n|---|%s\n", strings.Repeat("---|", len(rankings)))
	for _, name := range slices.Sorted(maps.Keys(libraries)) {
		fmt.Fprintf(out, "| %s (%d) |", name, len(libraries[name][0]))
		for _, places := range libraries[name] {
			fmt.Fprintf(out, " %.0f / %.0f |", 100*top(places, 1).Mean, 100*top(places, 5).Mean)
		}
		fmt.Fprintln(out)
	}
}
