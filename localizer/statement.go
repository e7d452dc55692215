package localizer

import (
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/fact"
)

// Statement is a fact that names lines. The lines stand apart from its words, so that they can follow edits.
type Statement struct {
	// Fact is its place in [Suspect.Facts].
	Fact int
	// Words has one more entry than Lines: a line's number goes between each two.
	Words []string
	Lines []Place
}

// Place is a line of a file.
type Place struct {
	Path string
	Line int
}

// ParsePlace reads "PATH:LINE".
func ParsePlace(text string) (Place, bool) {
	colon := strings.LastIndexByte(text, ':')
	line, err := strconv.Atoi(text[colon+1:])
	return Place{text[:max(colon, 0)], line}, colon > 0 && err == nil && line > 0
}

// statementOf returns false for a fact that names no line.
func statementOf(f fact.Fact, place int) (Statement, bool) {
	const gap = "\x00"
	s := Statement{Fact: place}
	text := f.Words(func(in *code.Element, number int) string {
		s.Lines = append(s.Lines, Place{in.Path, number})
		return gap
	})
	s.Words = strings.SplitN(text, gap, len(s.Lines)+1)
	return s, len(s.Lines) > 0
}

// FactsAt returns the suspect's facts with their lines where move says that they are now. A fact
// about a line that is gone is left out.
func (s Suspect) FactsAt(move func(path string, line int) (now int, exists bool)) []string {
	facts, gone := list(s.Facts), map[int]bool{}
	for _, statement := range s.Statements {
		text := statement.Words[0]
		for i, place := range statement.Lines {
			line, exists := move(place.Path, place.Line)
			text += strconv.Itoa(line) + statement.Words[i+1]
			gone[statement.Fact] = gone[statement.Fact] || !exists
		}
		facts[statement.Fact] = text
	}
	kept := facts[:0]
	for i, text := range facts {
		if !gone[i] {
			kept = append(kept, text)
		}
	}
	return kept
}
