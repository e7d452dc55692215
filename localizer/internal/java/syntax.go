package java

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"

	grammar "github.com/smacker/go-tree-sitter/java"
)

func (s listing) of(n *syntax.Node) string {
	if n == nil {
		return ""
	}
	return s.Slice(n.Span)
}

func (c *copier) marked(r jvm.Span) bool {
	i, _ := slices.BinarySearch(c.marks, r.Start)
	return i < len(c.marks) && c.marks[i] < r.End
}

// listing is the text that nodes point into.
type listing struct{ *jvm.Source }

var parser = syntax.NewParser(grammar.GetLanguage(), "static private abstract && || ! < > <= >= == != +")

// copier parses tokens to nodes, adding shift to their offsets.
type copier struct {
	shift int32
	// outline leaves out the code that holds none of marks.
	outline bool
	marks   []int32
	packed  packed
}

func (c copier) parse(words *tokens, text []byte) (syntax.Tree, error) {
	c.packed = words.pack(text)
	return parser.Parse(c.packed.text, jvm.Span{Start: c.shift, End: c.shift + int32(len(text))}, &c)
}

func (c *copier) Place(parsed jvm.Span) jvm.Span {
	start := c.packed.start(parsed.Start) + c.shift
	return jvm.Span{Start: start, End: max(start, c.packed.end(parsed.End)+c.shift)}
}

func (c *copier) Enters(parent, n *syntax.Node, inCode bool) (enters, isCode bool) {
	switch {
	case n.Is("identifier", "type_identifier", "string_literal", "integral_type", "throws"):
		return false, false
	case n.Is("class_body", "generic_type", "scoped_type_identifier", "class_declaration", "interface_declaration", "enum_declaration", "record_declaration"):
		return true, false
	}
	isCode = inCode || n.Is("block", "constructor_body", "argument_list") || n.Field == "value" && parent.Is("variable_declarator")
	return !c.outline || !isCode || c.marked(n.Span), isCode
}
