package server

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// These keep a hover on one screen. agentfl.explain has the rest.
const (
	hoverLines     = 4
	hoverFacts     = 5
	hoverTests     = 3
	hoverFaults    = 3
	rationaleLimit = 400
)

// style writes Markdown or plain text. Each function but bold takes text that is not ours.
type style struct {
	kind       protocol.MarkupKind
	text, code func(string) string
	block      func(language, text string) string
	bold       func(string) string
	link       func(label, target string) string
}

func asIs(s string) string { return s }

var (
	markdownStyle = style{
		kind:  protocol.MarkupKindMarkdown,
		text:  safe.Markdown,
		code:  safe.Code,
		block: safe.Block,
		bold:  func(s string) string { return "**" + s + "**" },
		link:  func(label, target string) string { return "[" + safe.Markdown(label) + "](" + target + ")" },
	}
	plainStyle = style{
		kind:  protocol.MarkupKindPlainText,
		text:  asIs,
		code:  asIs,
		block: func(_, text string) string { return text },
		bold:  asIs,
		link:  func(label, _ string) string { return label },
	}
)

func (s *server) hover(params *protocol.HoverParams) (any, error) {
	v, path := s.viewAt(params.TextDocument.URI)
	marks := v.marksAround(path, params.Position)
	if len(marks) == 0 {
		return nil, nil
	}
	name := v.name(marks[0].Suspect).Range
	if !touches(name, params.Position) {
		return nil, nil
	}
	st := plainStyle
	if s.client.markdown {
		st = markdownStyle
	}
	write := v.hoverText
	if s.client.stackedHover {
		write = v.stackedHoverText
	}
	return &protocol.Hover{Range: &name, Contents: &protocol.MarkupContent{Kind: st.kind, Value: write(marks, st)}}, nil
}

// hoverText explains the first of a suspect's marks, and names the others.
func (v *view) hoverText(marks []mark, st style) string {
	m := marks[0]
	blocks := []string{st.bold(m.heading()) + " " + st.code(safe.Line(m.Label, reasonLimit))}
	// The hover itself tends to cover the suspect lines.
	quote := v.quote(m, hoverLines, reasonLimit)
	for i, line := range quote.Lines {
		quote.Lines[i] = safe.Line(line, reasonLimit)
	}
	blocks = append(blocks, hoverCause(m, reasonLimit, st), st.lines("diff", quote.Diff()), st.lines(render.Language(m.Path), quote.Lines))
	blocks = append(blocks, v.hoverRationale(m, rationaleLimit, st), list("Measured:", m.Facts, hoverFacts, func(fact string) string {
		return st.text(safe.Line(fact, reasonLimit))
	}), list("Failed tests:", m.fault.FailedTests, hoverTests, func(test localizer.FailedTest) string {
		return v.hoverTest(test, st)
	}), list("Also:", marks[1:], hoverFaults, func(other mark) string {
		return fmt.Sprintf("Suspect #%d for %s", other.Rank, st.text(other.tests()))
	}), v.hoverFooter(m))
	return paragraphs(blocks...)
}

func paragraphs(blocks ...string) string {
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n")
}

func (v *view) hoverRationale(m mark, limit int, st style) string {
	if m.Rationale == "" {
		return ""
	}
	label := st.code(safe.Line(cmp.Or(v.Model, "The model"), nameLimit)) + " says"
	if m.Verdict == localizer.VerdictBuggy || m.Verdict == localizer.VerdictClean {
		label += " " + string(m.Verdict)
	}
	return label + ": " + st.text(safe.Line(m.Rationale, limit))
}

func (v *view) quote(m mark, limit, width int) render.Quote {
	return render.BriefQuote(m.Suspect, func(n int) string { return v.files[m.Path].text.line(n - 1) }, limit, width)
}

func (st style) lines(language string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return st.block(language, strings.Join(lines, "\n"))
}

func hoverCause(m mark, limit int, st style) string {
	if cause := render.RootCause(m.fault, limit); cause != "" {
		return "Root cause: " + st.code(cause)
	}
	return ""
}

func (v *view) hoverTest(test localizer.FailedTest, st style) string {
	entry := st.text(testName(test))
	if test.Path != "" {
		entry = st.link(testName(test), v.Link(test.Path, test.Line))
	}
	if test.Crashed {
		entry += " (crashed)"
	} else if test.FailsAfter != "" {
		entry += " (only after " + st.text(safe.Line(test.FailsAfter, nameLimit)) + ")"
	} else if test.DidNotReproduce {
		entry += " (did not reproduce)"
	}
	if message := safe.Line(cmp.Or(test.Message, test.Type), reasonLimit); message != "" {
		// On a line of its own, because a concealed URL still takes room when Neovim wraps.
		entry += "\n  " + st.code(message)
	}
	return entry
}

func (v *view) hoverFooter(m mark) string {
	footer := render.Evidence(&v.Result)
	if m.fault.Untraced {
		footer = render.UntracedNote + ". " + footer
	}
	if doubt := render.Doubt(m.fault); doubt != "" {
		footer = doubt + " " + footer
	}
	if m.fault.EditsInnocent {
		footer = render.TrialNote(m.fault) + " " + footer
	}
	if len(v.Warnings) > 0 {
		footer += " See the full explanation for " + render.Count(len(v.Warnings), "warning") + "."
	}
	if more := v.answer.moreFaults; more > 0 {
		footer += " Not shown: " + render.MoreFaults(more) + "."
	}
	return footer
}

// list writes the first items under a title, and nothing if there are none.
func list[T any](title string, items []T, limit int, write func(T) string) string {
	if len(items) == 0 {
		return ""
	}
	lines := []string{title}
	for _, item := range items[:min(limit, len(items))] {
		lines = append(lines, "- "+write(item))
	}
	if len(items) > limit {
		lines = append(lines, fmt.Sprintf("- and %d more", len(items)-limit))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
