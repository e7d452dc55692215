package agents

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

const simulatedSize = 20

// simulated is a model reduced to its habits. fault and taste change with each bug.
type simulated struct {
	buggy func(m *simulated, place int) bool
	pick  func(m *simulated, order []int) int

	*rand.Rand
	fault  int
	taste  []int
	rounds int
	asked  []comparison
}

func (m *simulated) review(places []int) ([]Verdict, []int) {
	m.rounds++
	return mapped(places, func(place int) Verdict {
		if m.buggy(m, place) {
			return Buggy
		}
		return Clean
	}), nil
}

func (m *simulated) compare(asked []comparison) []int {
	m.rounds++
	m.asked = append(m.asked, asked...)
	return mapped(asked, func(b comparison) int { return m.pick(m, b.order) })
}

func always(*simulated, int) bool           { return true }
func never(*simulated, int) bool            { return false }
func coin(m *simulated, _ int) bool         { return m.IntN(2) == 0 }
func truly(m *simulated, place int) bool    { return place == m.fault }
func firstOf(_ *simulated, order []int) int { return order[0] }
func lastOf(_ *simulated, order []int) int  { return order[len(order)-1] }
func anyOf(m *simulated, order []int) int   { return order[m.IntN(len(order))] }

func anyOrNone(m *simulated, order []int) int {
	return anyOf(m, slices.Concat(order, []int{noneOfThem}))
}

// favourite is consistent but knows nothing, like a model that prefers long methods.
func favourite(m *simulated, order []int) int {
	return slices.MaxFunc(order, func(a, b int) int { return m.taste[a] - m.taste[b] })
}

func theFault(m *simulated, order []int) int {
	if slices.Contains(order, m.fault) {
		return m.fault
	}
	return noneOfThem
}

// simulate returns the percentages of bugs with the fault first and in the top five, before and after
// the review. Each fault is drawn by its ranking's confidences, so those are calibrated. The triage finds
// it with the chance navigates, and otherwise picks at random.
func simulate(t *testing.T, m *simulated, size, votes int, navigates float64) (before, after [2]float64) {
	t.Helper()
	const bugs = 2000
	m.Rand = rand.New(rand.NewPCG(1, uint64(size)))
	methods := make([]code.Element, size)
	for range bugs {
		suspects := make([]rank.Suspect, size)
		steepness, sum := 0.7+2*m.Float64(), 0.0
		for i := range suspects {
			score := -steepness * math.Log(float64(i+1))
			suspects[i] = rank.Suspect{Candidate: evidence.Candidate{Element: &methods[i]}, Score: score}
			if sum += math.Exp(score); m.Float64() < math.Exp(score)/sum {
				m.fault = i
			}
		}
		m.taste, m.rounds, m.asked = m.Perm(size), 0, nil
		related := head(m.Perm(size), 1+m.IntN(relatedSize))
		if m.Float64() < navigates {
			related[0] = m.fault
		}
		first, wider := rounds(size, related, nil)
		suspects = fuse(suspects, decide(m, agenda{size, first, wider, votes}))

		if questions := distinct(mapped(m.asked, func(b comparison) string { return fmt.Sprint(b) })); m.rounds > 4 || len(questions) < len(m.asked) {
			t.Fatalf("took %d rounds after the triage, and asked %v", m.rounds, m.asked)
		}
		for i, top := range []int{1, 5} {
			if m.fault < top {
				before[i] += 100.0 / bugs
			}
			if slices.Contains(rank.Elements(head(suspects, top)), &methods[m.fault]) {
				after[i] += 100.0 / bugs
			}
		}
	}
	return before, after
}

func TestIgnorantModelsLeaveTheRankingAsGood(t *testing.T) {
	for _, test := range []struct {
		name  string
		model simulated
		loss  float64
	}{
		{"no", simulated{buggy: never, pick: firstOf}, 0},
		{"yes, first", simulated{buggy: always, pick: firstOf}, 0},
		{"yes, last", simulated{buggy: always, pick: lastOf}, 0},
		{"yes, random", simulated{buggy: always, pick: anyOrNone}, 1},
		{"yes, favourite", simulated{buggy: always, pick: favourite}, 0},
		{"random", simulated{buggy: coin, pick: anyOrNone}, 1},
		{"random, never none", simulated{buggy: coin, pick: anyOf}, 1},
		{"random, favourite", simulated{buggy: coin, pick: favourite}, 3},
	} {
		for _, c := range []struct{ size, votes int }{{simulatedSize, 1}, {simulatedSize, 3}, {roundSize, 1}} {
			before, after := simulate(t, &test.model, c.size, c.votes, 0)
			t.Logf("%s, %+v: top 1 and 5 go from %.1f to %.1f", test.name, c, before, after)
			if before[0]-after[0] > test.loss || before[1]-after[1] > test.loss {
				t.Errorf("%s, %+v: lost more than %v points", test.name, c, test.loss)
			}
		}
	}
}

func TestAModelThatKnowsAlwaysWins(t *testing.T) {
	blamesCallerToo := func(m *simulated, place int) bool { return place == m.fault || place == m.taste[0] }
	for _, m := range []simulated{{buggy: truly, pick: theFault}, {buggy: blamesCallerToo, pick: theFault}} {
		for _, size := range []int{1, 2, 3, simulatedSize} {
			if _, after := simulate(t, &m, size, 1, 1); after[0] < 99.99 {
				t.Errorf("among %d suspects the fault came first in %.1f%%", size, after[0])
			}
		}
	}
}

func TestAFallibleModelHelps(t *testing.T) {
	const right = 0.85
	m := simulated{
		buggy: func(m *simulated, place int) bool { return truly(m, place) == (m.Float64() < right) },
		pick: func(m *simulated, order []int) int {
			if m.Float64() < right {
				return theFault(m, order)
			}
			return anyOrNone(m, order)
		},
	}
	before, once := simulate(t, &m, simulatedSize, 1, right)
	_, voted := simulate(t, &m, simulatedSize, 5, right)
	t.Logf("top 1 and 5 go from %.1f to %.1f, and with five votes to %.1f", before, once, voted)
	if once[0] < before[0]+15 || voted[0] < once[0]+3 {
		t.Error("want a gain of 15 points, and 3 more from voting")
	}
}
