package rank

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// plausible is the least share of the first suspect's confidence, going by one failure alone, at
// which an element can explain it.
const plausible = 0.01

// cause is an element with the cohorts that it can explain.
type cause struct {
	element  *code.Element
	explains []explained
	// worth is the sum for those that were in no fault when it was last worked out. It only falls.
	worth float64
}

// explained is a cohort's place, and how well a cause explains each of its failures.
type explained struct {
	cohort int
	worth  float64
}

// split groups the failures by cause. It takes the element that best explains the most failures,
// makes a fault of those and of any with the same root cause, and goes on with the rest.
// Failures with no candidate come last, together.
func (r *ranker) split(ctx context.Context) ([][]*cohort, error) {
	if len(r.cohorts) == 1 || len(r.cohorts) > 1 && !slices.ContainsFunc(r.cohorts, func(c *cohort) bool { return c.Cause == "" || c.Cause != r.cohorts[0].Cause }) {
		return [][]*cohort{r.cohorts}, nil
	}
	queue, err := r.causes(ctx)
	if err != nil {
		return nil, err
	}
	taken := make([]bool, len(r.cohorts))
	update := func(c *cause) {
		c.explains = slices.DeleteFunc(c.explains, func(e explained) bool { return taken[e.cohort] })
		c.worth = 0
		for _, e := range c.explains {
			for range r.cohorts[e.cohort].members {
				c.worth += e.worth
			}
		}
	}
	for _, c := range queue {
		update(c)
	}
	heap.Init(&queue)

	sameCause := map[string][]int{}
	for i, c := range r.cohorts {
		if c.Cause != "" {
			sameCause[c.Cause] = append(sameCause[c.Cause], i)
		}
	}
	var groups [][]*cohort
	take := func(places []int) {
		for _, i := range places {
			places = append(places, sameCause[r.cohorts[i].Cause]...)
			delete(sameCause, r.cohorts[i].Cause)
		}
		slices.Sort(places)
		var group []*cohort
		for _, i := range places {
			if !taken[i] {
				group, taken[i] = append(group, r.cohorts[i]), true
			}
		}
		if len(group) > 0 {
			groups = append(groups, group)
		}
	}
	for len(queue) > 0 && ctx.Err() == nil {
		best := queue[0]
		update(best)
		if heap.Fix(&queue, 0); queue[0] != best {
			continue
		}
		heap.Pop(&queue)
		var places []int
		for _, e := range best.explains {
			places = append(places, e.cohort)
		}
		take(places)
	}
	rest := make([]int, len(r.cohorts))
	for i := range rest {
		rest[i] = i
	}
	take(rest)
	return groups, ctx.Err()
}

// causes ranks each cohort alone, and returns what can explain any.
func (r *ranker) causes(ctx context.Context) (causes byWorth, err error) {
	t := r.tables.Get().(*table)
	defer r.tables.Put(t)
	byProfile := make([]*cause, len(r.profiles))
	var odds, sorted []float64
	for place, c := range r.cohorts {
		if err := t.fill(ctx, r.group([]*cohort{c.alone()})); err != nil {
			return nil, err
		}
		if len(t.rows) == 0 || c.Echo {
			continue
		}
		odds = odds[:0]
		for i := range t.rows {
			odds = append(odds, t.splitScore(&t.rows[i]))
		}
		best := slices.Max(odds)
		for i, score := range odds {
			odds[i] = math.Exp(score - best)
		}
		// A fixed order of adding keeps the order of the candidates from deciding a tie.
		sorted = append(sorted[:0], odds...)
		slices.Sort(sorted)
		var sum float64
		for _, o := range slices.Backward(sorted) {
			sum += o
		}
		floor := plausible * (1 / sum)
		for i := range t.rows {
			if confidence, number := odds[i]/sum, t.rows[i].profile.number; confidence >= floor {
				if byProfile[number] == nil {
					byProfile[number] = &cause{element: t.rows[i].Element}
					causes = append(causes, byProfile[number])
				}
				byProfile[number].explains = append(byProfile[number].explains, explained{place, math.Log1p(confidence / floor)})
			}
		}
	}
	return causes, nil
}

// splitScore leaves out an edit that the failure neither ran nor names. Such an edit outranks all else
// for any failure, and would make one fault of unrelated bugs.
func (t *table) splitScore(r *row) float64 {
	s := t.signals(r)
	if !t.seen(r) && s[editNamed] == 0 {
		clear(s[changed:bond])
	}
	return s.score(t.weights())
}

// byWorth is a heap with the best cause first.
type byWorth []*cause

func (q byWorth) Len() int      { return len(q) }
func (q byWorth) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *byWorth) Push(c any)   { *q = append(*q, c.(*cause)) }

func (q byWorth) Less(i, j int) bool {
	return q[i].worth > q[j].worth || q[i].worth == q[j].worth && code.CompareElements(q[i].element, q[j].element) < 0
}

func (q *byWorth) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
