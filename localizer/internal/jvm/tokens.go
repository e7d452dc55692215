package jvm

import (
	"sort"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Tokens is a quick lexical view of source. It does what would otherwise take a walk over every
// node of the syntax tree, which costs more than parsing.
type Tokens struct {
	Text string
	// List holds words, literals and single marks. It has no comments.
	List []Span
	// Docs holds each doc comment by the offset of the token after it.
	Docs map[int32]Span
}

// At returns a token, or "" past either end.
func (t *Tokens) At(i int) string {
	if i < 0 || i >= len(t.List) {
		return ""
	}
	return t.Text[t.List[i].Start:t.List[i].End]
}

// Index returns the first token at or after an offset.
func (t *Tokens) Index(offset int32) int {
	return sort.Search(len(t.List), func(i int) bool { return t.List[i].Start >= offset })
}

// hash adds the tokens within r to h.
func (t *Tokens) hash(h uint64, r Span) uint64 {
	for i := t.Index(r.Start); i < len(t.List) && t.List[i].End <= r.End; i++ {
		h = hashText(h, t.At(i))
		// Marks are single bytes here, yet "a++ + b" is not "a + ++b".
		if c := t.Text[t.List[i].Start]; (c == '+' || c == '-') && t.List[i].End < r.End && t.Text[t.List[i].End] == c {
			h = hashText(h, "")
		}
	}
	return h
}

// IndexFrom returns where something next comes, or else the end of the text.
func IndexFrom(text string, from int, what string) int {
	if i := strings.Index(text[from:], what); i >= 0 {
		return from + i
	}
	return len(text)
}

// IsWordByte reports whether a byte can be part of a name or a number.
func IsWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c == '\\' || c >= 0x80
}

// IsWord reports whether a token is a name, a keyword or a number.
func IsWord(token string) bool { return token != "" && IsWordByte(token[0]) }

// TokenLines returns the line of each of an element's tokens.
func (x *Index) TokenLines(of *code.Element) []int32 {
	m := x.method(of)
	if m == nil {
		return nil
	}
	src := x.source(m.Owner.Unit)
	if src == nil {
		return nil
	}
	words := m.Owner.Unit.Language.Scan(src.Slice(m.Whole))
	lines := make([]int32, len(words.List))
	for i, token := range words.List {
		lines[i] = int32(src.Line(m.Whole.Start + token.Start))
	}
	return lines
}
