package gather

import (
	"fmt"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
)

// gaps collects the failures whose traces cannot be used, to say so once for each reason.
type gaps struct{ otherwise, partial gap }

type gap struct {
	tests map[string]bool
	// detail is that of the first.
	detail string
}

func (g *gap) add(t *Test, detail string) {
	if g.tests == nil {
		g.tests, g.detail = map[string]bool{}, detail
	}
	g.tests[t.Class+"."+t.Name] = true
}

// usableTrace returns a failure's trace, or nil if it has none that tells more than its report does.
func (g *gaps) usableTrace(t *Test, record store.Record, stacks [][]evidence.Frame, reached []code.Reach) *evidence.Trace {
	switch {
	case record.Trace == nil || record.Doubt.Kind == store.Passed:
	case record.Doubt.Kind == store.FailedOtherwise:
		g.otherwise.add(t, record.Doubt.Detail)
	case record.Doubt.Kind == store.Partial:
		g.partial.add(t, record.Doubt.Detail)
	default:
		missing := missingFrom(record.Trace, stacks, reached)
		if missing == nil {
			return record.Trace
		}
		g.partial.add(t, missing.Class.Name)
	}
	return nil
}

// missingFrom returns production code that a failure leads to, if its trace holds none at all.
func missingFrom(trace *evidence.Trace, stacks [][]evidence.Frame, reached []code.Reach) *code.Element {
	if slices.ContainsFunc(trace.Runs, func(r *evidence.Run) bool { return !r.Element.Test }) {
		return nil
	}
	for c := range (&evidence.Footprint{Frames: stacks, Reached: reached}).Candidates() {
		if !c.Element.Test {
			return c.Element
		}
	}
	return nil
}

func (g *gaps) warnings() (warnings []string) {
	if g.otherwise.tests != nil {
		warnings = append(warnings, fmt.Sprintf("The re-run of %s did not fail as the report says, but with %q. Its trace is not used. "+
			"If your own run had a profile or a property, pass that as a build argument.", some(g.otherwise.tests), g.otherwise.detail))
	}
	if g.partial.tests != nil {
		warnings = append(warnings, fmt.Sprintf("The trace of %s shows nothing of %s, which the failure leads to. It is ranked from its report.",
			some(g.partial.tests), g.partial.detail))
	}
	return warnings
}
