package kotlin

import (
	"bytes"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/kotlin"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

var parser = syntax.NewParser(grammar.GetLanguage(), "= null ?.")

// template is the name of the call that a string with templates is rewritten to.
const template = "_s"

// shift is the distance from the parsed text to the source.
type shift int32

func (s shift) Place(parsed jvm.Span) jvm.Span {
	return jvm.Span{Start: parsed.Start + int32(s), End: parsed.End + int32(s)}
}

func (shift) Enters(_, n *syntax.Node, _ bool) (enters, isCode bool) {
	return !n.Is("simple_identifier", "type_identifier", "string_literal"), false
}

// signature parses the head of a declaration, with what lies in braces left out.
func (t *tokens) signature(from, to int) *syntax.Node {
	prefix := ""
	if t.At(from) == "object" {
		// It may be an expression or a companion, which the grammar takes only in their places.
		prefix, from = "class A", t.find(from, to, ":")
	}
	return t.head(prefix, from, to)
}

// parameters parses a list of them in its parentheses.
func (t *tokens) parameters(from, to int) []*syntax.Node {
	return t.head("fun f", from, to).First("function_value_parameters").Children()
}

func (t *tokens) head(prefix string, from, to int) *syntax.Node {
	if from >= to {
		return nil
	}
	text := t.plain(from, to, func(i int) int {
		if t.At(i-1) == "{" && i > from {
			return t.next(i-1) - 1
		}
		return i
	})
	// A line break would end the declaration before "constructor" or "where".
	root := parse(append([]byte(prefix), bytes.ReplaceAll(text, []byte("\n"), []byte(" "))...), t.List[from].Start-int32(len(prefix)))
	return root.First("function_declaration", "class_declaration", "property_declaration", "ERROR")
}

// parseCode parses an expression or a block of a file, less some holes.
func parseCode(src *jvm.Source, code jvm.Span, holes []jvm.Span) *syntax.Node {
	const wrapper = "val a="
	t := scan(src.Slice(code))
	if len(t.List) == 0 {
		return nil
	}
	text := t.plain(0, len(t.List), func(i int) int {
		at := code.Start + t.List[i].Start
		if hole := slices.IndexFunc(holes, func(h jvm.Span) bool { return h.Start <= at && at < h.End }); hole >= 0 {
			// An object keeps its braces.
			end := t.Index(holes[hole].End - code.Start)
			if src.Text[holes[hole].Start] != '{' {
				return end
			} else if at > holes[hole].Start {
				return end - 1
			}
		}
		return i
	})
	root := parse(append([]byte(wrapper), text...), code.Start+t.List[0].Start-int32(len(wrapper)))
	if len(root.Children()) == 1 && root.Kids[0].Is("property_declaration") {
		return root.Kids[0].Last()
	}
	return root
}

func parse(text []byte, start int32) *syntax.Node {
	// Text that takes too long has no nodes, and so no types or calls.
	tree, _ := parser.Parse(append(text, '\n'), jvm.Span{Start: start, End: start + int32(len(text))}, shift(start))
	return tree.Root
}

// plain writes tokens in the Kotlin that the grammar knows, each at its own offset. It leaves out
// comments, annotations and the text of strings. skip returns the next token that is wanted.
func (t *tokens) plain(from, to int, skip func(i int) int) []byte {
	whole := t.span(from, to)
	text := bytes.Repeat([]byte(" "), int(whole.End-whole.Start))
	for i := from; i < to; {
		if wanted := skip(i); wanted > i {
			i = wanted
			continue
		}
		at := t.List[i].Start - whole.Start
		if i > from && t.startsLine(i) {
			text[at-1] = '\n'
		}
		word, next := t.rewrite(i)
		copy(text[at:t.List[i].End-whole.Start], word)
		i = next
	}
	return text
}

// rewrite returns what stands for a token, and the token to go on with.
func (t *tokens) rewrite(i int) (word string, next int) {
	switch word = t.At(i); {
	case word == "@" && (!t.joined(i) || !isName(t.At(i-1))):
		_, next = t.annotation(i)
		return "", max(next, i+1)
	case isString(word) && t.closer[i] == 0:
		word = `""`
	case isString(word):
		word = template + "("
	case len(word) > 1 && word[0] == '}' && strings.HasSuffix(word, "{"):
		word = ","
	case len(word) > 1 && word[0] == '}':
		word = ")"
	case word == "<" && t.At(i-1) == "." && t.At(i-2) == ".":
		word = ""
	case t.At(i+1) == "." && t.At(i+3) == "." && t.At(i+4) == "(":
		return "", i + 2 // The receiver of a function type, as in A.B.() -> Unit.
	case modifiers[word] && !jvm.IsWord(t.At(i+1)) && t.At(i+1) != "(" && t.At(i+1) != "@":
		word = "_" + word[1:] // It is a name here.
	case word == "actual" && !t.startsLine(i+1) && (modifiers[t.At(i+1)] || t.declares(i+1) || t.At(i+1) == "constructor"):
		word = ""
	case word == "if" && t.isGuard(i):
		word = ", "
	}
	return word, i + 1
}

// isGuard reports whether an "if" adds a condition to a branch of "when".
func (t *tokens) isGuard(i int) bool {
	before := t.At(i - 1)
	return t.At(i+1) != "(" || !t.startsLine(i) && isName(before) && !awaitsMore[before] && t.At(t.next(i+1)) == "-" && t.At(t.next(i+1)+1) == ">"
}
