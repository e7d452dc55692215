package agents

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

// lineTokens is where a line of little weight is cut.
const lineTokens = 70

// marks say which lines of a method matter. Those in focus are kept first when the method is cut,
// whether or not they are marked, and then those that ran.
type marks struct {
	focus   []int
	ran     map[int]bool
	suspect []int
	// failing is the line where the test failed, or 0.
	failing    int
	unnumbered bool
	// longest, if above lineTokens, is where any line is cut.
	longest int
}

// known gives the line, unless it is 0.
func known(line int) []int { return filtered([]int{line}, func(line int) bool { return line > 0 }) }

// excerpt is a method's code with line numbers.
type excerpt struct {
	text  string
	lines []int
}

// listing is an element's lines that are not blank, those that matter most first.
type listing []listedLine

type listedLine struct {
	number, tokens int
	text           string
	// needed is set if it ran or is in focus.
	needed bool
	// distance is that to the focus or, for a line that is not needed, to one that is.
	distance int
}

// cut returns the method in about limit tokens.
func (q *inquiry) cut(m *code.Element, marks marks, limit int) excerpt {
	return q.list(m, marks).cut(limit)
}

func (q *inquiry) list(m *code.Element, marks marks) listing {
	return q.listText(m, q.Source.Code(m), m.StartLine, marks)
}

// listText lists text that holds the element, and starts on the line first.
func (q *inquiry) listText(m *code.Element, text string, first int, marks marks) (lines listing) {
	source := strings.Split(q.secrets.Replace(text), "\n")
	if m.InFile() {
		// A setting's value is no expression, so its name can give a secret away.
		source = mapped(source, secret.MaskSetting)
	}
	indent := indentOf(source[0])
	focus := slices.Concat([]int{m.Line}, marks.focus)
	needed := slices.AppendSeq(slices.Clone(focus), maps.Keys(marks.ran))
	for i, text := range source {
		if strings.TrimSpace(text) == "" {
			continue
		}
		l := listedLine{number: first + i, distance: len(source)}
		near := needed
		if l.needed = slices.Contains(needed, l.number); l.needed {
			near = focus
		}
		for _, at := range near {
			l.distance = min(l.distance, max(at-l.number, l.number-at))
		}
		l.text = marks.apply(l.number, llm.Clip(strings.TrimPrefix(text, indent), max(lineTokens, marks.longest)))
		l.tokens = llm.Tokens(l.text) + 1
		lines = append(lines, l)
	}
	byDistance := func(a, b listedLine) int { return cmp.Compare(a.distance, b.distance) }
	slices.SortStableFunc(lines, byDistance)
	return slices.Concat(lines.needed(), filtered(lines, func(l listedLine) bool { return !l.needed }))
}

func (all listing) needed() listing {
	return filtered(all, func(l listedLine) bool { return l.needed })
}

func (all listing) tokens() (sum int) {
	for _, l := range all {
		sum += l.tokens
	}
	return sum
}

// cut keeps the first lines that fit into limit tokens, and at least two.
func (all listing) cut(limit int) excerpt {
	kept := map[int]bool{}
	for i, l := range all {
		if limit -= l.tokens; limit < 0 && i > 1 {
			break
		}
		kept[l.number] = true
	}
	lines := slices.SortedFunc(slices.Values(all), func(a, b listedLine) int { return a.number - b.number })
	var e excerpt
	var out []string
	for i, l := range lines {
		if kept[l.number] {
			out, e.lines = append(out, l.text), append(e.lines, l.number)
		} else if i == 0 || kept[lines[i-1].number] {
			out = append(out, "…")
		}
	}
	e.text = strings.Join(out, "\n")
	return e
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func (m marks) apply(number int, text string) string {
	if m.unnumbered {
		return text
	}
	var gutter string
	if m.ran[number] {
		gutter += "*"
	}
	if slices.Contains(m.suspect, number) {
		gutter += "?"
	}
	if number == m.failing {
		text += "  <-- FAILS HERE"
	}
	return fmt.Sprintf("%d%s| %s", number, gutter, text)
}
