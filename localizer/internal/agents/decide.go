package agents

import (
	"slices"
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
	// mostBlamed is how many of the suspects that one round of reviewers blames get the next.
	mostBlamed = 2
	mostRounds = 3
)

// judge answers each round of questions.
type judge interface {
	// review also returns the places of what the reviewers blame instead.
	review(places []int) (verdicts []Verdict, blamed []int)
	compare(asked []comparison) []int
}

// comparison asks which of some suspects is at fault. No two of a fault are equal.
type comparison struct {
	order    []int
	reworded bool
	sample   int
}

// agenda says which of size suspects to review: first, and wider if all of those are clean.
type agenda struct {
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

func decide(j judge, d agenda) decision {
	buggy, clean := reviewInRounds(j, d)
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

// reviewInRounds goes on to what the reviewers blame, and widens once if they find nothing.
func reviewInRounds(j judge, d agenda) (buggy, clean []int) {
	var seen []int
	unseen := func(place int) bool { return !slices.Contains(seen, place) }
	for n, round := 1, d.first; len(round) > 0; n++ {
		verdicts, blamed := j.review(round)
		for i, verdict := range verdicts {
			switch verdict {
			case Buggy:
				buggy = append(buggy, round[i])
			case Clean:
				clean = append(clean, round[i])
			}
		}
		if n == mostRounds || n > 1 && len(buggy) > 0 {
			break
		}
		seen = append(seen, round...)
		round = head(distinct(filtered(blamed, unseen)), mostBlamed)
		if n == 1 && len(buggy) == 0 && len(clean) > 0 {
			round = head(distinct(append(round, d.wider...)), max(len(d.wider), len(round)))
		}
	}
	return buggy, clean
}

// contest compares the methods judged buggy with the evidence's leader.
func contest(j judge, d agenda, buggy, clean []int) decision {
	batch := head(distinct(slices.Concat([]int{0}, buggy)), mostBatch)
	batch = head(distinct(slices.Concat(batch, slices.Sorted(slices.Values(clean)))), max(len(batch), leastBatch))

	opening := 2 * min(max(d.votes, 1), mostVotes)
	first, second := comparisons(batch, 0, opening, false), comparisons(batch, opening, 2, true)
	// One method alone is likely to win the first round, so the second does not wait for that.
	if len(buggy) == 1 {
		picks := j.compare(slices.Concat(first, second))
		if 2*count(picks[:opening], buggy[0]) <= opening {
			return decision{}
		}
		return backing(buggy[0], picks)
	}
	picks := j.compare(first)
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

	// A model that blames several methods must also show that it can blame none: one that always
	// picks the longest, say, would win every comparison with it.
	decoys := decoys(d.size, buggy, clean)
	if len(decoys) > 0 {
		second = append(second, comparison{order: decoys})
	} else if len(buggy) >= leastBatch {
		return decision{}
	}
	more := j.compare(second)
	if len(decoys) > 0 && more[2] != noneOfThem {
		return decision{}
	}
	return backing(winner, append(picks, more[:2]...))
}

func backing(winner int, picks []int) decision {
	switch wins := count(picks, winner); {
	case 5*wins >= 4*len(picks):
		return decision{winner: winner, support: confirmed}
	case 2*wins > len(picks):
		return decision{winner: winner, support: favoured}
	default:
		return decision{}
	}
}

// comparisons returns n orders of the batch, going on from an earlier call's. Each moves every method
// to another position. Once the orders run out, answers are drawn at random.
func comparisons(batch []int, from, n int, reworded bool) []comparison {
	var out []comparison
	for k := from; k < from+n; k++ {
		turn := k % len(batch)
		b := comparison{order: slices.Concat(batch[turn:], batch[:turn]), reworded: reworded}
		if k/len(batch)%2 == 1 && len(batch) > 2 {
			slices.Reverse(b.order)
		}
		b.sample = len(filtered(out, func(earlier comparison) bool { return slices.Equal(earlier.order, b.order) }))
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
