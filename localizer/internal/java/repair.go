package java

import (
	"slices"
	"strings"
)

// contextualKeywords are names like any other in most places, but not to the grammar.
var contextualKeywords = strings.Fields("exports module open opens permits provides record requires sealed to transitive uses when with yield")

// parseTolerantly parses text again if it has errors: first without the valid Java that the grammar
// does not know, then without its broken blocks. Each rewrite keeps every offset.
func parseTolerantly(c copier, words *tokens) (syntax, error) {
	text := []byte(words.text)
	tree, err := c.parse(words, text)
	if err != nil || tree.firstError < 0 {
		return tree, err
	}
	if words.simplify(text); string(text) != words.text {
		if tree, err = c.parse(words, text); err != nil || tree.firstError < 0 {
			return tree, err
		}
	}
	if !c.outline {
		return tree, nil
	}
	if broken := words.emptyBrokenBodies(text, tree.firstError); broken >= 0 {
		if mended, err := c.parse(words, text); err == nil && mended.firstError < 0 {
			// The parser may have blamed the whole class.
			tree = syntax{mended.root, max(tree.firstError, broken)}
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
	for i := open; i < len(t.list); i++ {
		switch t.at(i) {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(t.list) - 1
}

// simplify rewrites what Java allows and the grammar does not.
func (t *tokens) simplify(text []byte) {
	for i, r := range t.list {
		switch word := t.at(i); {
		case word == "import" && t.at(i+1) == "module" && isWord(t.at(i+2)):
			blank(text, t.list[i+1].start, t.list[i+1].end)
		case (word == "super" || word == "this") && t.at(i+1) == "(" && (t.at(i-1) == ";" || t.at(i-1) == "}"):
			text[r.start] = '$' // After other statements it can only be an ordinary call.
		case word == "case" || word == "instanceof":
			t.simplifyPattern(text, i)
		case word == "@" && t.at(i+2) == "." && t.at(i+3) == ".":
			blank(text, r.start, t.list[i+1].end) // An annotation on the dots of varargs.
		case t.at(i+1) == "=" && (t.at(i-1) == "(" || t.at(i-1) == ",") && slices.Contains(contextualKeywords, word):
			text[r.start] = '$' // An annotation's key.
		case isWord(word) && strings.Contains(word, `\u`):
			copy(text[r.start:], strings.ReplaceAll(word, `\`, "_"))
		}
	}
}

// simplifyPattern drops "final", a record pattern's qualifier, and all but one of several patterns.
func (t *tokens) simplifyPattern(text []byte, keyword int) {
	for i, depth := keyword+1, 0; i < len(t.list); i++ {
		switch word := t.at(i); {
		case word == "final":
			blank(text, t.list[i].start, t.list[i].end)
		case word == "(" || word == "<":
			depth++
			name := i - 1
			for word == "(" && t.at(name-1) == "." && isWord(t.at(name-2)) {
				name -= 2
			}
			blank(text, t.list[name].start, t.list[i-1].start)
		case (word == ")" || word == ">") && depth > 0:
			depth--
		case word == "," && depth == 0 && t.at(keyword) == "case":
			if t.at(i-1) == "_" || t.at(i-1) == ")" {
				blank(text, t.list[keyword+1].start, t.list[i].end)
			}
		case word == "when" || word == "case" || word == "instanceof" || !isWord(word) && !strings.Contains(".,?[]", word):
			return
		}
	}
}

// emptyBrokenBodies blanks method bodies, found by indentation, because one unmatched bracket can
// make the parser lose the methods after it. It takes those that hold the error or do not balance,
// and returns the offset of the first, or -1.
func (t *tokens) emptyBrokenBodies(text []byte, firstError int32) int32 {
	first := int32(-1)
	for i := 0; i < len(t.list); i++ {
		if t.at(i) != "(" || !isWord(t.at(i-1)) || t.at(i-2) == "@" || t.at(i-2) == "record" {
			continue
		}
		name := t.list[i-1].start
		i = t.closing(i)
		open := t.afterThrows(i + 1)
		if t.at(open) != "{" {
			continue
		}
		line := t.text[strings.LastIndexByte(t.text[:name], '\n')+1:]
		indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		end, balanced := t.bodyEnd(open, "\n"+indent)
		if end == len(t.list) {
			break
		}
		if body := (span{t.list[open].end, t.list[end].start}); !balanced || body.holds(span{firstError, firstError}) {
			blank(text, body.start, body.end)
			if first < 0 {
				first = t.list[open].start
			}
		}
		i = end
	}
	return first
}

// bodyEnd finds the brace that ends a body: on the line that opens it, or else right after margin.
func (t *tokens) bodyEnd(open int, margin string) (end int, balanced bool) {
	lineEnd := int32(indexFrom(t.text, int(t.list[open].start), "\n"))
	depth := 0
	for end = open + 1; end < len(t.list); end++ {
		start := t.list[end].start
		if t.at(end) == "}" && (depth == 0 && start < lineEnd || strings.HasSuffix(t.text[:start], margin)) {
			break
		}
		switch t.at(end) {
		case "{", "(", "[":
			depth++
		case "}", ")", "]":
			depth--
		}
	}
	return end, depth == 0
}
