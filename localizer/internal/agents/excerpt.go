package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

const (
	lineTokens = 70
	// notRunDistance makes a line that did not run count as that much further from the focus.
	notRunDistance = 12
)

// marks say which lines of a method matter. Those in focus are kept when the method is cut, whether
// or not they are marked.
type marks struct {
	focus   []int
	ran     map[int]bool
	suspect []int
	// failing is the line where the test failed, or 0.
	failing    int
	unnumbered bool
}

// excerpt is a method's code with line numbers.
type excerpt struct {
	text  string
	lines []int
}

// cut returns the method in about limit tokens. It keeps the declaration, then the lines nearest to
// the focus, and prefers those that ran.
func (q *inquiry) cut(m *code.Element, marks marks, limit int) excerpt {
	type line struct {
		number, distance int
		text             string
	}
	source := strings.Split(q.secrets.Replace(q.Source.Code(m)), "\n")
	if m.InFile() {
		// A setting's value is no expression, so its name can give a secret away.
		source = mapped(source, secret.MaskSetting)
	}
	indent := source[0][:len(source[0])-len(strings.TrimLeft(source[0], " \t"))]
	focus := slices.Concat([]int{m.Line}, marks.focus)
	var lines []line
	for i, text := range source {
		if strings.TrimSpace(text) == "" {
			continue
		}
		number, distance := m.StartLine+i, len(source)
		for _, at := range focus {
			distance = min(distance, max(at-number, number-at))
		}
		if distance > 0 && len(marks.ran) > 0 && !marks.ran[number] {
			distance += notRunDistance
		}
		lines = append(lines, line{number, distance, marks.apply(number, llm.Clip(strings.TrimPrefix(text, indent), lineTokens))})
	}

	nearest := slices.Clone(lines)
	slices.SortStableFunc(nearest, func(a, b line) int { return cmp.Compare(a.distance, b.distance) })
	kept := map[int]bool{}
	for i, l := range nearest {
		if limit -= llm.Tokens(l.text) + 1; limit < 0 && i > 1 {
			break
		}
		kept[l.number] = true
	}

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
