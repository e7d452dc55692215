package java

import "github.com/agentfl/agentfl-lsp/localizer/internal/code"

// Measure describes a method's body. Its branches are those that javac emits, but for conditions on
// named constants, which javac folds away.
func (x *Index) Measure(of *code.Element) code.Body {
	m := x.method(of)
	if m == nil {
		return code.Body{}
	}
	var body code.Body
	if read, ok := x.bodies.get(m); ok {
		body = *read[m].size
	} else {
		src, n := x.parseBody(m)
		body = src.size(n)
	}
	body.Text = x.Code(of)
	return body
}

func (s *source) size(n *node) code.Body {
	body := code.Body{Branches: s.branches(n)}
	n.countSteps(&body)
	return body
}

func (n *node) countSteps(body *code.Body) {
	if n == nil || n.is("class_body") || n.declaresClass() {
		return
	}
	if n.is("method_invocation", "object_creation_expression", "explicit_constructor_invocation") {
		body.Calls++
	}
	if n.is("expression_statement", "local_variable_declaration", "explicit_constructor_invocation", "return_statement",
		"throw_statement", "yield_statement", "assert_statement", "break_statement", "continue_statement") {
		body.Statements++
	}
	for _, kid := range n.kids {
		kid.countSteps(body)
	}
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
