package agents

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

const (
	// faultTokens is what a fault is expected to cost at most.
	faultTokens = 40000
	// horizon is how many of the evidence's suspects the model may choose from.
	horizon = 80

	// The leaders are always reviewed, with up to relatedSize suspects that the model chose and
	// mostBlamed that it named. The evidence fills the first round up to roundSize.
	leaders     = 3
	relatedSize = 3
	roundSize   = 5
	widerSize   = 3
)

// caseFile is the full pipeline's work on one fault.
type caseFile struct {
	*inquiry
	index int
	fault rank.Fault
	// apart holds failures of the other faults.
	apart []*evidence.Failure
	// suspects are the evidence's first, and then any that the model or the user named. It grows only
	// between rounds of questions.
	suspects []suspect

	mu sync.Mutex // guards the rest
	// brief is the briefing, as written for briefed tokens.
	brief   string
	briefed int
}

// open returns nil if ctx has ended.
func (r *run) open(ctx context.Context, index int) *caseFile {
	fault := r.faults[index]
	elements := rank.Elements(head(fault.Suspects, horizon))
	accounts, err := fault.Explain(ctx, elements)
	if err != nil {
		return nil
	}
	c := &caseFile{inquiry: r.inquire(fault.Failures, nameMethods(elements)), index: index, fault: fault}
	for i, e := range elements {
		c.suspects = append(c.suspects, suspect{e, accounts[i]})
	}
	for i, other := range r.faults {
		if i != index {
			c.apart = append(c.apart, other.Failures...)
		}
	}
	return c
}

// full has the model choose what to read, review that, and compare what it finds buggy.
func (r *run) full(ctx context.Context, index int, fault rank.Fault) {
	c := r.open(ctx, index)
	if c == nil {
		return
	}
	size, j := len(c.suspects), modelJudge{ctx, c}
	var asked []int
	if placeOf(fault.Suspects, r.Chosen) >= 0 {
		asked = j.admit(r.Chosen)
	}
	if fault.Failures[0].Fix != nil {
		// A patch has decided the rank. What is left is to explain it.
		j.review(distinct(append([]int{0}, asked...)))
		return
	}

	r.say("Analysing the failure of " + fault.Failures[0].Class)
	chosen, named := c.triage(ctx)
	if ctx.Err() != nil {
		return
	}
	r.update(index, "Chose the suspects to review", c.report)
	named = filtered(named, func(e *code.Element) bool { return !slices.Contains(chosen, e) })
	first, wider := rounds(size, j.admit(chosen...), append(asked, j.admit(head(named, mostBlamed)...)...))

	d := decide(j, agenda{size, first, wider, r.Votes})
	if d.indiscriminate {
		r.warn(index, "The model judged every method that it reviewed buggy, so its verdicts did not move the ranking.")
	}
	r.update(index, "Reviewed the suspects", func(review *Review) { review.winner, review.support = c.suspects[d.winner].Element, d.support })
}

// rounds says which of size suspects to review first, and which if all of those are clean. A comparison
// with no room for all that are judged buggy takes them in this order.
func rounds(size int, chosen, named []int) (first, wider []int) {
	all := make([]int, size)
	for i := range all {
		all[i] = i
	}
	first = distinct(slices.Concat(all[:1], head(chosen, 1), head(all, leaders), chosen, named))
	first = head(distinct(slices.Concat(first, all)), max(len(first), roundSize))
	return first, head(filtered(all, func(place int) bool { return !slices.Contains(first, place) }), widerSize)
}

// account gives what was measured of any element, which is nothing unless it is a suspect.
func (c *caseFile) account(ctx context.Context, e *code.Element) suspect {
	if placeOf(c.fault.Suspects, e) >= 0 {
		if accounts, err := c.fault.Explain(ctx, []*code.Element{e}); err == nil {
			return suspect{e, accounts[0]}
		}
	}
	return suspect{Element: e}
}

// modelJudge puts the questions of [decide] to the model, each round at once.
type modelJudge struct {
	ctx context.Context
	*caseFile
}

// admit returns the places of elements among the suspects, and adds those that are not there.
func (j modelJudge) admit(elements ...*code.Element) []int {
	return mapped(elements, func(e *code.Element) int {
		if place := slices.IndexFunc(j.suspects, func(s suspect) bool { return s.Element == e }); place >= 0 {
			return place
		}
		j.suspects = append(j.suspects, j.account(j.ctx, e))
		j.names[e] = nameMethods(mapped(j.suspects, func(s suspect) *code.Element { return s.Element }))[e]
		return len(j.suspects) - 1
	})
}

func (j modelJudge) review(places []int) ([]Verdict, []int) {
	verdicts, blamed := make([]Verdict, len(places)), make([]*code.Element, len(places))
	j.each(len(places), len(places), func(i int) {
		var opinion Opinion
		s := j.suspects[places[i]]
		opinion, blamed[i] = j.caseFile.review(j.ctx, s)
		if verdicts[i] = opinion.Verdict; j.fault.Failures[0].Fix != nil {
			// A guess would stand beside a patch that is known to pass.
			opinion.Fix, opinion.change = "", nil
		}
		j.noteOpinion(j.index, s.Element, opinion)
	})
	var named []*code.Element
	for i, place := range places {
		if e := j.suspects[place].Element; verdicts[i] != Unreviewed && placeOf(j.fault.Suspects, e) < 0 {
			named = append(named, e)
		}
	}
	if len(named) > 0 {
		j.update(j.index, "Added "+named[0].String()+" to the suspects", func(review *Review) { review.named = slices.Concat(review.named, named) })
	}
	return verdicts, j.admit(filtered(blamed, func(e *code.Element) bool { return e != nil })...)
}

func (j modelJudge) compare(asked []comparison) []int {
	j.say(fmt.Sprintf("Comparing %d suspects", len(asked[0].order)))
	picks := slices.Repeat([]int{noAnswer}, len(asked))
	j.each(len(asked), len(asked), func(i int) { picks[i] = j.compareOnce(asked[i]) })
	return picks
}

// compareOnce is task 7. The prompt leaves out the reviews, so that its answer is a second opinion.
// It returns a place among the suspects, noneOfThem or noAnswer.
func (j modelJudge) compareOnce(b comparison) int {
	type answer struct{ Method string }
	compared := mapped(b.order, func(i int) suspect { return j.suspects[i] })
	options := mapped(compared, func(s suspect) string { return j.names[s.Element] })
	a, ok := ask(j.ctx, j.run, "top_method", b.sample, func(room int) llm.Prompt[answer] {
		values, room := j.opening(j.briefing(), room)
		values["Suspects"], values["Reworded"] = j.viewSuspects(room, compared...), b.reworded
		return llm.Prompt[answer]{
			Text: render("comparison", values),
			Fields: []llm.Field{
				llm.Text("reason", "one or two full sentences that explain the mistake", 250),
				llm.Choice("method", strings.Join(options, " or ")+" or none", slices.Concat(options, []string{"none"})),
			},
		}
	})
	switch place := slices.Index(options, a.Method); {
	case !ok:
		return noAnswer
	case place < 0:
		return noneOfThem
	default:
		return b.order[place]
	}
}
