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
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

const (
	// mostAsks is how many times a reviewer may ask for more before it must give a verdict.
	mostAsks = 2
	// valuesTokens is the most that the values at one line take.
	valuesTokens = 300
)

// reviewer is task 6 for one suspect, for the Software Test Engineer.
type reviewer struct {
	*caseFile
	// shown holds the suspect, and then what the reviewer has had opened.
	shown []suspect
	// told answers its other questions.
	told []string
}

type reviewAnswer struct {
	Reason, Verdict, Fix, Culprit, Open string
	// Line is nil unless it is 0 or one of those shown.
	Line               *int
	LastLine, ValuesAt int
}

// review returns the model's opinion of a suspect, which is Unreviewed if it gave none, and any other
// element that it blames.
func (c *caseFile) review(ctx context.Context, s suspect) (Opinion, *code.Element) {
	r := reviewer{caseFile: c, shown: []suspect{s}}
	a, ok := r.ask(ctx, true)
	for asks := 1; ok && a.Verdict == "unsure"; asks++ {
		news := r.lookUp(ctx, a)
		a, ok = r.ask(ctx, news && asks < mostAsks)
	}
	switch {
	case !ok:
		return Opinion{}, nil
	case a.Verdict != "buggy":
		return Opinion{Verdict: Clean, Rationale: a.Reason}, c.resolve(a.Culprit)
	case *a.Line == 0:
		return Opinion{Verdict: Buggy, Rationale: a.Reason}, nil
	}
	opinion := Opinion{Verdict: Buggy, Rationale: fmt.Sprintf("Line %d: %s", *a.Line, a.Reason)}
	if isCode(s.Element, a.Fix) {
		opinion.Fix, opinion.change, _ = c.changeOf(s.Element, lineEdit{*a.Line, a.LastLine, a.Fix})
	}
	return opinion, nil
}

// isCode tells a fix from the sentence that small models tend to give for one.
func isCode(e *code.Element, fix string) bool {
	fix = strings.TrimSpace(fix)
	return fix != "" && (e.InFile() || !strings.HasSuffix(fix, ".") || strings.Contains(fix, "//"))
}

func (r *reviewer) ask(ctx context.Context, mayAsk bool) (reviewAnswer, bool) {
	e := r.shown[0].Element
	return ask(ctx, r.run, "method_review", 0, func(room int) llm.Prompt[reviewAnswer] {
		values, room := r.opening(r.briefing(), room)
		views := r.viewSuspects(room-llm.Tokens(strings.Join(r.told, "\n")), r.shown...)
		values["Suspect"], values["Opened"], values["Told"], values["MayAsk"] = views[0], views[1:], r.told, mayAsk
		text, lines := render("review", values), append(slices.Clone(views[0].lines), 0)

		verdict := llm.Choice("verdict", `"buggy" if the mistake is in it, else "clean"`, []string{"buggy", "clean"})
		var questions []llm.Field
		if mayAsk {
			verdict = llm.Choice("verdict", `"buggy" if the mistake is in it, "clean" if it is not, or "unsure"`, []string{"buggy", "clean", "unsure"})
			questions = append(questions, llm.Text("open", "if unsure, a method or field that you need to read, as Class.name; else an empty string", 80).Optional())
			if watchable := r.watchable(views); len(watchable) > 0 {
				questions = append(questions, llm.Number("valuesAt", "if unsure, a line marked * at which you need all variables; else 0", append([]int{0}, watchable...)).Unlisted().Optional())
			}
		}
		return llm.Prompt[reviewAnswer]{
			Text: text,
			Fields: append([]llm.Field{
				llm.Choice("method", "the name of the suspect under review", []string{r.names[e]}).Optional(),
				llm.Text("reason", "two full sentences that explain whether it is right, and if not, what is wrong and how that fails the test", 400),
				verdict,
				llm.Number("line", "if buggy, the number of its first wrong line; 0 if it is clean, or no line shown is wrong", lines).Optional(),
				llm.Number("lastLine", "the number of the last line that your fix replaces, or 0", lines).Unlisted().Optional(),
				llm.Code("fix", "those whole lines as they should be, without their numbers, or an empty string", 500).Optional(),
				llm.Text("culprit", "if it is clean and you can tell which method is at fault, that one as Class.method; else an empty string", 80).Optional(),
			}, questions...),
			Check: func(a reviewAnswer) error {
				if a.Verdict == "buggy" && a.Line == nil {
					return errors.New(`"line" must be the number of a line shown in the suspect, or 0`)
				} else if a.Verdict == "unsure" {
					return nil
				}
				return r.checkReferences(a.Reason, e, text)
			},
		}
	})
}

// watchable returns the lines shown whose values can be had.
func (r *reviewer) watchable(views []suspectView) (lines []int) {
	for i, view := range views {
		if _, kept := r.keptValues(r.shown[i].Element); kept || r.Watch != nil {
			lines = append(lines, view.ran...)
		}
	}
	return distinct(lines)
}

// lookUp answers a reviewer's questions, and reports whether it had anything new to show.
func (r *reviewer) lookUp(ctx context.Context, a reviewAnswer) (news bool) {
	if i := slices.IndexFunc(r.shown, func(s suspect) bool { return s.Element.Holds(a.ValuesAt) && len(runsOf(r.footprints, s.Element)) > 0 }); i >= 0 {
		answer := r.valuesAt(ctx, r.shown[i].Element, a.ValuesAt)
		if news = !slices.Contains(r.told, answer); news {
			r.told = append(r.told, answer)
		}
	}
	switch e := r.resolve(a.Open); {
	case e == nil && a.Open != "":
		r.told = append(r.told, "The project has no source for "+oneLine(a.Open, lineTokens))
	case e != nil && !slices.ContainsFunc(r.shown, func(s suspect) bool { return s.Element == e }):
		r.shown, news = append(r.shown, r.account(ctx, e)), true
	}
	return news
}

func (r *reviewer) valuesAt(ctx context.Context, e *code.Element, line int) string {
	all, kept := r.keptValues(e)
	if !kept && r.Watch != nil {
		all = r.Watch(ctx, r.index, e)
	}
	i := slices.IndexFunc(all, func(v evidence.Values) bool { return v.Line == line })
	if i < 0 {
		return fmt.Sprintf("No values could be read at line %d of %s", line, e)
	}
	text := fmt.Sprintf("As line %d of %s begins%s: %s", line, e, visit(all[i]), variables(all[i].Before))
	if len(all[i].Assigned) > 0 {
		text += ". It then sets " + variables(all[i].Assigned)
	}
	return oneLine(r.mask(text), valuesTokens)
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
