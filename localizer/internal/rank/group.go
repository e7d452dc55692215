package rank

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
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
		footprint           *evidence.Footprint
		class, name, actual string
		sawValue            bool
	}
	var cohorts []*cohort
	byKey := map[key]*cohort{}
	detailed := memo((*evidence.Trace).Detailed)
	for i, f := range failures {
		k := key{footprint: f.Footprint, class: f.Class}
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
	// dilute a trace.
	counted []*cohort
	traced  bool
}

func (r *ranker) group(cohorts []*cohort) *group {
	g := &group{ranker: r}
	var members []int
	for _, c := range cohorts {
		members = append(members, c.members...)
		if c.Trace != nil {
			g.counted = append(g.counted, c)
		}
	}
	if g.traced = len(g.counted) > 0; !g.traced {
		g.counted = cohorts
	}
	slices.Sort(members)
	for _, i := range members {
		g.failures = append(g.failures, r.Failures[i])
	}
	return g
}
