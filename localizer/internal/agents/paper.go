package agents

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// The paper's limits. Those on test output and docs are in [details] and [docTokens].
const (
	paperTests   = 5
	paperClasses = 50
	paperContext = 16385
	// These are the most tokens for the failures, for their helpers and for one method.
	paperFailures, paperHelpers, paperCode = paperContext / 4, paperContext / 3, paperContext / 4
)

// group is the paper's search for the failures of one test class. It keeps each task's result for the
// later tasks. Its prompts must stay as they are, since kept answers are found by them.
type group struct {
	*inquiry
	docs map[*code.Element]string // from task 4
}

// paper runs tasks 1 to 6 for each failing test class, and task 7 over all. The suspects are the
// methods judged buggy; the evidence ranking stands in only if there is none.
func (r *run) paper(ctx context.Context, index int, fault rank.Fault) {
	groups := mapped(byTestClass(fault.Failures), func(all []*evidence.Failure) []*evidence.Failure { return head(all, paperTests) })
	names := nameMethods(slices.Concat(mapped(slices.Concat(groups...), covered)...))

	var lead *group
	var accused []accusation
	for _, failures := range groups {
		if lead != nil && (ctx.Err() != nil || r.exhausted()) {
			break
		}
		q := &group{r.inquire(failures, names), map[*code.Element]string{}}
		if lead == nil {
			lead = q
		}
		related := q.navigateOneClass(ctx)
		opinions := make([]Opinion, len(related))
		r.each(len(related), len(related), func(i int) {
			opinions[i] = q.reviewMethod(ctx, related[i])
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
func (q *group) navigateOneClass(ctx context.Context) []*code.Element {
	coverage := commonCoverage(q.Source, q.failures, paperClasses)
	if len(coverage.classes) == 0 {
		return nil
	}
	q.say("Analysing the failures of " + q.failures[0].Class)
	q.analyseBehavior(ctx)
	q.analyseFailure(ctx)
	q.searchClass(ctx, coverage.classes)
	class := q.class
	if class == nil {
		return nil
	}
	q.say("Searching " + class.Name)
	// An answer takes room for each method, so a large class goes in parts.
	batch := min(q.Client.ContextTokens(), paperContext) / 700
	q.enhanceDocs(ctx, slices.Collect(slices.Chunk(coverage.methods[class], batch)))
	return q.findRelated(ctx, coverage.methods[class], batch)
}

// describeFailures writes the part that the group's prompts start with.
func (q *group) describeFailures(codeOnly bool) (text string) {
	for _, d := range details {
		tests := q.viewTests(d.tests, func(f *evidence.Failure) (view testView) {
			if test, line := failingTest(f); test != nil {
				view.Code = q.cut(test, marks{focus: known(line)}, d.code).text
			}
			if !codeOnly {
				view.Message = llm.Clip(q.thrown(f.Type, f.Message), d.message)
				view.Stack = q.stack(f, d.stack, func(line string, _ bool) bool { return isFrame(line) })
				view.Output = tail(q.mask(f.Output), d.output)
			}
			return view
		})
		text = render("failures", data{"Tests": tests, "Others": len(q.failures) - len(tests)})
		if llm.Tokens(text) <= min(paperFailures, q.Client.ContextTokens()/4) {
			break
		}
	}
	return text
}

func (q *group) viewClass(class *code.Class) row {
	return row{class.Name, oneLine(q.Source.ClassDoc(class), docTokens)}
}

func (q *group) doc(m *code.Element) string { return cmp.Or(q.docs[m], q.Source.Doc(m)) }

type methodView struct{ Name, Doc, Code, Reason string }

// viewCode shows a method apart from any failure, in about limit tokens.
func (q *group) viewCode(m *code.Element, marks marks, limit int) methodView {
	view := methodView{Name: q.names[m], Doc: oneLine(q.doc(m), min(docTokens, limit/4))}
	view.Code = q.cut(m, marks, limit-llm.Tokens(view.Name+view.Doc)).text
	return view
}
