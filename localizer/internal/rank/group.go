package rank

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// cohort is the failures that the ranking cannot tell apart. The first stands for them all.
type cohort struct {
	*evidence.Failure
	// members are places in the evidence's failures.
	members []int
	// detailed is set if the trace tells of calls.
	detailed bool
}

func newCohorts(failures []*evidence.Failure) []*cohort {
	type key struct {
		footprint                  *evidence.Footprint
		class, name, actual, cause string
		sawValue                   bool
	}
	var cohorts []*cohort
	byKey := map[key]*cohort{}
	detailed := memo((*evidence.Trace).Detailed)
	for i, f := range failures {
		k := key{footprint: f.Footprint, class: f.Class, cause: f.Cause}
		if f.Test == nil {
			k.name = f.Name
		}
		if detailed(f.Trace) {
			k.actual, k.sawValue = actualValue(f)
		}
		c := byKey[k]
		if c == nil {
			c = &cohort{Failure: f, detailed: detailed(f.Trace)}
			byKey[k], cohorts = c, append(cohorts, c)
		}
		c.members = append(c.members, i)
	}
	return cohorts
}

// alone returns the cohort of just its first failure.
func (c *cohort) alone() *cohort { return &cohort{c.Failure, c.members[:1], c.detailed} }

// group is a set of failures that are ranked together.
type group struct {
	*ranker
	failures []*evidence.Failure
	// counted holds the traced cohorts, or all if none was traced: a guess from source must not
	// dilute a trace. Nor must a failure that only echoes another.
	counted []*cohort
	traced  bool
	// nearest tallies the passing tests most like the first counted failure. It may be nil.
	nearest *spectrum.Tally
	// noneScore is the score of a cause that is no candidate.
	noneScore float64
}

func (r *ranker) group(cohorts []*cohort) *group {
	g := &group{ranker: r}
	var members []int
	for _, c := range cohorts {
		members = append(members, c.members...)
	}
	g.counted = prefer(cohorts, func(c *cohort) bool { return !c.Echo })
	g.counted = prefer(g.counted, func(c *cohort) bool { return c.Trace != nil })
	g.traced = g.counted[0].Trace != nil
	slices.Sort(members)
	for _, i := range members {
		g.failures = append(g.failures, r.Failures[i])
	}
	return g
}

// prefer returns the cohorts that are better, or all if none is.
func prefer(cohorts []*cohort, better func(*cohort) bool) []*cohort {
	if kept := slices.DeleteFunc(slices.Clone(cohorts), func(c *cohort) bool { return !better(c) }); len(kept) > 0 {
		return kept
	}
	return cohorts
}
