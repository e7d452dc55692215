// Package syntax parses text with tree-sitter, and gives trees that are safe to share and to keep.
package syntax

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"

	sitter "github.com/smacker/go-tree-sitter"
)

const (
	maxParseTime = 30 * time.Second
	// maxTreeDepth bounds every recursion over nodes. Only a chain of thousands of operators gets there.
	maxTreeDepth = 4000
)

var errTooSlow = errors.New("parsing it takes too long; check that it is source code")

// Parser parses one language. It is safe for concurrent use.
type Parser struct {
	// kinds names each symbol of the grammar. Comments, punctuation and most keywords have "".
	kinds func() []string
	idle  sync.Pool
}

// NewParser takes a grammar, and those of its keywords and marks that become nodes, with blanks between.
func NewParser(grammar *sitter.Language, kept string) *Parser {
	p := &Parser{}
	p.kinds = sync.OnceValue(func() []string {
		kinds, tokens := make([]string, grammar.SymbolCount()), strings.Fields(kept)
		for i := range kinds {
			name := grammar.SymbolName(sitter.Symbol(i))
			named := grammar.SymbolType(sitter.Symbol(i)) == sitter.SymbolTypeRegular
			if named && !strings.HasSuffix(name, "_comment") || slices.Contains(tokens, name) {
				kinds[i] = name
			}
		}
		return kinds
	})
	p.idle.New = func() any {
		parser := sitter.NewParser()
		parser.SetLanguage(grammar)
		parser.SetOperationLimit(int(maxParseTime.Microseconds()))
		return parser
	}
	return p
}

// Tree is the outcome of parsing.
type Tree struct {
	Root *Node
	// FirstError is an offset, or -1.
	FirstError int32
}

// Guide says how a tree is copied to nodes.
type Guide interface {
	// Place turns a range of the parsed text into one of the source.
	Place(parsed jvm.Span) jvm.Span
	// Enters reports whether a node's children are wanted. They are asked about with its isCode.
	Enters(parent, n *Node, inCode bool) (enters, isCode bool)
}

// Parse parses text, which stands for the range whole of the source.
func (p *Parser) Parse(text []byte, whole jvm.Span, guide Guide) (Tree, error) {
	parser := p.idle.Get().(*sitter.Parser)
	defer p.idle.Put(parser)
	// A context that can be cancelled would spoil the parser for its next use.
	tree, err := parser.ParseCtx(context.Background(), nil, text)
	if err != nil {
		parser.Reset()
		return Tree{}, errTooSlow
	}
	defer tree.Close()
	c := treeCopier{guide, sitter.NewTreeCursor(tree.RootNode()), p.kinds()}
	defer c.cursor.Close()
	root := &Node{Span: whole, Kind: "program"}
	c.copyChildren(root, false, 0)
	return Tree{root, c.firstError(tree.RootNode())}, nil
}

type treeCopier struct {
	Guide
	cursor *sitter.TreeCursor
	kinds  []string
}

func (c *treeCopier) copyChildren(parent *Node, inCode bool, depth int) {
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
		n := &Node{Span: c.Place(jvm.Span{Start: int32(from.StartByte()), End: int32(from.EndByte())}), Kind: kind, Field: c.cursor.CurrentFieldName()}
		parent.Kids = append(parent.Kids, n)
		if enters, isCode := c.Enters(parent, n, inCode); enters {
			c.copyChildren(n, isCode, depth+1)
		}
	}
	c.cursor.GoToParent()
}

// firstError returns the offset of the innermost part of the first error, or -1.
func (c *treeCopier) firstError(root *sitter.Node) int32 {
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
	return c.Place(jvm.Span{Start: int32(found.StartByte()), End: int32(found.EndByte())}).Start
}
