package java

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

type tokens struct{ jvm.Tokens }

func scan(text string) *tokens {
	t := &tokens{jvm.Tokens{Text: text, List: make([]jvm.Span, 0, len(text)/8), Docs: map[int32]jvm.Span{}}}
	var doc jvm.Span
	for i := 0; i < len(text); {
		start, c := i, text[i]
		switch {
		case c <= ' ':
			i++
			continue
		case jvm.IsWordByte(c):
			for i < len(text) && jvm.IsWordByte(text[i]) {
				i++
			}
		case c == '/' && strings.HasPrefix(text[i:], "//"):
			i = jvm.IndexFrom(text, i, "\n")
			if strings.HasPrefix(text[start:], "///") {
				if doc.End == 0 || text[doc.Start+1] != '/' || strings.Count(text[doc.End:start], "\n") > 1 {
					doc.Start = int32(start)
				}
				doc.End = int32(i)
			}
			continue
		case c == '/' && strings.HasPrefix(text[i:], "/*"):
			i = min(jvm.IndexFrom(text, i+2, "*/")+2, len(text))
			if text[min(start+2, i-1)] == '*' && i-start > 4 {
				doc = jvm.Span{Start: int32(start), End: int32(i)}
			}
			continue
		case c == '"' || c == '\'':
			i = literalEnd(text, i)
		default:
			i++
		}
		if doc.End != 0 {
			t.Docs[int32(start)], doc = doc, jvm.Span{}
		}
		t.List = append(t.List, jvm.Span{Start: int32(start), End: int32(i)})
	}
	return t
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
