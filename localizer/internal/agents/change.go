package agents

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// lineEdit is a model's code for some lines. LastLine is ignored if it is before Line.
type lineEdit struct {
	Line, LastLine int
	Code           string
}

var (
	// copied is what a model may copy from a listing along with the code.
	copied    = regexp.MustCompile("(?m)^\\s*```\\w*\\s*$|^\\d+[*?]*\\| |  <-- FAILS HERE")
	assertion = regexp.MustCompile(`\b(?:assert|verify|expect|andExpect|fail)\w*`)
)

// changeOf turns edits of an element into a change, and gives their code for a reader. The error tells
// the model why it is none.
func (c *caseFile) changeOf(e *code.Element, edits ...lineEdit) (fix string, change code.Change, err error) {
	lines := code.Lines(c.Source.Text(e.Path))
	var before, after string
	end := 0
	for _, edit := range slices.SortedFunc(slices.Values(edits), func(a, b lineEdit) int { return a.Line - b.Line }) {
		last := max(edit.Line, edit.LastLine)
		if !e.Holds(edit.Line) || !e.Holds(last) || last > len(lines) || edit.Line <= end {
			return "", nil, fmt.Errorf("the edits must lie in lines %d to %d, and not overlap", e.StartLine, e.EndLine)
		}
		h := code.Hunk{Path: e.Path, At: edit.Line - 1, Old: lines[edit.Line-1 : last]}
		h.New = indented(copied.ReplaceAllString(edit.Code, ""), h.Old)
		change, end = append(change, h), last
		before, after = before+strings.Join(h.Old, ""), after+strings.Join(h.New, "")
		for _, line := range h.New {
			fix += strings.TrimPrefix(strings.TrimSuffix(line, "\n"), indentOf(h.Old[0])) + "\n"
		}
	}
	squeeze := func(text string) string { return strings.Trim(strings.Join(strings.Fields(text), ""), ";") }
	added := func(text string) bool { return strings.Contains(after, text) && !strings.Contains(before, text) }
	switch {
	case squeeze(before) == squeeze(after):
		return "", nil, errors.New("the edits change nothing")
	case added(secret.Masked) || added("…"):
		return "", nil, errors.New("the edits copy text that is masked or cut off")
	case e.Test && len(assertion.FindAllString(after, -1)) < len(assertion.FindAllString(before, -1)):
		return "", nil, errors.New("the edits take an assertion out of a test")
	}
	return strings.TrimSpace(fix), change, nil
}

// indented returns the lines of text, to stand where old did.
func indented(text string, old []string) []string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if quoted := strings.TrimSpace(text); len(quoted) > 2 && quoted[0] == '`' && strings.IndexByte(quoted[1:], '`') == len(quoted)-2 {
		text = quoted[1 : len(quoted)-1]
	}
	lines := strings.Split(strings.TrimRight(strings.TrimLeft(strings.ReplaceAll(text, "\r", ""), "\n"), " \t\n"), "\n")
	// Models often leave out the indentation of the first line alone. The last line then tells it.
	own := indentOf(lines[0])
	if last := lines[len(lines)-1]; own == "" && (strings.HasSuffix(lines[0], ";") || strings.TrimSpace(last) == "}") {
		own = indentOf(last)
	}
	for i, line := range lines {
		if lines[i] = "\n"; strings.TrimSpace(line) != "" {
			lines[i] = indentOf(old[0]) + strings.TrimPrefix(line, own) + "\n"
		}
	}
	if !strings.HasSuffix(old[len(old)-1], "\n") {
		lines[len(lines)-1] = strings.TrimSuffix(lines[len(lines)-1], "\n")
	}
	return lines
}
