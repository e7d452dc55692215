package rank

import (
	"cmp"
	"math"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// experiments is what the small changes of one element did.
type experiments struct {
	// best is nil if none cured a failure.
	best *evidence.Cure
	evidence.Tally
}

func (t *table) addExperiments(f *evidence.Footprint) {
	of := func(e *code.Element) *experiments {
		r := t.row(e)
		if r == nil {
			return &experiments{}
		}
		r.experiments = cmp.Or(r.experiments, &experiments{})
		return r.experiments
	}
	for i, c := range f.Cures {
		if x := of(c.Element); x.best == nil || worth(c) > worth(*x.best) {
			x.best = &f.Cures[i]
		}
	}
	for _, s := range f.Sways {
		x := of(s.Element)
		x.Same, x.Otherwise, x.Earlier, x.Later = x.Same+s.Same, x.Otherwise+s.Otherwise, x.Earlier+s.Earlier, x.Later+s.Later
	}
}

// worth orders cures: one that holds for every test, then one that was tried on no other, then by the harm done.
func worth(c evidence.Cure) float64 {
	if c.Clean() {
		return 2 + oneIf(c.Edited) + 1 - 1/float64(1+c.Kept)
	}
	return 1 - harm(c) - oneIf(c.Uncured > 0)
}

func harm(c evidence.Cure) float64 { return float64(c.Broken) / float64(max(c.Broken+c.Kept, 1)) }

func (s *signals) addExperiments(x *experiments) {
	if x == nil {
		return
	}
	all := x.Same + x.Otherwise + x.Earlier + x.Later
	s[tried], s[further] = 1, oneIf(x.Later > 0)
	if c := x.best; c != nil {
		s[cure], s[cleanCure], s[cleanEdit] = 1, oneIf(c.Clean()), oneIf(c.Clean() && c.Edited)
		s[cureKept], s[cureBreaks], s[cureUncured], s[cureOnce] = s[cleanCure]*math.Log1p(float64(c.Kept)), harm(*c), oneIf(c.Uncured > 0), oneIf(c.Only != "")
	} else if all > 0 {
		s[sways], s[inert], s[earlierShare] = float64(x.Otherwise)/float64(all), oneIf(x.Same == all), float64(x.Earlier)/float64(all)
	}
}

// cure returns the element's best cure, or nil.
func (r *row) cure() *evidence.Cure {
	if r.experiments == nil {
		return nil
	}
	return r.experiments.best
}
