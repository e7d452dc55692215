package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/fit"
	"github.com/agentfl/agentfl-lsp/bench/training"
)

// tables prints the scores of samples in Markdown.
type tables struct {
	out     io.Writer
	samples map[corpus.Evidence]*sample
	// ours gives weights that were not fitted on a library.
	ours map[corpus.Evidence]func(library string) fit.Weights
}

// table leaves out bugs with no result, and says so. Those set aside are scored with the weights that ship.
func table(out io.Writer, store corpus.Store, bugs []corpus.Bug, aside bool) error {
	samples, err := loadSamples(store, bugs)
	if err != nil {
		return err
	}
	shipped, err := training.Shipped()
	if err != nil {
		return err
	}
	t := tables{out, samples, map[corpus.Evidence]func(string) fit.Weights{}}
	for evidence, s := range samples {
		if t.ours[evidence] = func(string) fit.Weights { return shipped[evidence] }; !aside {
			t.ours[evidence] = fit.HeldOut(s.all, s.prior)
		}
	}
	for _, part := range sets {
		t.rankings(part)
	}
	t.experiments()
	t.libraries()
	t.confidence()
	t.splits()
	if missing := len(bugs) - len(samples[corpus.Traced].cases); missing > 0 {
		fmt.Fprintf(out, "Left out for lack of a result: %d of %d bugs.\n", missing, len(bugs))
	}
	return nil
}

// places ranks some cases of the samples.
func (t tables) places(r ranking, some []int) (places []corpus.Place) {
	for _, i := range some {
		c, score := t.samples[r.evidence].cases[i], r.score
		if score == nil {
			score = t.ours[r.evidence](c.Library).Score
		}
		places = append(places, c.place(score))
	}
	return places
}

func top(places []corpus.Place, k int) corpus.Estimate {
	return corpus.Mean(places, func(p corpus.Place) float64 { return p.Top(k) })
}

func (t tables) rankings(part set) {
	some := t.samples[corpus.Traced].in(part)
	if len(some) == 0 {
		return
	}
	fmt.Fprintf(t.out, "| %s (%d) | Top 1, %% | Top 3 | Top 5 | Top 10 | MRR |\n|---|---|---|---|---|---|\n", part.name, len(some))
	for _, r := range rankings {
		places := t.places(r, some)
		fmt.Fprintf(t.out, "| %s |", r.name)
		for _, k := range []int{1, 3, 5, 10} {
			e := top(places, k)
			fmt.Fprintf(t.out, " %.0f (%.0f–%.0f) |", 100*e.Mean, 100*e.Low, 100*e.High)
		}
		fmt.Fprintf(t.out, " %.2f |\n", corpus.Mean(places, corpus.Place.Reciprocal).Mean)
	}
	fmt.Fprintln(t.out)
}

// row gives top 1 and top 5 of our rankings with each kind of evidence.
func (t tables) row(name string, some []int, evidence ...corpus.Evidence) {
	if len(some) == 0 {
		return
	}
	fmt.Fprintf(t.out, "| %s (%d) |", name, len(some))
	for _, e := range evidence {
		places := t.places(ranking{evidence: e}, some)
		fmt.Fprintf(t.out, " %.0f / %.0f |", 100*top(places, 1).Mean, 100*top(places, 5).Mean)
	}
	fmt.Fprintln(t.out)
}

func (t tables) experiments() {
	s := t.samples[corpus.Traced]
	fmt.Fprint(t.out, "| Top 1 / top 5, %, where experiments ran | Without them | With them |\n|---|---|---|\n")
	for _, part := range sets {
		t.row(part.name, slices.DeleteFunc(s.in(part), func(i int) bool { return !s.cases[i].experimented }), corpus.Traced, corpus.Experimented)
	}
	fmt.Fprintln(t.out)
}

func (t tables) libraries() {
	s, libraries := t.samples[corpus.Traced], map[string][]int{}
	for _, i := range s.in(realBugs) {
		libraries[s.cases[i].Library] = append(libraries[s.cases[i].Library], i)
	}
	fmt.Fprint(t.out, "| Top 1 / top 5, %, of real bugs | No trace | Traced |\n|---|---|---|\n")
	for _, name := range slices.Sorted(maps.Keys(libraries)) {
		t.row(name, libraries[name], corpus.Untraced, corpus.Traced)
	}
	fmt.Fprintln(t.out)
}

func (t tables) confidence() {
	fmt.Fprint(t.out, corpus.BandsHeader)
	for _, evidence := range []corpus.Evidence{corpus.Traced, corpus.Untraced, corpus.Experimented} {
		s := t.samples[evidence]
		for _, part := range sets {
			var bands corpus.Bands
			for _, i := range s.in(part) {
				if c := s.cases[i]; len(c.Suspects) > 0 && (c.experimented || evidence != corpus.Experimented) {
					weights := t.ours[evidence](c.Library)
					bands.Add(slices.Max(weights.Confidence(c.Suspects)), c.place(weights.Score))
				}
			}
			fmt.Fprint(t.out, bands.Row(fmt.Sprintf("%s, %s", part.name, evidence)))
		}
	}
	fmt.Fprintln(t.out)
}

func (t tables) splits() {
	s := t.samples[corpus.Traced]
	for _, part := range sets {
		var several, split int
		for _, i := range s.in(part) {
			if s.cases[i].failures > 1 {
				several++
			}
			if s.cases[i].faults > 1 {
				split++
			}
		}
		if several > 0 {
			fmt.Fprintf(t.out, "%s: %d of the %d that fail several tests were split into several faults.\n", part.name, split, several)
		}
	}
}
