package java

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	grammar "github.com/smacker/go-tree-sitter/java"
)

const (
	maxParseTime = 30 * time.Second
	// maxTreeDepth bounds every recursion over nodes. Only a chain of thousands of operators gets there.
	maxTreeDepth = 4000
)

// node is a copy of a tree-sitter node, which is unsafe to share or to keep. Its methods accept nil.
type node struct {
	span
	// field is the node's role in its parent.
	kind, field string
	kids        []*node
}

func (n *node) children() []*node {
	if n == nil {
		return nil
	}
	return n.kids
}

func (n *node) is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.kind) }

func (n *node) get(field string) *node {
	for _, kid := range n.children() {
		if kid.field == field {
			return kid
		}
	}
	return nil
}

func (n *node) first(kinds ...string) *node {
	for _, kid := range n.children() {
		if kid.is(kinds...) {
			return kid
		}
	}
	return nil
}

func (n *node) last() *node {
	if len(n.children()) == 0 {
		return nil
	}
	return n.kids[len(n.kids)-1]
}

// find returns the innermost node that covers exactly r.
func (n *node) find(r span) *node {
	for _, kid := range n.children() {
		if kid.holds(r) {
			return kid.find(r)
		}
	}
	if n == nil || n.span != r {
		return nil
	}
	return n
}

func (s *source) of(n *node) string {
	if n == nil {
		return ""
	}
	return s.slice(n.span)
}

// keptKinds names each symbol of the grammar. Comments, punctuation and most keywords have "".
var keptKinds = sync.OnceValue(func() []string {
	language := grammar.GetLanguage()
	kinds := make([]string, language.SymbolCount())
	tokens := strings.Fields("static private abstract && || ! < > <= >= == != +")
	for i := range kinds {
		name := language.SymbolName(sitter.Symbol(i))
		named := language.SymbolType(sitter.Symbol(i)) == sitter.SymbolTypeRegular
		if named && !strings.HasSuffix(name, "_comment") || slices.Contains(tokens, name) {
			kinds[i] = name
		}
	}
	return kinds
})

var parsers = sync.Pool{New: func() any {
	parser := sitter.NewParser()
	parser.SetLanguage(grammar.GetLanguage())
	parser.SetOperationLimit(int(maxParseTime.Microseconds()))
	return parser
}}

// syntax is the outcome of parsing.
type syntax struct {
	root *node
	// firstError is an offset, or -1.
	firstError int32
}

// copier copies a tree to nodes, adding shift to their offsets.
type copier struct {
	shift int32
	// outline leaves out the code that holds none of marks.
	outline bool
	marks   []int32
	cursor  *sitter.TreeCursor
	kinds   []string
	packed  packed
}

func (c copier) parse(words *tokens, text []byte) (syntax, error) {
	c.packed = words.pack(text)
	parser := parsers.Get().(*sitter.Parser)
	defer parsers.Put(parser)
	// A context that can be cancelled would spoil the parser for its next use.
	tree, err := parser.ParseCtx(context.Background(), nil, c.packed.text)
	if err != nil {
		parser.Reset()
		return syntax{}, errTooSlow
	}
	defer tree.Close()
	c.cursor, c.kinds = sitter.NewTreeCursor(tree.RootNode()), keptKinds()
	defer c.cursor.Close()
	root := &node{span: span{c.shift, c.shift + int32(len(text))}, kind: "program"}
	c.copyChildren(root, false, 0)
	return syntax{root, c.firstError(tree.RootNode())}, nil
}

func (c *copier) copyChildren(parent *node, inCode bool, depth int) {
	if depth > maxTreeDepth || !c.cursor.GoToFirstChild() {
		return
	}
	for more := true; more; more = c.cursor.GoToNextSibling() {
		from, kind := c.cursor.CurrentNode(), "ERROR"
		if symbol := int(from.Symbol()); symbol < len(c.kinds) {
			kind = c.kinds[symbol]
		}
		if kind == "" {
			continue
		}
		n := &node{kind: kind, field: c.cursor.CurrentFieldName()}
		n.start = c.packed.start(int32(from.StartByte())) + c.shift
		n.end = max(n.start, c.packed.end(int32(from.EndByte()))+c.shift)
		parent.kids = append(parent.kids, n)
		isCode := inCode || n.is("block", "constructor_body", "argument_list") || n.field == "value" && parent.is("variable_declarator")
		switch {
		case n.is("identifier", "type_identifier", "string_literal", "integral_type", "throws"):
		case n.is("class_body", "generic_type", "scoped_type_identifier", "class_declaration", "interface_declaration", "enum_declaration", "record_declaration"):
			c.copyChildren(n, false, depth+1)
		case !c.outline || !isCode || c.marked(n.span):
			c.copyChildren(n, isCode, depth+1)
		}
	}
	c.cursor.GoToParent()
}

func (c *copier) marked(r span) bool {
	i, _ := slices.BinarySearch(c.marks, r.start)
	return i < len(c.marks) && c.marks[i] < r.end
}

// firstError returns the offset of the innermost part of the first error, or -1.
func (c *copier) firstError(root *sitter.Node) int32 {
	if !root.HasError() {
		return -1
	}
	c.cursor.Reset(root)
	found := root
	for more := c.cursor.GoToFirstChild(); more; {
		if n := c.cursor.CurrentNode(); n.HasError() {
			found, more = n, c.cursor.GoToFirstChild()
		} else {
			more = c.cursor.GoToNextSibling()
		}
	}
	return c.packed.start(int32(found.StartByte()))
}
