package kotlin

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// Measure counts the branches that the source shows, and none of those that the compiler adds.
func (kotlin) Measure(src *jvm.Source, m *jvm.Method) code.Body { return size(src, parseParts(src, m)) }

func parseParts(src *jvm.Source, m *jvm.Method) (nodes []*syntax.Node) {
	own := partsOf(m)
	for _, part := range own.code {
		if n := parseCode(src, part, own.holes); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func size(src *jvm.Source, nodes []*syntax.Node) (body code.Body) {
	for _, n := range nodes {
		count(src, n, !n.Is("lambda_literal"), &body)
	}
	return body
}

func count(src *jvm.Source, n *syntax.Node, isStatement bool, body *code.Body) {
	switch n.Kind {
	case "if_expression", "when_condition", "for_statement", "while_statement", "do_while_statement",
		"conjunction_expression", "disjunction_expression", "elvis_expression", "?.":
		body.Branches++
	case "call_expression":
		// A lambda after the arguments has a node of its own.
		if len(n.Kids) > 0 && !n.Kids[0].Is("call_expression") && !isTemplate(src, n) {
			body.Calls++
		}
	case "infix_expression":
		body.Calls++
	}
	if isStatement && !n.Is("ERROR", "statements", "if_expression", "when_expression", "try_expression", "for_statement", "while_statement", "do_while_statement") {
		body.Statements++
	}
	for _, kid := range n.Kids {
		count(src, kid, n.Is("statements", "control_structure_body"), body)
	}
}
