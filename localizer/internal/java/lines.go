package java

import "github.com/agentfl/agentfl-lsp/localizer/internal/code"

// TokenLines returns the line of each of an element's tokens.
func (x *Index) TokenLines(of *code.Element) []int32 {
	m := x.method(of)
	if m == nil {
		return nil
	}
	src := x.source(m.owner.unit)
	if src == nil {
		return nil
	}
	words := scan(src.slice(m.whole))
	lines := make([]int32, len(words.list))
	for i, token := range words.list {
		lines[i] = int32(src.line(m.whole.start + token.start))
	}
	return lines
}
