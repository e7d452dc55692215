package proof

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/plan"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

// loadCost is about how many times longer a trial takes on newly loaded classes.
const loadCost = 4

type flip struct {
	trace.Inversion
	evidence.Cure
	// again is set if the test runs the branch just as often on classes that it has used before.
	again bool
	odds  float64
}

// invert tries the flips, the likeliest for their cost first.
func (x *experiment) invert(ctx context.Context, end time.Time) error {
	for _, f := range x.flips() {
		if time.Now().After(end) {
			break
		}
		if err := x.flip(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

func (x *experiment) flip(ctx context.Context, f flip) error {
	t := trial.Trial{Inversion: &f.Inversion, Again: f.again}
	o, err := x.run(ctx, t, x.failed[0])
	if err != nil {
		return err
	}
	swayed := !x.asEver(o)
	// An earlier trial may have left static state behind, and this one would then get the credit.
	if f.again && swayed {
		if sound, err := x.repeat(ctx); err != nil {
			return err
		} else if sound == nil {
			f.again = false
			return x.flip(ctx, f)
		}
	}
	if x.cured(o) {
		err = x.keep(ctx, t, f.Cure, f.Line)
	}
	if err != nil || f.again || !swayed || x.again == nil {
		return err
	}
	// What the inversion did to a cache would stay.
	_, err = x.run(ctx, trial.Trial{}, x.failed[0])
	return err
}

// flips inverts each branch that every failed test ran: always, the last time only, and the first time only.
func (x *experiment) flips() (all []flip) {
	for _, lead := range x.Leads {
		own := x.flipsOf(lead)
		var sum float64
		for _, f := range own {
			sum += f.odds
		}
		for _, f := range own {
			if f.odds *= lead.Odds / math.Sqrt(sum); !f.again {
				f.odds /= loadCost
			}
			all = append(all, f)
		}
	}
	slices.SortStableFunc(all, func(a, b flip) int { return cmp.Compare(b.odds, a.odds) })
	return all
}

func (x *experiment) flipsOf(lead plan.Lead) (flips []flip) {
	for _, b := range x.loaded.Branches {
		line := int(b.Line)
		if lead.Lines[line] == 0 || x.Suite.Resolve(b.Method, b.Line) != lead.Element {
			continue
		}
		again := x.again != nil && slices.ContainsFunc(x.again.Branches, func(other trace.Branch) bool { return other.Name == b.Name && other.Count == b.Count })
		add := func(nth int64, only string, odds float64) {
			flips = append(flips, flip{
				trace.Inversion{Branch: b.Name, Nth: nth, MaxSteps: x.maxSteps()},
				evidence.Cure{Frame: evidence.Frame{Element: lead.Element, Line: line}, Only: only}, again, odds * lead.Lines[line],
			})
		}
		if add(0, "", 1); b.Count > 1 {
			add(b.Count, "last", 0.5)
			add(1, "first", 0.3)
		}
	}
	return flips
}
