package agents

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

// reviewMethod is task 6, for the Software Test Engineer. With no answer, the verdict is Unreviewed.
func (q *inquiry) reviewMethod(ctx context.Context, s suspect) Opinion {
	type answer struct {
		Reason, Verdict, Fix string
		Line                 int
	}
	a, ok := ask(ctx, q.run, "method_review", 0, func(room int) llm.Prompt[answer] {
		values, room := q.opening(room)
		fields := []llm.Field{
			llm.Choice("method", "the name of the method under review", []string{q.names[s.Element]}).Optional(),
			llm.Text("reason", "two full sentences that explain whether its code is right, and if not, what is wrong and how that fails the test", 400),
			llm.Choice("verdict", `"buggy" if the mistake is in this method, else "clean"`, []string{"buggy", "clean"}),
		}
		values["Marked"] = q.style.evidence
		if !q.style.evidence {
			values["Class"], values["Method"] = q.viewClass(s.Element.Class, docTokens), q.viewCode(s.Element, marks{}, min(room-docTokens, q.style.code))
			return llm.Prompt[answer]{Text: render("6-method-review", values), Fields: fields}
		}

		view := q.viewSuspect(s, min(room, q.style.code))
		values["Method"] = view
		text := render("6-method-review", values)
		if len(view.lines) == 0 {
			view.lines = []int{s.Element.Line}
		}
		return llm.Prompt[answer]{
			Text: text,
			Fields: append(fields,
				llm.Number("line", "the number of its line that is most likely wrong", view.lines).Optional(),
				llm.Text("fix", "that whole line as it should be, or an empty string", 160).Optional()),
			Check: func(a answer) error {
				if a.Verdict == "buggy" && a.Line == 0 {
					return errors.New(`"line" must be the number of a line shown in the method`)
				}
				return q.checkReferences(a.Reason, s.Element, text)
			},
		}
	})
	switch {
	case !ok:
		return Opinion{}
	case a.Verdict != "buggy":
		return Opinion{Verdict: Clean, Rationale: a.Reason}
	case !q.style.evidence:
		return Opinion{Verdict: Buggy, Rationale: a.Reason}
	}
	return Opinion{Buggy, fmt.Sprintf("Line %d: %s", a.Line, a.Reason), q.realFix(s.Element, a.Line, a.Fix)}
}

var (
	lineReference   = regexp.MustCompile(`(?i)\blines? (\d+)`)
	methodReference = regexp.MustCompile(`\b([A-Z]\w*)\.(\w+)\(`)
)

// checkReferences rejects a reason that cites a line, or a method of a suspect's class, that is
// neither in the source nor in the prompt.
func (q *inquiry) checkReferences(reason string, m *code.Element, prompt string) error {
	for _, match := range lineReference.FindAllStringSubmatch(reason, -1) {
		line, _ := strconv.Atoi(match[1])
		shown := regexp.MustCompile(`(?im)^` + match[1] + `[*?]*\||(:|line )` + match[1] + `\b`)
		if (line < m.StartLine || line > m.EndLine) && !shown.MatchString(prompt) {
			return fmt.Errorf("there is no line %s in the code shown", match[1])
		}
	}
	for _, match := range methodReference.FindAllStringSubmatch(reason, -1) {
		class, name := match[1], match[2]
		known, declared := false, strings.Contains(prompt, name+"(")
		for candidate := range q.names {
			if !declared && candidate.Class.Simple == class {
				known = true
				declared = slices.ContainsFunc(q.Source.Methods(candidate.Class), func(m *code.Element) bool { return m.Name == name })
			}
		}
		if known && !declared {
			return fmt.Errorf("there is no method %s.%s", class, name)
		}
	}
	return nil
}

// realFix drops a fix that is a sentence, is cut off or changes nothing, as small models tend to give.
func (q *inquiry) realFix(m *code.Element, line int, fix string) string {
	if strings.HasSuffix(fix, ".") && !strings.Contains(fix, "//") || strings.HasSuffix(fix, "…") {
		return ""
	}
	squeeze := func(text string) string { return strings.Trim(strings.Join(strings.Fields(text), ""), ";`") }
	lines := strings.Split(q.Source.Code(m), "\n")
	if i := line - m.StartLine; i >= 0 && i < len(lines) && squeeze(lines[i]) == squeeze(fix) {
		return ""
	}
	return fix
}

// accusation is a method that one group's review judged buggy.
type accusation struct {
	group   *inquiry
	element *code.Element
	Opinion
}

// chooseTop is the paper's task 7, for the Software Test Engineer. It returns the place of the
// chosen accusation, and why.
func (r *run) chooseTop(ctx context.Context, accused []accusation) (top int, reason string, ok bool) {
	const leastTokens = 150
	type answer struct{ Reason, Method string }
	type groupView struct {
		Causes  []string
		Methods []methodView
	}
	name := func(a accusation) string { return a.group.names[a.element] }
	a, ok := ask(ctx, r, "top_method", 0, func(room int) llm.Prompt[answer] {
		shown := head(accused, max(room/leastTokens, 2))
		share := (room - wordingTokens) / len(shown)
		var groups []groupView
		for i, a := range shown {
			if i == 0 || a.group != shown[i-1].group {
				groups = append(groups, groupView{Causes: mapped(a.group.causes, func(cause string) string { return oneLine(cause, share/10) })})
			}
			view := a.group.viewCode(a.element, marks{}, min(share*2/3, a.group.style.code))
			view.Reason = oneLine(a.Rationale, share/4)
			last := &groups[len(groups)-1]
			last.Methods = append(last.Methods, view)
		}
		return llm.Prompt[answer]{
			Text: render("7-top-method", data{"Groups": groups}),
			Fields: []llm.Field{
				llm.Text("reason", "which method holds the mistake and why, in two sentences", 400),
				llm.Choice("method", "the name of that method", distinct(mapped(shown, name))),
			},
		}
	})
	return slices.Index(mapped(accused, name), a.Method), a.Reason, ok
}

// compareMethods is task 7 of the full pipeline. The prompt leaves out the reviews, so that its answer
// is a second opinion. It returns a place in suspects, noneOfThem or noAnswer.
func (q *inquiry) compareMethods(ctx context.Context, suspects []suspect, b comparison) int {
	type answer struct{ Method string }
	options := mapped(b.order, func(i int) string { return q.names[suspects[i].Element] })
	a, ok := ask(ctx, q.run, "top_method", b.sample, func(room int) llm.Prompt[answer] {
		values, room := q.opening(room)
		share := min(room, comparisonTokens) / max(len(b.order), leastBatch)
		values["Methods"] = mapped(b.order, func(i int) methodView { return q.viewSuspect(suspects[i], share) })
		values["Reworded"] = b.reworded
		return llm.Prompt[answer]{
			Text: render("7-comparison", values),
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
