package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

const (
	// WatchedFaults is how many faults get values, and watchedSuspects how many suspects of each.
	WatchedFaults, watchedSuspects = 5, 5
	// patchedSuspects is how many suspects of a fault have small changes tried on them.
	patchedSuspects = 25
)

// settled reports whether trials have left passing tests nothing to tell about a fault.
func settled(f rank.Fault) bool {
	first := f.Failures[0]
	return first.Spoiler != nil || first.Undo != nil && len(first.Undo.Places) == 1
}

func watched(faults []rank.Fault) (elements []*code.Element) {
	for _, f := range faults[:min(len(faults), WatchedFaults)] {
		for i, s := range f.Suspects[:min(len(f.Suspects), patchedSuspects)] {
			// A proof may yet put any edit first.
			if (i < watchedSuspects || s.Why.Has(evidence.Edited) && s.Why.Has(evidence.Ran)) && s.Element.HasBody() && !slices.Contains(elements, s.Element) {
				elements = append(elements, s.Element)
			}
		}
	}
	return elements
}

// lacksValues reports whether a fault's first suspect ran, and was not watched.
func lacksValues(f rank.Fault) bool {
	return len(f.Suspects) > 0 && f.Suspects[0].Why.Has(evidence.Ran) && !slices.ContainsFunc(f.Failures, func(failure *evidence.Failure) bool {
		return slices.Contains(failure.Watched, f.Suspects[0].Element)
	})
}

// Lead is a suspect to make small changes in.
type Lead struct {
	*code.Element
	// Odds weighs it against the others, and Lines its lines that every traced failure ran. Lines is
	// nil if none ran any, as with a constant that the compiler copied.
	Odds  float64
	Lines map[int]float64
}

// Leads returns a fault's first suspects in production code. passing holds the traces of passing tests.
func Leads(f rank.Fault, passing []*evidence.Trace) (leads []Lead) {
	for _, s := range f.Suspects[:min(len(f.Suspects), patchedSuspects)] {
		if !s.Element.Test {
			// The ranking is surer of its first places than slips deserve.
			leads = append(leads, Lead{s.Element, math.Sqrt(s.Confidence), linesOf(s.Element, f.Failures, passing)})
		}
	}
	return leads
}

// Variants returns the small edits of the leads' lines, the likeliest first.
func Variants(leads []Lead, variants func(*code.Element) []code.Variant) (all []code.Variant) {
	for _, lead := range leads {
		own := variants(lead.Element)
		weigh(own, lead.Lines)
		for _, v := range own {
			if v.Odds *= lead.Odds; v.Odds > 0 {
				all = append(all, v)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b code.Variant) int { return cmp.Compare(b.Odds, a.Odds) })
	return all
}

// Patches returns the changes to try on a fault, the likeliest first: its proved undo, and then the
// variants of its suspects' lines.
func Patches(f rank.Fault, passing []*evidence.Trace, variants func(*code.Element) []code.Variant) (changes []code.Change) {
	if undo := f.Failures[0].Undo; undo != nil {
		changes = append(changes, undo.Change)
	}
	for _, v := range Variants(Leads(f, passing), variants) {
		changes = append(changes, code.Change{v.Hunk})
	}
	return changes
}

func linesOf(e *code.Element, failures []*evidence.Failure, passing []*evidence.Trace) map[int]float64 {
	count := func(traces []*evidence.Trace) map[int]int {
		counts := map[int]int{}
		for _, t := range traces {
			if i := slices.IndexFunc(t.Runs, func(r *evidence.Run) bool { return r.Element == e }); i >= 0 {
				for _, line := range t.Runs[i].Lines {
					counts[int(line)]++
				}
			}
		}
		return counts
	}
	var failing []*evidence.Trace
	for _, f := range failures {
		if f.Trace != nil {
			failing = append(failing, f.Trace)
		}
	}
	ran, passed := count(failing), count(passing)
	if len(ran) == 0 {
		return nil
	}
	weights := map[int]float64{}
	for line, n := range ran {
		if n == len(failing) {
			weights[line] = spectrum.Ochiai(spectrum.Counts{Failing: n, AllFailing: n, Passing: passed[line], AllPassing: len(passing)})
		}
	}
	return weights
}

// weigh multiplies the odds of one element's variants by their lines' weights. A long element shares its
// chance among more variants, though it also has more room for a slip.
func weigh(variants []code.Variant, lines map[int]float64) {
	var sum float64
	for i := range variants {
		v := &variants[i]
		if lines != nil {
			// A statement's later lines may have no code of their own.
			weight, own := lines[v.At+1]
			if !own {
				weight = lines[v.Statement] / 2
			}
			v.Odds *= weight
		}
		sum += v.Odds
	}
	for i := range variants {
		if sum > 0 {
			variants[i].Odds /= math.Sqrt(sum)
		}
	}
}
