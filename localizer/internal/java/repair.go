package java

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// contextualKeywords are names like any other in most places, but not to the grammar.
var contextualKeywords = strings.Fields("exports module open opens permits provides record requires sealed to transitive uses when with yield")

// parseTolerantly parses text again if it has errors: first without the valid Java that the grammar
// does not know, then without its broken blocks. Each rewrite keeps every offset.
func parseTolerantly(c copier, words *tokens) (syntax.Tree, error) {
	text := []byte(words.Text)
	tree, err := c.parse(words, text)
	if err != nil || tree.FirstError < 0 {
		return tree, err
	}
	if words.simplify(text); string(text) != words.Text {
		if tree, err = c.parse(words, text); err != nil || tree.FirstError < 0 {
			return tree, err
		}
	}
	if !c.outline {
		return tree, nil
	}
	if broken := words.emptyBrokenBodies(text, tree.FirstError); broken >= 0 {
		if mended, err := c.parse(words, text); err == nil && mended.FirstError < 0 {
			// The parser may have blamed the whole class.
			tree = syntax.Tree{Root: mended.Root, FirstError: max(tree.FirstError, broken)}
		}
	}
	return tree, nil
}

func blank(text []byte, from, to int32) {
	for i := from; i < to; i++ {
		text[i] = ' '
	}
}

// closing returns the token that closes the parenthesis at open, or the last token.
func (t *tokens) closing(open int) int {
	depth := 0
	for i := open; i < len(t.List); i++ {
		switch t.At(i) {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(t.List) - 1
}

// simplify rewrites what Java allows and the grammar does not.
func (t *tokens) simplify(text []byte) {
	for i, r := range t.List {
		switch word := t.At(i); {
		case word == "import" && t.At(i+1) == "module" && jvm.IsWord(t.At(i+2)):
			blank(text, t.List[i+1].Start, t.List[i+1].End)
		case (word == "super" || word == "this") && t.At(i+1) == "(" && (t.At(i-1) == ";" || t.At(i-1) == "}"):
			text[r.Start] = '$' // After other statements it can only be an ordinary call.
		case word == "case" || word == "instanceof":
			t.simplifyPattern(text, i)
		case word == "@" && t.At(i+2) == "." && t.At(i+3) == ".":
			blank(text, r.Start, t.List[i+1].End) // An annotation on the dots of varargs.
		case t.At(i+1) == "=" && (t.At(i-1) == "(" || t.At(i-1) == ",") && slices.Contains(contextualKeywords, word):
			text[r.Start] = '$' // An annotation's key.
		case jvm.IsWord(word) && strings.Contains(word, `\u`):
			copy(text[r.Start:], strings.ReplaceAll(word, `\`, "_"))
		}
	}
}

// simplifyPattern drops "final", a record pattern's qualifier, and all but one of several patterns.
func (t *tokens) simplifyPattern(text []byte, keyword int) {
	for i, depth := keyword+1, 0; i < len(t.List); i++ {
		switch word := t.At(i); {
		case word == "final":
			blank(text, t.List[i].Start, t.List[i].End)
		case word == "(" || word == "<":
			depth++
			name := i - 1
			for word == "(" && t.At(name-1) == "." && jvm.IsWord(t.At(name-2)) {
				name -= 2
			}
			blank(text, t.List[name].Start, t.List[i-1].Start)
		case (word == ")" || word == ">") && depth > 0:
			depth--
		case word == "," && depth == 0 && t.At(keyword) == "case":
			if t.At(i-1) == "_" || t.At(i-1) == ")" {
				blank(text, t.List[keyword+1].Start, t.List[i].End)
			}
		case word == "when" || word == "case" || word == "instanceof" || !jvm.IsWord(word) && !strings.Contains(".,?[]", word):
			return
		}
	}
}

// emptyBrokenBodies blanks method bodies, found by indentation, because one unmatched bracket can
// make the parser lose the methods after it. It takes those that hold the error or do not balance,
// and returns the offset of the first, or -1.
func (t *tokens) emptyBrokenBodies(text []byte, firstError int32) int32 {
	first := int32(-1)
	for i := 0; i < len(t.List); i++ {
		if t.At(i) != "(" || !jvm.IsWord(t.At(i-1)) || t.At(i-2) == "@" || t.At(i-2) == "record" {
			continue
		}
		name := t.List[i-1].Start
		i = t.closing(i)
		open := t.afterThrows(i + 1)
		if t.At(open) != "{" {
			continue
		}
		line := t.Text[strings.LastIndexByte(t.Text[:name], '\n')+1:]
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		end, balanced := t.bodyEnd(open, "\n"+indent)
		if end == len(t.List) {
			break
		}
		if body := (jvm.Span{Start: t.List[open].End, End: t.List[end].Start}); !balanced || body.Holds(jvm.Span{Start: firstError, End: firstError}) {
			blank(text, body.Start, body.End)
			if first < 0 {
				first = t.List[open].Start
			}
		}
		i = end
	}
	return first
}

// bodyEnd finds the brace that ends a body: on the line that opens it, or else right after margin.
func (t *tokens) bodyEnd(open int, margin string) (end int, balanced bool) {
	lineEnd := int32(jvm.IndexFrom(t.Text, int(t.List[open].Start), "\n"))
	depth := 0
	for end = open + 1; end < len(t.List); end++ {
		start := t.List[end].Start
		if t.At(end) == "}" && (depth == 0 && start < lineEnd || strings.HasSuffix(t.Text[:start], margin)) {
			break
		}
		switch t.At(end) {
		case "{", "(", "[":
			depth++
		case "}", ")", "]":
			depth--
		}
	}
	return end, depth == 0
}
