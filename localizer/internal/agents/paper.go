package agents

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// The paper's limits. Those on test output and docs are in [details] and [docTokens].
const (
	paperTests   = 5
	paperClasses = 50
	paperContext = 16385
)

var paperStyle = style{details: details, failures: paperContext / 4, helpers: paperContext / 3, code: paperContext / 4, rowDoc: docTokens, docChars: 300}

// paper runs tasks 1 to 6 for each failing test class, and task 7 over all. The suspects are the
// methods judged buggy; the evidence ranking stands in only if there is none.
func (r *run) paper(ctx context.Context, index int, fault rank.Fault) {
	groups := mapped(byTestClass(fault.Failures), func(group []*evidence.Failure) []*evidence.Failure { return head(group, paperTests) })
	names := nameMethods(slices.Concat(mapped(slices.Concat(groups...), covered)...))
	measured := map[*code.Element]rank.Suspect{}
	for _, s := range fault.Suspects {
		measured[s.Element] = s
	}

	var lead *inquiry
	var accused []accusation
	for _, failures := range groups {
		q := r.inquire(paperStyle, failures, names)
		if lead == nil {
			lead = q
		}
		related := q.navigateOneClass(ctx)
		reviewed := make([]rank.Suspect, len(related))
		r.each(len(related), len(related), func(i int) {
			s := measured[related[i]]
			s.Element = related[i]
			reviewed[i] = q.reviewMethod(ctx, s)
			r.update(index, "Reviewed "+s.Element.String(), func(f *rank.Fault) { setVerdict(f, reviewed[i]) })
		})
		for _, s := range reviewed {
			if s.Verdict == rank.Buggy {
				accused = append(accused, accusation{q, s})
			}
		}
	}
	if len(accused) == 0 {
		r.warn(index, "The agents judged no method buggy, so the ranking is that of the evidence alone.")
		r.update(index, "Found no buggy method", lead.report)
		return
	}

	methods := distinct(mapped(accused, func(a accusation) *code.Element { return a.suspect.Element }))
	top := accused[0]
	if len(methods) > 1 {
		r.say(fmt.Sprintf("Choosing among %d buggy methods", len(methods)))
		if place, reason, ok := r.chooseTop(ctx, accused); ok {
			top = accused[place]
			top.suspect.Rationale = reason
		}
	}
	r.update(index, "Chose "+top.suspect.Element.String(), func(f *rank.Fault) {
		top.group.report(f)
		f.Suspects = nil
		for _, a := range append([]accusation{top}, accused...) {
			if !slices.Contains(methodsOf(f.Suspects), a.suspect.Element) {
				// The paper gives an order, and no score.
				a.suspect.Score = 1 / float64(len(f.Suspects)+1)
				f.Suspects = append(f.Suspects, a.suspect)
			}
		}
	})
}

// navigateOneClass runs tasks 1 to 5, and returns the methods to review.
func (q *inquiry) navigateOneClass(ctx context.Context) []*code.Element {
	coverage := commonCoverage(q.Source, q.failures, paperClasses)
	if len(coverage.classes) == 0 {
		return nil
	}
	q.say("Analysing the failures of " + q.failures[0].Class)
	q.analyseBehavior(ctx)
	q.analyseFailure(ctx)
	q.searchClasses(ctx, coverage.classes, 1)
	if len(q.classes) == 0 {
		return nil
	}
	class := q.classes[0].class
	q.say("Searching " + class.Name)
	// An answer takes room for each method, so a large class goes in parts.
	batch := min(q.Client.ContextTokens(), paperContext) / 700
	q.enhanceDocs(ctx, slices.Collect(slices.Chunk(coverage.methods[class], batch)))
	return q.findRelated(ctx, coverage.methods[class], batch)
}

// setVerdict copies a review into the fault's list.
func setVerdict(f *rank.Fault, reviewed rank.Suspect) {
	if i := slices.Index(methodsOf(f.Suspects), reviewed.Element); i >= 0 && reviewed.Verdict != rank.Unreviewed {
		f.Suspects[i] = reviewed
	}
}
