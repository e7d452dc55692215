package syntax

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

// Node is a copy of a tree-sitter node, which is unsafe to share or to keep. Its methods accept nil.
type Node struct {
	jvm.Span
	// Field is the node's role in its parent.
	Kind, Field string
	Kids        []*Node
}

// Children returns the nodes right below.
func (n *Node) Children() []*Node {
	if n == nil {
		return nil
	}
	return n.Kids
}

// Is reports whether the node is of one of the kinds.
func (n *Node) Is(kinds ...string) bool { return n != nil && slices.Contains(kinds, n.Kind) }

// Get returns the first child with that role, or nil.
func (n *Node) Get(field string) *Node {
	for _, kid := range n.Children() {
		if kid.Field == field {
			return kid
		}
	}
	return nil
}

// First returns the first child of one of the kinds, or nil.
func (n *Node) First(kinds ...string) *Node {
	for _, kid := range n.Children() {
		if kid.Is(kinds...) {
			return kid
		}
	}
	return nil
}

// Last returns the last child, or nil.
func (n *Node) Last() *Node {
	if len(n.Children()) == 0 {
		return nil
	}
	return n.Kids[len(n.Kids)-1]
}

// Find returns the innermost node that covers exactly r.
func (n *Node) Find(r jvm.Span) *Node {
	for _, kid := range n.Children() {
		if kid.Holds(r) {
			return kid.Find(r)
		}
	}
	if n == nil || n.Span != r {
		return nil
	}
	return n
}
