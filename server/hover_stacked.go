package server

import (
	"unicode/utf8"

	"github.com/agentfl/agentfl-lsp/internal/safe"
)

// VS Code gives the diagnostics and the hover one box of about this size, and scrolls what is more.
const (
	stackedRows = 10
	// Diagnostics are in the editor's font, which is wider than the hover's.
	diagnosticColumns = 80
	proseColumns      = 100
)

func rows(text string, columns int) int {
	return (utf8.RuneCountInString(text) + columns - 1) / columns
}

// stackedHoverText says what the diagnostics above it do not, as far as that fits. They give the
// rank, the first fact and the failed test.
func (v *view) stackedHoverText(marks []mark, st style) string {
	m := marks[0]
	footer := v.hoverFooter(m)
	room := stackedRows - rows(footer, proseColumns)
	for _, other := range marks {
		room -= rows(other.message(), diagnosticColumns)
		for _, related := range v.related(other) {
			room -= rows(related.Message, diagnosticColumns) + 1 // It starts with its file.
		}
	}

	var test string
	if len(v.related(m)) == 0 && len(m.fault.FailedTests) > 0 {
		test = v.hoverTest(m.fault.FailedTests[0], st)
		room -= 2
	}
	limit := min(max(room, 1)*proseColumns-len(v.Model)-len(" says buggy: "), rationaleLimit)
	limit = max(limit, nameLimit)
	room -= rows(v.hoverRationale(m, limit, plainStyle), proseColumns)

	var facts []string
	for i := 1; i < len(m.Facts); i++ {
		fact := safe.Line(m.Facts[i], reasonLimit)
		if room -= rows(fact, proseColumns); room < 0 {
			break
		}
		facts = append(facts, fact)
	}
	return paragraphs(list("", facts, len(facts), st.text), v.hoverRationale(m, limit, st), test, footer)
}
