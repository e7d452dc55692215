package kotlin

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

// tokens are those of a text, with its brackets matched. A string is cut at its templates, and its
// first and last pieces are brackets around them.
type tokens struct {
	jvm.Tokens
	// closer has, for each opening bracket, the place of its partner or else of the last token.
	closer []int32
	// firstError is the offset of a bracket or a quote that has no partner, or -1.
	firstError int32
	tooDeep    bool
}

// quoting is how a string is written. dollars is how many start a template.
type quoting struct {
	raw     bool
	dollars int
}

type scanner struct {
	*tokens
	// open holds the places of the brackets that wait for a partner, and quotes how each is quoted
	// if it is a string's.
	open   []int
	quotes []quoting
	// outdented is the first brace that is closed further left than its line starts.
	outdented int32
}

func scan(text string) *tokens {
	t := &tokens{Tokens: jvm.Tokens{Text: text, List: make([]jvm.Span, 0, len(text)/8), Docs: map[int32]jvm.Span{}}, firstError: -1}
	s := scanner{tokens: t, outdented: -1}
	var doc jvm.Span
	for i := 0; i < len(text); {
		start := i
		switch {
		case text[i] <= ' ':
			i++
		case strings.HasPrefix(text[i:], "//"):
			i = jvm.IndexFrom(text, i, "\n")
		case strings.HasPrefix(text[i:], "/*"):
			if i = commentEnd(text, i); i-start > 4 && text[start+2] == '*' {
				doc = jvm.Span{Start: int32(start), End: int32(i)}
			}
		default:
			if doc.End != 0 {
				t.Docs[int32(start)], doc = doc, jvm.Span{}
			}
			t.closer = append(t.closer, 0)
			i = s.token(i)
			t.List = append(t.List, jvm.Span{Start: int32(start), End: int32(i)})
		}
	}
	for _, at := range s.open {
		t.closer[at] = int32(len(t.List) - 1)
	}
	if len(s.open) > 0 && s.outdented >= 0 {
		s.fail(int(s.outdented)) // The brace that lacks a partner has taken that of one around it.
	} else if len(s.open) > 0 {
		s.fail(int(t.List[s.open[len(s.open)-1]].Start))
	}
	return t
}

// commentEnd knows that comments nest.
func commentEnd(text string, i int) int {
	for depth := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func (s *scanner) fail(offset int) {
	if s.firstError < 0 {
		s.firstError = int32(offset)
	}
}

// token returns the end of the token that starts at i.
func (s *scanner) token(i int) int {
	text := s.Text
	switch c := text[i]; c {
	case '"', '$':
		rest := strings.TrimLeft(text[i:], "$")
		if strings.HasPrefix(rest, `"`) {
			q, from := quoting{strings.HasPrefix(rest, `"""`), max(1, len(text)-i-len(rest))}, len(text)-len(rest)+1
			if q.raw {
				from += 2
			}
			end, ended := s.piece(from, q)
			if !ended {
				s.push(q)
			}
			return end
		}
	case '\'', '`':
		for end := i + 1; end < len(text) && text[end] != '\n'; end++ {
			switch text[end] {
			case c:
				return end + 1
			case '\\':
				end++
			}
		}
		s.fail(i)
	case '(', '[', '{':
		s.push(quoting{})
	case ')', ']', '}':
		return s.close(i)
	}
	end := i
	for end < len(text) && jvm.IsWordByte(text[end]) {
		end++
	}
	return max(end, i+1)
}

func (s *scanner) push(q quoting) {
	s.open, s.quotes = append(s.open, len(s.List)), append(s.quotes, q)
	s.tooDeep = s.tooDeep || len(s.open) > jvm.MaxNesting
}

func (s *scanner) pop() {
	last := len(s.open) - 1
	s.closer[s.open[last]] = int32(len(s.List))
	s.open, s.quotes = s.open[:last], s.quotes[:last]
}

// close takes a closing bracket. A brace also closes the other brackets that are open inside it.
func (s *scanner) close(i int) int {
	for len(s.open) > 0 {
		opener, q := s.List[s.open[len(s.open)-1]], s.quotes[len(s.open)-1]
		switch pair := [2]byte{s.Text[opener.End-1], s.Text[i]}; {
		case q.dollars > 0 && pair[1] == '}':
			end, ended := s.piece(i+1, q)
			if ended {
				s.pop()
			}
			return end
		case pair == [2]byte{'(', ')'} || pair == [2]byte{'[', ']'} || pair == [2]byte{'{', '}'}:
			if pair[1] == '}' && s.outdented < 0 && s.isOutdented(int(opener.Start), i) {
				s.outdented = opener.Start
			}
			s.pop()
			return i + 1
		case pair[1] != '}':
			s.fail(i)
			return i + 1
		}
		s.fail(int(opener.Start))
		s.pop()
	}
	s.fail(i)
	return i + 1
}

func (s *scanner) isOutdented(opener, closer int) bool {
	before := strings.TrimRight(s.Text[:closer], " \t")
	if !strings.HasSuffix(before, "\n") || opener >= len(before) {
		return false
	}
	line := s.Text[strings.LastIndexByte(s.Text[:opener], '\n')+1:]
	return closer-len(before) < len(line)-len(strings.TrimLeft(line, " \t"))
}

// piece reads a string to its end, or else to the start of a template.
func (s *scanner) piece(from int, q quoting) (end int, ended bool) {
	text, dollars := s.Text, 0
	for i := from; i < len(text); i++ {
		switch c := text[i]; {
		case c == '$':
			dollars++
			continue
		case c == '{' && dollars >= q.dollars:
			return i + 1, false
		case q.raw && strings.HasPrefix(text[i:], `"""`):
			return len(text) - len(strings.TrimLeft(text[i:], `"`)), true
		case q.raw:
		case c == '\\':
			i++
		case c == '"':
			return i + 1, true
		case c == '\n':
			s.fail(from - 1)
			return i, true
		}
		dollars = 0
	}
	s.fail(from - 1)
	return len(text), true
}

// next returns the token after i, or after its partner if it opens a bracket.
func (t *tokens) next(i int) int {
	if i < len(t.closer) {
		return max(i, int(t.closer[i])) + 1
	}
	return i + 1
}

// find returns the first of some tokens that lies in no bracket between from and to, or else to.
func (t *tokens) find(from, to int, wanted ...string) int {
	for i := from; i < to; i = t.next(i) {
		for _, word := range wanted {
			if t.At(i) == word {
				return i
			}
		}
	}
	return to
}

// span covers the tokens from one up to another, of which there must be at least one.
func (t *tokens) span(from, to int) jvm.Span {
	return jvm.Span{Start: t.List[from].Start, End: t.List[min(to, len(t.List))-1].End}
}

func (t *tokens) startsLine(i int) bool {
	return i == 0 || i >= len(t.List) || strings.Contains(t.Text[t.List[i-1].End:t.List[i].Start], "\n")
}

// joined reports whether nothing lies between a token and the one before it.
func (t *tokens) joined(i int) bool {
	return i > 0 && i < len(t.List) && t.List[i-1].End == t.List[i].Start
}

func isName(token string) bool {
	return len(token) > 2 && token[0] == '`' || jvm.IsWord(token) && !isString(token)
}

// isString accepts a whole string, or its piece before the first template.
func isString(token string) bool { return strings.HasPrefix(strings.TrimLeft(token, "$"), `"`) }

func unquote(name string) string { return strings.Trim(name, "`") }
