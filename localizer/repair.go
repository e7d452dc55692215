package localizer

import (
	"context"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/agents"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/proof"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
)

// repairable reports whether the model has blamed a suspect that may be patched.
func (e *engine) repairable(s *Snapshot) bool {
	for i, f := range s.faults {
		if e.team != nil && len(e.team.Repairable(f, s.reviewOf(i))) > 0 {
			return true
		}
	}
	return false
}

// repair has the model's fixes tried, and notes in s how they ended. faults line up with those of s.
func (e *engine) repair(ctx context.Context, s *Snapshot, search *proof.Search, faults []proof.Fault) (warnings []string, err error) {
	team, shop := *e.team, &workshop{Search: search, s: s, faults: faults, offers: map[int]*proof.Offers{}}
	// s is not finished, so it is not shown.
	team.Progress = func(message string, _ []agents.Review) { e.announce(ctx, StateTracing, message, nil) }
	s.review.faults, warnings = team.Repair(ctx, s.faults, s.review.faults, shop)
	s.review.usage = Usage(team.Client.Usage())
	return warnings, shop.err
}

// workshop is an [agents.Workshop]. Its budget is for trials: the time that the model takes is not counted.
type workshop struct {
	*proof.Search
	s      *Snapshot
	faults []proof.Fault
	// offers is nil for a fault whose control has passed.
	offers map[int]*proof.Offers
	spent  time.Duration
	err    error
}

func (w *workshop) Wants(fault int) bool {
	offers, controlled := w.offers[fault]
	tests := w.faults[fault].Tests
	return w.err == nil && w.spent <= w.Budget && len(tests) > 0 && w.Found.Of(tests[0]).Fix == nil && (offers != nil || !controlled)
}

func (w *workshop) Try(ctx context.Context, fault int, change code.Change) (attempt evidence.Attempt) {
	defer func(start time.Time) { w.spent += time.Since(start) }(time.Now())
	if _, controlled := w.offers[fault]; !controlled {
		w.offers[fault], w.err = w.Offers(ctx, w.faults[fault], w.s.records)
	}
	if offers := w.offers[fault]; offers != nil {
		attempt, w.err = offers.Offer(ctx, change)
	}
	return attempt
}

// withReviewOf gives the faults the reviews that their tests had in an earlier snapshot of the same
// source and results. A patch may have joined faults since.
func (s *Snapshot) withReviewOf(earlier *Snapshot) *Snapshot {
	if earlier.review.faults == nil {
		return s
	}
	places := map[*evidence.Failure]int{}
	for _, failures := range [][]*evidence.Failure{earlier.evidence.Failures, s.evidence.Failures} {
		for i, failure := range failures {
			places[failure] = i
		}
	}
	was := make([]int, len(earlier.evidence.Failures))
	for i, f := range earlier.faults {
		for _, failure := range f.Failures {
			was[places[failure]] = i
		}
	}
	carried := earlier.review
	carried.faults = make([]agents.Review, len(s.faults))
	for i, f := range s.faults {
		var reviews []agents.Review
		for _, failure := range f.Failures {
			reviews = append(reviews, earlier.review.faults[was[places[failure]]])
		}
		if carried.faults[i] = reviews[max(slices.IndexFunc(reviews, agents.Review.HasFixed), 0)]; f.Failures[0].Fix != nil {
			carried.faults[i] = carried.faults[i].Settled()
		}
	}
	return s.withReview(carried)
}

// placeFixes finds the places of patches to files that are not source, which the suite does not know.
func placeFixes(known *evidence.Evidence, resources resource.Set) {
	for _, f := range known.Failures {
		if f.Fix == nil || len(f.Fix.Places) > 0 {
			continue
		}
		for _, h := range f.Fix.Change {
			if file := resources.File(h.Path); file != nil && !h.Whole {
				for _, part := range slices.Backward(file.Parts()) {
					if part.Holds(h.At + 1) {
						f.Fix.Places[part] = append(f.Fix.Places[part], h.At+1)
						break
					}
				}
			}
		}
	}
}
