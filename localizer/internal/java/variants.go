package java

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Variants returns small edits of an element's body. Some will not compile.
func (x *Index) Variants(of *code.Element) []code.Variant {
	m := x.method(of)
	if m == nil || !of.HasBody() {
		return nil
	}
	src, root := x.parseBody(m)
	if root == nil {
		return nil
	}
	v := &varier{reader: reader{hierarchy: x.hierarchy(), source: src, bodies: map[*method]*body{}}, element: of, root: root}
	v.parents, v.types = map[*node]*node{}, map[*node]value{}
	v.adopt(root)
	v.seen = v.vary
	v.method(m, root)
	slices.SortStableFunc(v.found, func(a, b code.Variant) int { return cmp.Or(a.At-b.At, cmp.Compare(b.Odds, a.Odds)) })
	known := map[string]bool{}
	return slices.DeleteFunc(v.found, func(variant code.Variant) bool {
		key := fmt.Sprint(variant.At, variant.New)
		twice := known[key]
		known[key] = true
		return twice
	})
}

// varier follows a reader through a body, which tells it the types and the variables in scope.
type varier struct {
	reader
	element *code.Element
	root    *node
	parents map[*node]*node
	types   map[*node]value
	// literals holds the body's literals by their kinds.
	literals map[string][]string
	found    []code.Variant
}

func (v *varier) adopt(n *node) {
	if n.is("decimal_integer_literal", "character_literal") && !slices.Contains(v.literals[n.kind], v.of(n)) {
		if v.literals == nil {
			v.literals = map[string][]string{}
		}
		v.literals[n.kind] = append(v.literals[n.kind], v.of(n))
	}
	for _, kid := range n.kids {
		v.parents[kid] = n
		v.adopt(kid)
	}
}

// vary sees each node after its children.
func (v *varier) vary(n *node, typ value) {
	if v.at.method.Key() != v.element.Key() {
		return // It is in a class of its own.
	}
	v.types[n] = typ
	switch n.kind {
	case "binary_expression":
		v.binaryOperators(n)
	case "assignment_expression", "update_expression", "unary_expression":
		v.otherOperators(n)
	case "parenthesized_expression":
		if v.parents[n].is("binary_expression", "unary_expression") && n.last().is("binary_expression", "ternary_expression") {
			v.replace(n, n.span, v.of(n.last()), 1)
		}
	case "ternary_expression":
		v.swap(n, n.get("consequence"), n.get("alternative"), 0.5)
	case "identifier":
		v.neighbours(n, typ)
	case "field_access":
		v.siblingFields(n, typ)
	case "method_invocation":
		v.siblingMethods(n)
		v.swapArguments(n)
	case "object_creation_expression":
		v.swapArguments(n)
	case "expression_statement":
		if v.parents[n].is("block", "constructor_body", "switch_block_statement_group") {
			v.replace(n, n.span, "", 0.2)
		}
	case "break_statement", "continue_statement":
		v.replace(n, n.span, map[string]string{"break_statement": "continue;", "continue_statement": "break;"}[n.kind], 0.7)
	default:
		v.literal(n)
	}
	v.negate(n, typ)
	v.offByOne(n, typ)
	v.guard(n)
}

// statement returns the innermost statement that holds a node, or the body.
func (v *varier) statement(n *node) *node {
	for n != v.root && v.parents[n] != nil && !strings.HasSuffix(n.kind, "_statement") && !n.is("local_variable_declaration") {
		n = v.parents[n]
	}
	return n
}

// replace adds the variant that has text in place of a span of the node.
func (v *varier) replace(n *node, r span, text string, odds float64) {
	if v.slice(r) == text {
		return
	}
	first, last := v.line(r.start), v.line(r.end)
	from, to := v.starts[first-1], int32(len(v.text))
	if last < len(v.starts) {
		to = v.starts[last]
	}
	changed := v.text[from:r.start] + text + v.text[r.end:to]
	if strings.TrimSpace(changed) == "" {
		changed = ""
	}
	hunk := code.Hunk{Path: v.element.Path, At: first - 1, Old: code.Lines(v.text[from:to]), New: code.Lines(changed)}
	v.found = append(v.found, code.Variant{Hunk: hunk, Statement: v.line(v.statement(n).start), Odds: odds})
}

func (v *varier) swap(n, a, b *node, odds float64) {
	if a != nil && b != nil {
		v.replace(n, span{a.start, b.end}, v.of(b)+v.text[a.end:b.start]+v.of(a), odds)
	}
}
