package rank

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// Faults splits the failures into faults, and ranks the suspects of each.
func Faults(e *evidence.Evidence) []Fault {
	r := newRanker(e)
	var faults []Fault
	for _, views := range r.split() {
		g := r.group(views)
		faults = append(faults, g.fault(g.score()))
	}
	return faults
}

// OneFault ranks the suspects as if all failures had one cause.
func OneFault(e *evidence.Evidence) Fault {
	r := newRanker(e)
	g := r.group(r.views)
	return g.fault(g.score())
}

// ByFormula ranks the methods that the failing tests ran by their coverage alone, as one fault.
// The formula's value is the score, and no confidence is given.
func ByFormula(e *evidence.Evidence, name string) Fault {
	r := newRanker(e)
	g := r.group(r.views)
	var suspects []Suspect
	for _, m := range g.candidates {
		if counts := g.matrix.Element(m); counts.Failing > 0 && !m.Class.Test {
			score := spectrum.Formulas[name](counts)
			suspects = append(suspects, Suspect{Element: m, Score: score, Signals: map[string]float64{name: score}})
		}
	}
	sortSuspects(suspects)
	return g.fault(suspects)
}

// ranker holds what all faults share.
type ranker struct {
	*evidence.Evidence
	views             []*view
	passing           spectrum.Tally
	classWords, stems func(string) []string
	vocabulary        *vocabulary
}

func newRanker(e *evidence.Evidence) *ranker {
	r := &ranker{Evidence: e, classWords: memo(classWords), stems: memo(stems)}
	var counting sync.WaitGroup
	defer counting.Wait()
	counting.Go(func() { r.passing = spectrum.Count(e.Passing) })
	r.vocabulary = newVocabulary(e.Bodies, r.stems)
	for _, f := range e.Failures {
		v := newView(f)
		r.measure(v)
		r.views = append(r.views, v)
	}
	return r
}

// group is a set of failures that are ranked together.
type group struct {
	*ranker
	failures []*evidence.Failure
	// views holds the traced failures, or all if none was traced: a guess from source must not
	// dilute a trace.
	views      []*view
	traced     bool
	matrix     spectrum.Matrix
	candidates []*code.Element
}

func (r *ranker) group(views []*view) *group {
	g := &group{ranker: r}
	var traces []*evidence.Trace
	for _, v := range views {
		g.failures = append(g.failures, v.Failure)
		if v.Trace != nil {
			g.views = append(g.views, v)
			traces = append(traces, v.Trace)
		}
	}
	if g.traced = len(traces) > 0; !g.traced {
		g.views = views
	}
	g.matrix = spectrum.Matrix{Failing: spectrum.Count(traces), Passing: r.passing}

	seen := map[*code.Element]bool{}
	for _, v := range g.views {
		for _, m := range v.Methods() {
			// Test code is a suspect only once it has been edited.
			if !seen[m] && (!m.Class.Test || r.Changed[m] != "") {
				seen[m] = true
				g.candidates = append(g.candidates, m)
			}
		}
	}
	return g
}

// score returns the candidates in order, with their confidence.
func (g *group) score() []Suspect {
	suspects := make([]Suspect, len(g.candidates))
	for i, m := range g.candidates {
		suspects[i] = Suspect{Element: m, Score: g.signals(m).score(g.weights())}
	}
	sortSuspects(suspects)
	var sum float64
	for i := range suspects {
		suspects[i].Confidence = math.Exp(suspects[i].Score - suspects[0].Score)
		sum += suspects[i].Confidence
	}
	for i := range suspects {
		suspects[i].Confidence /= sum
	}
	return suspects
}

func (g *group) fault(suspects []Suspect) Fault {
	for i := range suspects {
		s := &suspects[i]
		if s.Signals == nil {
			s.Signals = g.signals(s.Element).named()
		}
		s.Lines = g.suspectLines(s.Element)
		s.Facts = g.facts(s)
		s.Path = g.path(s.Element)
	}
	return Fault{Failures: g.failures, Suspects: suspects}
}

func sortSuspects(suspects []Suspect) {
	slices.SortFunc(suspects, func(a, b Suspect) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return bySource(a.Element, b.Element)
	})
}

func bySource(a, b *code.Element) int {
	return cmp.Or(cmp.Compare(a.Class.Path, b.Class.Path), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Kind, b.Kind))
}
