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

	var lead *inquiry
	var accused []accusation
	for _, failures := range groups {
		if lead != nil && (ctx.Err() != nil || r.exhausted()) {
			break
		}
		q := r.inquire(paperStyle, failures, names)
		if lead == nil {
			lead = q
		}
		related := q.navigateOneClass(ctx)
		opinions := make([]Opinion, len(related))
		r.each(len(related), len(related), func(i int) {
			opinions[i] = q.reviewMethod(ctx, suspect{Element: related[i]})
			r.noteOpinion(index, related[i], opinions[i])
		})
		for i, opinion := range opinions {
			if opinion.Verdict == Buggy {
				accused = append(accused, accusation{q, related[i], opinion})
			}
		}
	}
	if len(accused) == 0 {
		r.warn(index, "The agents judged no method buggy, so the ranking is that of the evidence alone.")
		r.update(index, "Found no buggy method", lead.report)
		return
	}

	methods := distinct(mapped(accused, func(a accusation) *code.Element { return a.element }))
	top := accused[0]
	if len(methods) > 1 {
		r.say(fmt.Sprintf("Choosing among %d buggy methods", len(methods)))
		if place, reason, ok := r.chooseTop(ctx, accused); ok {
			top = accused[place]
			top.Rationale = reason
		}
	}
	r.update(index, "Chose "+top.element.String(), func(review *Review) {
		top.group.report(review)
		for _, a := range append([]accusation{top}, accused...) {
			if !slices.Contains(review.accused, a.element) {
				review.accused, review.Opinions[a.element] = append(review.accused, a.element), a.Opinion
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
