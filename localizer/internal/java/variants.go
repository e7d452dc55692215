package java

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

func (java) Variants(calls *jvm.Reader, src *jvm.Source, m *jvm.Method) []code.Variant {
	root := parseBody(src, m)
	if root == nil {
		return nil
	}
	v := &varier{reader: reader{Reader: calls, listing: listing{src}}, element: &m.Element, root: root}
	v.parents, v.types = map[*syntax.Node]*syntax.Node{}, map[*syntax.Node]jvm.Value{}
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
	root    *syntax.Node
	parents map[*syntax.Node]*syntax.Node
	types   map[*syntax.Node]jvm.Value
	// literals holds the body's literals by their kinds.
	literals map[string][]string
	found    []code.Variant
}

func (v *varier) adopt(n *syntax.Node) {
	if n.Is("decimal_integer_literal", "character_literal") && !slices.Contains(v.literals[n.Kind], v.of(n)) {
		if v.literals == nil {
			v.literals = map[string][]string{}
		}
		v.literals[n.Kind] = append(v.literals[n.Kind], v.of(n))
	}
	for _, kid := range n.Kids {
		v.parents[kid] = n
		v.adopt(kid)
	}
}

// vary sees each node after its children.
func (v *varier) vary(n *syntax.Node, typ jvm.Value) {
	if v.At.Method.Key() != v.element.Key() {
		return // It is in a class of its own.
	}
	v.types[n] = typ
	switch n.Kind {
	case "binary_expression":
		v.binaryOperators(n)
	case "assignment_expression", "update_expression", "unary_expression":
		v.otherOperators(n)
	case "parenthesized_expression":
		if v.parents[n].Is("binary_expression", "unary_expression") && n.Last().Is("binary_expression", "ternary_expression") {
			v.replace(n, n.Span, v.of(n.Last()), 1)
		}
	case "ternary_expression":
		v.swap(n, n.Get("consequence"), n.Get("alternative"), 0.5)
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
		if v.parents[n].Is("block", "constructor_body", "switch_block_statement_group") {
			v.replace(n, n.Span, "", 0.2)
		}
	case "break_statement", "continue_statement":
		v.replace(n, n.Span, map[string]string{"break_statement": "continue;", "continue_statement": "break;"}[n.Kind], 0.7)
	default:
		v.literal(n)
	}
	v.negate(n, typ)
	v.offByOne(n, typ)
	v.guard(n)
}

// statement returns the innermost statement that holds a node, or the body.
func (v *varier) statement(n *syntax.Node) *syntax.Node {
	for n != v.root && v.parents[n] != nil && !strings.HasSuffix(n.Kind, "_statement") && !n.Is("local_variable_declaration") {
		n = v.parents[n]
	}
	return n
}

// replace adds the variant that has text in place of a span of the node.
func (v *varier) replace(n *syntax.Node, r jvm.Span, text string, odds float64) {
	if v.Slice(r) == text {
		return
	}
	first, last := v.Line(r.Start), v.Line(r.End)
	from, to := v.Starts[first-1], int32(len(v.Text))
	if last < len(v.Starts) {
		to = v.Starts[last]
	}
	changed := v.Text[from:r.Start] + text + v.Text[r.End:to]
	if strings.TrimSpace(changed) == "" {
		changed = ""
	}
	hunk := code.Hunk{Path: v.element.Path, At: first - 1, Old: code.Lines(v.Text[from:to]), New: code.Lines(changed)}
	v.found = append(v.found, code.Variant{Hunk: hunk, Statement: v.Line(v.statement(n).Start), Odds: odds})
}

func (v *varier) swap(n, a, b *syntax.Node, odds float64) {
	if a != nil && b != nil {
		v.replace(n, jvm.Span{Start: a.Start, End: b.End}, v.of(b)+v.Text[a.End:b.Start]+v.of(a), odds)
	}
}
