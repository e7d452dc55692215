package agents

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

const (
	// mostRepaired is how many suspects of a fault have patches tried, and mostAttempts how many each.
	mostRepaired, mostAttempts = 3, 2
	problemTokens              = 400
)

// Workshop tries the model's patches.
type Workshop interface {
	// Wants reports whether a patch for a fault can still be tried, and is still needed.
	Wants(fault int) bool
	// Try runs the tests with a change. Its end is Untried if it could not.
	Try(ctx context.Context, fault int, change code.Change) evidence.Attempt
}

// Repair has the fixes of the suspects judged buggy tried, until one of each fault passes. After a
// failure, the model hears why and writes one more. It returns the reviews with how their fixes ended.
func (t Team) Repair(ctx context.Context, faults []rank.Fault, reviews []Review, shop Workshop) (_ []Review, warnings []string) {
	r := &run{Team: t, faults: faults, reviews: slices.Clone(reviews), notes: make([]string, len(faults)), used: true}
	defer r.tellWaits(ctx)()
	for _, index := range largestFirst(faults) {
		var c *caseFile
		for _, e := range t.Repairable(faults[index], reviews[index]) {
			if !shop.Wants(index) {
				break
			}
			if c == nil {
				if c = r.open(ctx, index); c == nil {
					return r.reviews, nil
				}
				c.causes = reviews[index].Causes
			}
			if opinion := c.repair(ctx, c.account(ctx, e), reviews[index].Opinions[e], shop); opinion.FixEnd != evidence.Untried {
				r.update(index, "Tried the model's fix of "+e.String(), func(review *Review) { review.Opinions[e] = opinion })
			}
		}
	}
	if ctx.Err() != nil {
		return r.reviews, nil
	}
	return r.reviews, r.warnings()
}

// Repairable returns the suspects of a fault that may be patched, the likeliest first. Any test can be
// edited to pass, so test code and test data must be the first suspect, and one that the evidence has.
func (t Team) Repairable(fault rank.Fault, review Review) (elements []*code.Element) {
	if t.Pipeline == "paper" || len(review.Opinions) == 0 || fault.Failures[0].Fix != nil {
		return nil
	}
	for place, s := range review.Order(fault.Suspects) {
		e := s.Element
		isTest := e.Test || slices.Contains(t.TestData, e.Path)
		if review.Opinions[e].Verdict == Buggy && (!isTest || place == 0 && placeOf(fault.Suspects, e) >= 0) {
			elements = append(elements, e)
		}
	}
	return head(elements, mostRepaired)
}

// repair returns the opinion with the last fix that was tried.
func (c *caseFile) repair(ctx context.Context, s suspect, opinion Opinion, shop Workshop) Opinion {
	var last evidence.Attempt
	for attempt := range mostAttempts {
		fix, change := opinion.Fix, opinion.change
		if attempt > 0 || change == nil {
			fix, change = c.writePatch(ctx, s, opinion, last)
		}
		if change == nil {
			break
		}
		c.say("Trying the model's fix of " + s.Element.String())
		if last = shop.Try(ctx, c.index, change); last.End == evidence.Untried {
			break
		}
		if opinion.Fix, opinion.change, opinion.FixEnd = fix, change, last.End; last.End == evidence.Fixed {
			break
		}
	}
	return opinion
}

var endings = map[evidence.End]string{
	evidence.StillFailing: "With it, a failed test still fails.",
	evidence.Broke:        "With it, the failed tests pass, but other tests fail.",
	evidence.BuildFailed:  "With it, the project does not compile.",
}

// writePatch asks for a patch of the suspect. If the opinion's own was tried, last tells how it failed.
func (c *caseFile) writePatch(ctx context.Context, s suspect, opinion Opinion, last evidence.Attempt) (string, code.Change) {
	type answer struct{ Edits []lineEdit }
	tried := describeChange(opinion.change)
	a, _ := ask(ctx, c.run, "patch", 0, func(room int) llm.Prompt[answer] {
		values, room := c.opening(c.briefing(), room)
		problem, shown := llm.Clip(c.mask(last.Problem), min(problemTokens, room/6)), llm.Clip(c.secrets.Replace(tried), room/6)
		if s.Element.InFile() {
			shown = c.mask(shown)
		}
		view := c.viewSuspect(s, room-llm.Tokens(opinion.Rationale+shown+problem))
		values["Suspect"], values["Rationale"], values["Tried"], values["End"], values["Problem"] = view, opinion.Rationale, shown, endings[last.End], problem
		lines := distinct(append(slices.Clone(view.lines), s.Element.Line))
		return llm.Prompt[answer]{
			Text: render("patch", values),
			Fields: []llm.Field{
				llm.Text("reason", "what has to change and why, in one or two sentences", 250),
				llm.List("edits", 3, llm.Object(
					llm.Number("line", "the number of the first line to replace", lines),
					llm.Number("lastLine", "that of the last", lines).Unlisted().Optional(),
					llm.Code("code", "the whole lines that take their place, without numbers; empty to remove them", 700),
				)).OrNone(),
			},
			Check: func(a answer) (err error) {
				if len(a.Edits) > 0 {
					_, _, err = c.changeOf(s.Element, a.Edits...)
				}
				return err
			},
		}
	})
	fix, change, err := c.changeOf(s.Element, a.Edits...)
	if err != nil || describeChange(change) == tried {
		return "", nil
	}
	return fix, change
}

func describeChange(change code.Change) string {
	var b strings.Builder
	for _, h := range change {
		fmt.Fprintf(&b, "@@ line %d\n", h.At+1)
		for i, line := range slices.Concat(h.Old, h.New) {
			sign := "-"
			if i >= len(h.Old) {
				sign = "+"
			}
			b.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return strings.TrimSpace(b.String())
}
