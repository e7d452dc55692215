package server

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

// text is an immutable file content, and the one place where the editor's positions are converted.
// Lines count from 0 here, and columns are bytes. As the protocol asks, "\n", "\r\n" and "\r" end a
// line, and a position beyond the end of a line or of the text means that end.
type text struct {
	content string
	starts  []int
}

func newText(content string) *text {
	starts := make([]int, 1, strings.Count(content, "\n")+1)
	for i := range len(content) {
		if c := content[i]; c == '\n' || c == '\r' && !strings.HasPrefix(content[i:], "\r\n") {
			starts = append(starts, i+1)
		}
	}
	return &text{content, starts}
}

func (t *text) lineCount() int { return len(t.starts) }

// line returns line n without its ending, or "" if there is none.
func (t *text) line(n int) string {
	if n < 0 || n >= len(t.starts) {
		return ""
	}
	end := len(t.content)
	if n+1 < len(t.starts) {
		end = t.starts[n+1]
	}
	return strings.TrimRight(t.content[t.starts[n]:end], "\r\n")
}

func (t *text) lines() []string {
	lines := make([]string, t.lineCount())
	for n := range lines {
		lines[n] = t.line(n)
	}
	return lines
}

// withLineFeeds returns the content with each line ending as "\n".
func (t *text) withLineFeeds() string {
	return strings.ReplaceAll(strings.ReplaceAll(t.content, "\r\n", "\n"), "\r", "\n")
}

// offset returns the byte at pos. A position inside a character gives that character's start.
func (t *text) offset(pos protocol.Position, encoding protocol.PositionEncodingKind) int {
	if pos.Line >= uint32(len(t.starts)) {
		return len(t.content)
	}
	line, column := t.line(int(pos.Line)), 0
	for units := uint32(0); column < len(line); {
		size, width := measure(line[column:], encoding)
		if units += width; units > pos.Character {
			break
		}
		column += size
	}
	return t.starts[pos.Line] + column
}

// position is the inverse of offset.
func (t *text) position(offset int, encoding protocol.PositionEncodingKind) protocol.Position {
	n := max(sort.SearchInts(t.starts, offset+1)-1, 0)
	pos := protocol.Position{Line: uint32(n)}
	for line, column := t.line(n), 0; column < len(line); {
		size, width := measure(line[column:], encoding)
		if column += size; t.starts[n]+column > offset {
			break
		}
		pos.Character += width
	}
	return pos
}

// measure returns the size of the first character of s, in bytes and in the editor's units.
func measure(s string, encoding protocol.PositionEncodingKind) (size int, width uint32) {
	r, size := utf8.DecodeRuneInString(s)
	if encoding == protocol.PositionEncodingKindUTF8 {
		return size, uint32(size)
	}
	return size, uint32(utf16.RuneLen(r))
}

// span returns the range of the bytes from and up to to in line n.
func (t *text) span(n, from, to int, encoding protocol.PositionEncodingKind) protocol.Range {
	if n < 0 || n >= len(t.starts) {
		// The file's text is unknown, and the line is still worth pointing at.
		pos := protocol.Position{Line: uint32(max(n, 0))}
		return protocol.Range{Start: pos, End: pos}
	}
	at := func(column int) protocol.Position {
		return t.position(t.starts[n]+max(0, min(column, len(t.line(n)))), encoding)
	}
	return protocol.Range{Start: at(from), End: at(to)}
}

// lineSpan returns the range of line n, less the space around it.
func (t *text) lineSpan(n int, encoding protocol.PositionEncodingKind) protocol.Range {
	line := t.line(n)
	from := indent(line)
	return t.span(n, from, from+len(strings.TrimSpace(line)), encoding)
}

// replace returns the text with the range r replaced.
func (t *text) replace(r protocol.Range, with string, encoding protocol.PositionEncodingKind) *text {
	start, end := t.offset(r.Start, encoding), t.offset(r.End, encoding)
	return newText(t.content[:min(start, end)] + with + t.content[max(start, end):])
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
