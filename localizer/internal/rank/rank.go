package rank

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// comparedFaults is how many faults are held against each other, and against their nearest passing test.
const comparedFaults = 20

// Faults splits the failures into faults, and ranks the suspects of each. The error is ctx's.
func Faults(ctx context.Context, e *evidence.Evidence) (faults []Fault, err error) {
	for _, part := range byVerdict(e) {
		r := newRanker(ctx, part, nil)
		groups := [][]*cohort{r.cohorts}
		if v := verdictOf(part.Failures[0]); v.proof == nil && v.spoiler == "" {
			if groups, err = r.split(ctx); err != nil {
				return nil, err
			}
			if groups, r.weakestBond, err = r.join(ctx, groups); err != nil {
				return nil, err
			}
		}
		own, err := r.faults(ctx, true, groups...)
		if err != nil {
			return nil, err
		}
		faults = append(faults, own...)
	}
	return faults, ctx.Err()
}

// OneFault ranks the suspects as if all failures had one cause.
func OneFault(ctx context.Context, e *evidence.Evidence) ([]Fault, error) {
	r := newRanker(ctx, e, nil)
	return r.faults(ctx, false, r.cohorts)
}

// ByFormula ranks the elements that the failing tests ran by their coverage alone, as one fault.
// The formula's value is the score, and no confidence is given.
func ByFormula(ctx context.Context, e *evidence.Evidence, name string) ([]Fault, error) {
	r := newRanker(ctx, e, &formula{name, spectrum.Formulas[name]})
	return r.faults(ctx, false, r.cohorts)
}

// ranker holds what all faults share. It does not change once they are split.
type ranker struct {
	*evidence.Evidence
	// formula is nil unless it alone ranks.
	formula *formula
	cohorts []*cohort
	// edited holds the edited elements, in the order of their places.
	edited  []*code.Element
	passing spectrum.Tally
	// weakestBond is the signal bond.
	weakestBond float64
	*vocabulary
	// tables holds the memory of finished passes.
	tables sync.Pool
}

type formula struct {
	name  string
	score spectrum.Formula
}

// newRanker's result is not whole if ctx has ended.
func newRanker(ctx context.Context, e *evidence.Evidence, formula *formula) *ranker {
	r := &ranker{Evidence: e, formula: formula, cohorts: newCohorts(e.Failures), edited: slices.SortedFunc(maps.Keys(e.Edits), code.CompareElements)}
	var counting sync.WaitGroup
	defer counting.Wait()
	counting.Go(func() { r.passing = spectrum.Count(e.Passing) })
	r.vocabulary = newVocabulary(ctx, e.Bodies, formula == nil)
	r.tables.New = func() any { return r.newTable() }
	return r
}

// faults ranks each group. withTrials says whether its failures share what trials showed.
func (r *ranker) faults(ctx context.Context, withTrials bool, groups ...[]*cohort) ([]Fault, error) {
	t := r.tables.Get().(*table)
	defer func() { r.tables.Put(t) }()
	faults := make([]Fault, len(groups))
	for i, cohorts := range groups {
		g := r.group(cohorts)
		if g.traced && r.formula == nil && i < comparedFaults {
			g.nearest = r.nearestTo(g.counted[0].Trace)
		}
		if err := t.fill(ctx, g); err != nil {
			return nil, err
		}
		x := &explainer{group: g}
		faults[i] = Fault{Failures: g.failures, Suspects: t.ranking(), Explain: x.explain}
		if r.formula == nil {
			t.sharpen(faults[i].Suspects)
		}
		if len(g.counted) > manyCohorts {
			x.filled, t = t, r.newTable()
		}
		if r.formula == nil {
			least := g.blindSpot()
			if withTrials && g.follow(&faults[i]) {
				least = 0
			}
			faults[i].Unexplained = g.weigh(faults[i].Suspects, least)
		}
	}
	return faults, ctx.Err()
}

// ranking returns the table's candidates in order.
func (t *table) ranking() []Suspect {
	suspects := make([]Suspect, 0, len(t.rows))
	for i := range t.rows {
		if score, ok := t.score(&t.rows[i]); ok {
			suspects = append(suspects, Suspect{Candidate: t.rows[i].Candidate, Score: score, Loose: t.loose(&t.rows[i])})
		}
	}
	sortSuspects(suspects)
	if t.formula != nil {
		return suspects
	}
	// An enum's constants all run together, so one stands for those that nothing tells apart.
	shown := map[*code.Class]bool{}
	return slices.DeleteFunc(suspects, func(s Suspect) (folded bool) {
		if t.row(s.Element).isPlainInitializer() {
			folded, shown[s.Element.Class] = shown[s.Element.Class], true
		}
		return folded
	})
}

// isPlainInitializer reports whether nothing but the initializing of its class makes it a candidate.
func (r *row) isPlainInitializer() bool {
	return r.Element.Kind == code.KindStaticInitializer && r.Element.IsField() && r.Why&^evidence.Called == evidence.Ran && r.ties == nil && r.cure == nil
}

func sortSuspects(suspects []Suspect) {
	slices.SortFunc(suspects, func(a, b Suspect) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return code.CompareElements(a.Element, b.Element)
	})
}

// score returns a candidate's score, or false if a formula does not apply to it.
func (t *table) score(r *row) (float64, bool) {
	if t.formula != nil {
		counts := t.matrix.Of(r.Element).Counts
		return t.formula.score(counts), counts.Failing > 0 && !r.Element.Test
	}
	s := t.signals(r)
	return s.score(t.weights()), true
}
