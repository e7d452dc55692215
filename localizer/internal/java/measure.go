package java

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// Measure counts the branches that javac emits, but for conditions on named constants, which javac
// folds away.
func (java) Measure(src *jvm.Source, m *jvm.Method) code.Body {
	return listing{src}.size(parseBody(src, m))
}

func (s listing) size(n *syntax.Node) code.Body {
	body := code.Body{Branches: s.branches(n)}
	countSteps(n, &body)
	return body
}

func countSteps(n *syntax.Node, body *code.Body) {
	if n == nil || n.Is("class_body") || declaresClass(n) {
		return
	}
	if n.Is("method_invocation", "object_creation_expression", "explicit_constructor_invocation") {
		body.Calls++
	}
	if n.Is("expression_statement", "local_variable_declaration", "explicit_constructor_invocation", "return_statement",
		"throw_statement", "yield_statement", "assert_statement", "break_statement", "continue_statement") {
		body.Statements++
	}
	for _, kid := range n.Kids {
		countSteps(kid, body)
	}
}

// branches counts the jumps in a statement, or in an expression whose value is used.
func (s listing) branches(n *syntax.Node) int {
	if n == nil || n.Is("class_body") || declaresClass(n) {
		return 0
	}
	if n.Get("operator").Is("&&", "||", "!", "<", ">", "<=", ">=", "==", "!=") {
		return s.condition(n)
	}
	count := 0
	switch n.Kind {
	case "enhanced_for_statement", "switch_expression":
		count++
	case "instanceof_expression":
		if n.Get("name") != nil || n.Get("pattern") != nil {
			count++
		}
	case "assert_statement":
		count++ // It first tests whether assertions are on.
	}
	for i, kid := range n.Kids {
		if kid.Field == "condition" || n.Is("guard", "assert_statement") && i == 0 {
			count += s.condition(kid)
		} else {
			count += s.branches(kid)
		}
	}
	return count
}

// condition counts the jumps in an expression that decides where to go.
func (s listing) condition(n *syntax.Node) int {
	operator := n.Get("operator")
	switch {
	case n == nil || n.Is("true", "false"):
		return 0
	case n.Is("parenthesized_expression") || operator.Is("!"):
		return s.condition(n.Last())
	case operator.Is("&&", "||"):
		return s.condition(n.Get("left")) + s.condition(n.Get("right"))
	case n.Is("ternary_expression"):
		return s.condition(n.Get("condition")) + s.condition(n.Get("consequence")) + s.condition(n.Get("alternative"))
	case n.Is("binary_expression", "instanceof_expression"):
		return 1 + s.branches(n.Get("left")) + s.branches(n.Get("right"))
	}
	return 1 + s.branches(n)
}
