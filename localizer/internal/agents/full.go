package agents

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

const (
	// faultTokens is about the most that one fault costs.
	faultTokens = 25000
	// navigationTokens is the least budget that leaves enough for the reviews after tasks 3 to 5.
	navigationTokens = 15000
	// comparisonTokens is shared by the methods of one comparison.
	comparisonTokens = 1100

	// The shortlist is the evidence's first shortlistSize suspects, and up to extraSize more from the
	// classes that task 3 chooses among those of its first horizon.
	shortlistSize = 20
	extraSize     = 6
	horizon       = 50
	listedClasses = 12
	chosenClasses = 3
	// Task 4 documents up to enhancedDocs methods. One of plainLines or fewer is told by its name.
	enhancedDocs = 3
	plainLines   = 3

	// The leaders are always reviewed, with up to relatedSize methods from task 5. The evidence fills
	// the first round up to roundSize.
	leaders     = 3
	relatedSize = 3
	roundSize   = 5
	widerSize   = 3
)

var fullStyle = style{evidence: true, details: details[2:], failures: 600, helpers: 500, code: 650, rowDoc: 25, docChars: 140}

// full asks at most eight questions in sequence: tasks 1, 2, 3 and 5, with task 4 beside the first
// three; two rounds of task 6; and two rounds of task 7.
func (r *run) full(ctx context.Context, index int, fault rank.Fault) {
	methods := rank.Elements(head(fault.Suspects, horizon))
	accounts, err := fault.Explain(ctx, methods)
	if err != nil {
		return
	}
	suspects := make([]suspect, len(methods))
	for i, m := range methods {
		suspects[i] = suspect{m, accounts[i]}
	}
	q := r.inquire(fullStyle, fault.Failures, nameMethods(methods))
	navigate := len(methods) > roundSize && r.Client.Budget() >= navigationTokens

	r.say("Analysing the failure of " + fault.Failures[0].Class)
	r.each(2, 2, func(job int) {
		switch {
		case job == 0:
			q.analyseBehavior(ctx)
			q.analyseFailure(ctx)
			if classes := classesOf(methods); len(classes) > 1 && r.Client.Budget() >= navigationTokens {
				q.searchClasses(ctx, head(classes, listedClasses), chosenClasses)
			}
		case navigate:
			bare := filtered(head(methods, shortlistSize)[leaders:], func(m *code.Element) bool {
				return m.EndLine-m.Line >= plainLines && r.Source.Doc(m) == ""
			})
			q.enhanceDocs(ctx, slices.Collect(slices.Chunk(head(bare, enhancedDocs), 1)))
		}
	})
	if ctx.Err() != nil {
		return
	}
	r.update(index, "Choosing the methods to review", q.report)

	chosen := func(m *code.Element) bool {
		return slices.ContainsFunc(q.classes, func(c chosenClass) bool { return c.class == m.Class })
	}
	shortlist := head(methods, shortlistSize)
	shortlist = slices.Concat(shortlist, head(filtered(methods[len(shortlist):], chosen), extraSize))
	var related []*code.Element
	if navigate {
		related = q.findRelated(ctx, shortlist[leaders:], relatedSize)
	}
	first, wider := rounds(shortlist, related, filtered(shortlist, chosen))

	place := func(m *code.Element) int { return slices.Index(methods, m) }
	d := decide(modelJudge{ctx, q, index, suspects}, agenda{len(suspects), mapped(first, place), mapped(wider, place), r.Votes})
	if d.indiscriminate {
		r.warn(index, "The model judged every method that it reviewed buggy, so its verdicts did not move the ranking.")
	}
	r.update(index, "Reviewed the suspects", func(review *Review) { review.decision = d })
}

// rounds splits off the shortlist what to review first, and what to review if all of that is clean.
// A comparison with no room for all that are judged buggy takes them in this order.
func rounds[T comparable](shortlist, related, inChosenClasses []T) (first, wider []T) {
	first = distinct(slices.Concat(shortlist[:1], head(related, 1), head(shortlist, leaders), related))
	first = head(distinct(slices.Concat(first, shortlist)), max(len(first), roundSize))
	unseen := func(item T) bool { return !slices.Contains(first, item) }
	wider = slices.Concat(head(filtered(inChosenClasses, unseen), widerSize/2), filtered(shortlist, unseen))
	return first, head(distinct(wider), widerSize)
}

// modelJudge puts the questions of [decide] to the model, each round at once.
type modelJudge struct {
	ctx context.Context
	*inquiry
	fault    int
	suspects []suspect
}

func (j modelJudge) review(places []int) []Verdict {
	verdicts := make([]Verdict, len(places))
	j.each(len(places), len(places), func(i int) {
		s := j.suspects[places[i]]
		opinion := j.reviewMethod(j.ctx, s)
		verdicts[i] = opinion.Verdict
		j.noteOpinion(j.fault, s.Element, opinion)
	})
	return verdicts
}

func (j modelJudge) compare(asked []comparison) []int {
	j.say(fmt.Sprintf("Comparing %d suspects", len(asked[0].order)))
	picks := slices.Repeat([]int{noAnswer}, len(asked))
	j.each(len(asked), len(asked), func(i int) { picks[i] = j.compareMethods(j.ctx, j.suspects, asked[i]) })
	return picks
}
