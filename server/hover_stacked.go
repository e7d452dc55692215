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
	diffColumns       = 76
)

func rows(text string, columns int) int {
	return (utf8.RuneCountInString(text) + columns - 1) / columns
}

// stackedHoverText says what the diagnostics above it do not, as far as that fits. They give the
// rank, the first fact, and the root cause or else the failed test.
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

	var cause, test string
	if len(v.related(m)) == 0 && len(m.fault.FailedTests) > 0 {
		first := m.fault.FailedTests[0]
		if cause = hoverCause(m, diagnosticColumns, st); cause != "" {
			first.Type, first.Message = "", ""
		}
		test = v.hoverTest(first, st)
		room -= 2
	}
	diff := v.stackedDiff(m, room)
	room -= len(diff)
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
	return paragraphs(cause, st.lines("diff", diff), list("", facts, len(facts), st.text), v.hoverRationale(m, limit, st), test, footer)
}

// stackedDiff returns as much of the edit as fits in room, and leaves a row for any rationale.
func (v *view) stackedDiff(m mark, room int) []string {
	if m.Rationale != "" {
		room--
	}
	for limit := min(room, hoverLines); limit > 0; limit-- {
		// Half of a change would mislead.
		if quote := v.quote(m, limit, diffColumns); len(quote.Diff()) <= room && (limit > 1 || quote.More == 0) {
			return quote.Diff()
		}
	}
	return nil
}
