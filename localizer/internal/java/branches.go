package java

import "github.com/agentfl/agentfl-lsp/localizer/internal/code"

// Branches counts the conditional jumps and switches that javac emits for a method, its lambdas
// included. It does not know named constants, which javac folds away.
func (x *Index) Branches(of *code.Method) int {
	m := x.method(of)
	if m == nil {
		return 0
	}
	src, n := x.parseBody(m)
	return src.branches(n)
}

// branches counts the jumps in a statement, or in an expression whose value is used.
func (s *source) branches(n *node) int {
	if n == nil || n.is("class_body") || n.declaresClass() {
		return 0
	}
	if n.get("operator").is("&&", "||", "!", "<", ">", "<=", ">=", "==", "!=") {
		return s.condition(n)
	}
	count := 0
	switch n.kind {
	case "enhanced_for_statement", "switch_expression":
		count++
	case "instanceof_expression":
		if n.get("name") != nil || n.get("pattern") != nil {
			count++
		}
	case "assert_statement":
		count++ // It first tests whether assertions are on.
	}
	for i, kid := range n.kids {
		if kid.field == "condition" || n.is("guard", "assert_statement") && i == 0 {
			count += s.condition(kid)
		} else {
			count += s.branches(kid)
		}
	}
	return count
}

// condition counts the jumps in an expression that decides where to go.
func (s *source) condition(n *node) int {
	operator := n.get("operator")
	switch {
	case n == nil || n.is("true", "false"):
		return 0
	case n.is("parenthesized_expression") || operator.is("!"):
		return s.condition(n.last())
	case operator.is("&&", "||"):
		return s.condition(n.get("left")) + s.condition(n.get("right"))
	case n.is("ternary_expression"):
		return s.condition(n.get("condition")) + s.condition(n.get("consequence")) + s.condition(n.get("alternative"))
	case n.is("binary_expression", "instanceof_expression"):
		return 1 + s.branches(n.get("left")) + s.branches(n.get("right"))
	}
	return 1 + s.branches(n)
}
