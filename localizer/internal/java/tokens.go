package java

import (
	"sort"
	"strings"
)

// tokens is a quick lexical view of source. It does what would otherwise take a walk over every
// node of the syntax tree, which costs more than parsing.
type tokens struct {
	text string
	// list holds words, literals and single marks. It has no comments.
	list []span
	// docs holds each doc comment by the offset of the token after it.
	docs map[int32]span
}

func scan(text string) *tokens {
	t := &tokens{text: text, list: make([]span, 0, len(text)/8), docs: map[int32]span{}}
	var doc span
	for i := 0; i < len(text); {
		start, c := i, text[i]
		switch {
		case c <= ' ':
			i++
			continue
		case isWordByte(c):
			for i < len(text) && isWordByte(text[i]) {
				i++
			}
		case c == '/' && strings.HasPrefix(text[i:], "//"):
			i = indexFrom(text, i, "\n")
			if strings.HasPrefix(text[start:], "///") {
				if doc.end == 0 || text[doc.start+1] != '/' || strings.Count(text[doc.end:start], "\n") > 1 {
					doc.start = int32(start)
				}
				doc.end = int32(i)
			}
			continue
		case c == '/' && strings.HasPrefix(text[i:], "/*"):
			i = min(indexFrom(text, i+2, "*/")+2, len(text))
			if text[min(start+2, i-1)] == '*' && i-start > 4 {
				doc = span{int32(start), int32(i)}
			}
			continue
		case c == '"' || c == '\'':
			i = literalEnd(text, i)
		default:
			i++
		}
		if doc.end != 0 {
			t.docs[int32(start)], doc = doc, span{}
		}
		t.list = append(t.list, span{int32(start), int32(i)})
	}
	return t
}

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c == '\\' || c >= 0x80
}

func isWord(token string) bool { return token != "" && isWordByte(token[0]) }

func indexFrom(text string, from int, what string) int {
	if i := strings.Index(text[from:], what); i >= 0 {
		return from + i
	}
	return len(text)
}

// literalEnd finds the end of a string, text block or character. An open one ends with its line.
func literalEnd(text string, start int) int {
	quote := text[start : start+1]
	if strings.HasPrefix(text[start:], `"""`) {
		quote = `"""`
	}
	for i := start + len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == quote[0] && strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		case text[i] == '\n' && len(quote) == 1:
			return i
		}
	}
	return len(text)
}

// at returns a token, or "" past either end.
func (t *tokens) at(i int) string {
	if i < 0 || i >= len(t.list) {
		return ""
	}
	return t.text[t.list[i].start:t.list[i].end]
}

func (t *tokens) index(offset int32) int {
	return sort.Search(len(t.list), func(i int) bool { return t.list[i].start >= offset })
}

// hash adds the tokens within r to h.
func (t *tokens) hash(h uint64, r span) uint64 {
	for i := t.index(r.start); i < len(t.list) && t.list[i].end <= r.end; i++ {
		h = hashText(h, t.at(i))
		// Marks are single bytes here, yet "a++ + b" is not "a + ++b".
		if c := t.text[t.list[i].start]; (c == '+' || c == '-') && t.list[i].end < r.end && t.text[t.list[i].end] == c {
			h = hashText(h, "")
		}
	}
	return h
}
