package agents

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// One answer never moves the ranking, because a weak model gives it as firmly as a good one. Only
// agreement between questions that do not see each other's answers does, and it takes more of that
// to overturn the evidence than chance, a favourite position or a favourite method would give.
//
// Suspects are known here by their place in the evidence ranking, whose leader is 0.

// What a comparison gives, other than a place.
const (
	noneOfThem = -1
	noAnswer   = -2
)

const (
	leastBatch = 3
	mostBatch  = 4
	mostVotes  = 10
)

// judge answers each round of questions.
type judge interface {
	review(places []int) []rank.Verdict
	compare(ballots []ballot) []int
}

// ballot is one comparison. No two ballots of a fault are equal.
type ballot struct {
	order    []int
	reworded bool
	sample   int
}

// docket says which of size suspects to review: first, and wider if all of those are clean.
type docket struct {
	size         int
	first, wider []int
	votes        int
}

// support is how firmly the answers back one suspect.
type support uint8

const (
	unsupported support = iota
	// favoured is a suspect judged buggy that won most comparisons, or the leader judged buggy alone.
	favoured
	// confirmed is one that won at least four comparisons, and four in five.
	confirmed
)

type decision struct {
	winner  int
	support support
	// indiscriminate is set if the model judged everything buggy, and then singled out nothing.
	indiscriminate bool
}

func decide(j judge, d docket) decision {
	var buggy, clean []int
	for _, round := range [][]int{d.first, d.wider} {
		for i, verdict := range j.review(round) {
			switch verdict {
			case rank.Buggy:
				buggy = append(buggy, round[i])
			case rank.Clean:
				clean = append(clean, round[i])
			}
		}
		if len(buggy) > 0 || len(clean) == 0 {
			break
		}
	}
	switch {
	case len(buggy) == 0:
		return decision{}
	case slices.Equal(buggy, []int{0}):
		if len(clean) == 0 {
			return decision{}
		}
		return decision{support: favoured}
	}
	result := contest(j, d, buggy, clean)
	result.indiscriminate = result.support == unsupported && len(clean) == 0 && len(buggy) >= leastBatch
	return result
}

// contest compares the methods judged buggy with the evidence's leader.
func contest(j judge, d docket, buggy, clean []int) decision {
	batch := head(distinct(slices.Concat([]int{0}, buggy)), mostBatch)
	batch = head(distinct(slices.Concat(batch, slices.Sorted(slices.Values(clean)))), max(len(batch), leastBatch))

	opening := 2 * min(max(d.votes, 1), mostVotes)
	picks := j.compare(ballots(batch, 0, opening, false))
	place := slices.IndexFunc(buggy, func(place int) bool { return 2*count(picks, place) > len(picks) })
	if place < 0 {
		return decision{}
	}
	winner := buggy[place]
	if winner == 0 {
		if len(clean) < len(buggy) {
			return decision{}
		}
		return decision{support: favoured}
	}

	second := ballots(batch, opening, 2, true)
	// A model that blames several methods must also show that it can blame none: one that always
	// picks the longest, say, would win every comparison with it.
	controlled := len(buggy) > 1
	if controlled {
		decoys := decoys(d.size, buggy, clean)
		if controlled = len(decoys) > 0; controlled {
			second = append(second, ballot{order: decoys})
		} else if len(buggy) >= leastBatch {
			return decision{}
		}
	}
	more := j.compare(second)
	if controlled && more[2] != noneOfThem {
		return decision{}
	}
	picks = append(picks, more[:2]...)
	switch wins := count(picks, winner); {
	case 5*wins >= 4*len(picks):
		return decision{winner: winner, support: confirmed}
	case 2*wins > len(picks):
		return decision{winner: winner, support: favoured}
	default:
		return decision{}
	}
}

// ballots returns n orders of the batch, going on from an earlier call's. Each moves every method
// to another position. Once the orders run out, answers are drawn at random.
func ballots(batch []int, from, n int, reworded bool) []ballot {
	var out []ballot
	for k := from; k < from+n; k++ {
		turn := k % len(batch)
		b := ballot{order: slices.Concat(batch[turn:], batch[:turn]), reworded: reworded}
		if k/len(batch)%2 == 1 && len(batch) > 2 {
			slices.Reverse(b.order)
		}
		b.sample = len(filtered(out, func(earlier ballot) bool { return slices.Equal(earlier.order, b.order) }))
		out = append(out, b)
	}
	return out
}

// decoys returns up to two suspects that are very likely innocent.
func decoys(size int, buggy, clean []int) []int {
	places := slices.Sorted(slices.Values(clean))
	slices.Reverse(places)
	for place := size - 1; place >= 0; place-- {
		if !slices.Contains(buggy, place) {
			places = append(places, place)
		}
	}
	return head(distinct(places), 2)
}

func count(picks []int, place int) int {
	return len(filtered(picks, func(pick int) bool { return pick == place }))
}

// fuse moves the winner. Scores are logits: a favoured suspect's odds grow by half, and a confirmed
// one's become twice those of all others together. The others keep their order.
func fuse(suspects []rank.Suspect, d decision) {
	if d.support == unsupported {
		return
	}
	winner := &suspects[d.winner]
	gain := math.Log(1.5)
	if d.support == confirmed {
		best, others := suspects[0].Score, 0.0
		for i, s := range suspects {
			if i != d.winner {
				others += math.Exp(s.Score - best)
			}
		}
		gain = best + math.Log(2*others) - winner.Score
	}
	winner.Score += gain

	var before, after float64
	best := max(suspects[0].Score, winner.Score)
	for _, s := range suspects {
		before += s.Confidence
		after += math.Exp(s.Score - best)
	}
	for i := range suspects {
		suspects[i].Confidence = before * math.Exp(suspects[i].Score-best) / after
	}
	slices.SortStableFunc(suspects, func(a, b rank.Suspect) int { return cmp.Compare(b.Score, a.Score) })
}
