package java

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The odds in this file and the next are set by judgement: 1 is an ordinary slip.

// confused gives, for each operator, those that may have been meant.
var confused = map[string]map[string]float64{
	"<": {"<=": 3, ">": 1.5, ">=": 1.5, "!=": 0.3, "==": 0.3}, "<=": {"<": 3, ">=": 1.5, ">": 1.5, "==": 0.5, "!=": 0.2},
	">": {">=": 3, "<": 1.5, "<=": 1.5, "!=": 0.3, "==": 0.3}, ">=": {">": 3, "<=": 1.5, "<": 1.5, "==": 0.5, "!=": 0.2},
	"==": {"!=": 3, "<=": 0.4, ">=": 0.4, "<": 0.2, ">": 0.2}, "!=": {"==": 3, "<": 0.4, ">": 0.4, "<=": 0.2, ">=": 0.2},
	"&&": {"||": 3}, "||": {"&&": 3},
	"+": {"-": 3, "*": 0.6, "/": 0.2}, "-": {"+": 3, "*": 0.3, "/": 0.3}, "*": {"/": 2, "+": 0.8, "%": 0.6, "-": 0.3},
	"/": {"*": 2, "%": 1, "-": 0.3}, "%": {"/": 1.5, "*": 0.5},
	"&": {"|": 2, "^": 0.6}, "|": {"&": 2, "^": 0.6}, "^": {"&": 1, "|": 1},
	"<<": {">>": 2, ">>>": 1}, ">>": {"<<": 2, ">>>": 1.5}, ">>>": {">>": 2, "<<": 1},
	"+=": {"-=": 3, "=": 1.5}, "-=": {"+=": 3, "=": 0.5}, "*=": {"/=": 2, "+=": 0.5}, "/=": {"*=": 2}, "|=": {"&=": 2, "=": 1}, "&=": {"|=": 2, "=": 1},
	"=": {"+=": 0.5}, "++": {"--": 3}, "--": {"++": 3},
}

func (v value) numeric() bool { return v.dims == 0 && widths[v.name] > 0 }

// between returns an operator by the text around it, since the tree keeps only some.
func (v *varier) between(from, to int32) (operator string, at span) {
	operator = strings.TrimSpace(v.text[from:to])
	start := from + int32(strings.Index(v.text[from:to], operator))
	return operator, span{start, start + int32(len(operator))}
}

func (v *varier) confuse(n *node, operator string, at span, fits func(other string) bool) {
	for _, other := range slices.Sorted(maps.Keys(confused[operator])) {
		if fits(other) {
			v.replace(n, at, other, confused[operator][other])
		}
	}
}

func (v *varier) binaryOperators(n *node) {
	left, right := n.get("left"), n.get("right")
	if left == nil || right == nil {
		return
	}
	operator, at := v.between(left.end, right.start)
	a, b := v.types[left], v.types[right]
	if operator == "+" && (a.name == "String" || b.name == "String") {
		v.swap(n, left, right, 0.2)
		return
	}
	ordered := a.numeric() || b.numeric() || !a.known() && !b.known()
	v.confuse(n, operator, at, func(other string) bool {
		return ordered || !strings.ContainsAny(other, "<>") || !strings.Contains(operator, "=")
	})
	switch operator {
	case "-", "/", "%":
		v.swap(n, left, right, 0.7)
	case "&&", "||":
		v.replace(n, n.span, v.of(left), 0.4)
		v.replace(n, n.span, v.of(right), 0.4)
	case "==", "!=":
		if a.name == "String" && b.name == "String" || a.name != "" && !a.primitive() && a.name == b.name {
			v.replace(n, n.span, strings.Trim(operator, "=")+v.of(left)+".equals("+v.of(right)+")", 1.5)
		}
	}
	if (operator == "+" || operator == "-") && v.of(right) == "1" {
		v.replace(n, n.span, v.of(left), 2)
	}
	// Brackets may be missing around the looser of two operators.
	if operator == "+" || operator == "-" || operator == "||" {
		if inner := right.get("left"); right.is("binary_expression") && inner != nil {
			v.replace(n, span{left.start, inner.end}, "("+v.text[left.start:inner.end]+")", 0.6)
		}
		if inner := left.get("right"); left.is("binary_expression") && inner != nil {
			v.replace(n, span{inner.start, right.end}, "("+v.text[inner.start:right.end]+")", 0.6)
		}
	}
}

func (v *varier) otherOperators(n *node) {
	operand := n.last()
	switch {
	case operand == nil:
	case n.is("assignment_expression") && n.get("left") != nil:
		operator, at := v.between(n.get("left").end, operand.start)
		v.confuse(n, operator, at, func(string) bool { return operator != "=" || v.types[n].numeric() })
	case n.is("unary_expression"):
		v.replace(n, n.span, v.of(operand), 2.5)
	case operand.start == n.start:
		operator, at := v.between(operand.end, n.end)
		v.confuse(n, operator, at, func(string) bool { return true })
		v.moveUpdate(n, operator+v.of(operand))
	default:
		operator, at := v.between(n.start, operand.start)
		v.confuse(n, operator, at, func(string) bool { return true })
		v.moveUpdate(n, v.of(operand)+operator)
	}
}

// moveUpdate turns i++ into ++i, or back, where the value is used.
func (v *varier) moveUpdate(n *node, moved string) {
	if !v.parents[n].is("expression_statement", "for_statement") {
		v.replace(n, n.span, moved, 1)
	}
}

func (v *varier) literal(n *node) {
	text := v.of(n)
	switch n.kind {
	case "true", "false":
		v.replace(n, n.span, strconv.FormatBool(n.kind == "false"), 3)
	case "decimal_integer_literal", "hex_integer_literal":
		digits := strings.TrimRight(text, "lL")
		number, err := strconv.ParseInt(digits, 0, 64)
		if err != nil {
			return
		}
		spell := func(other int64, odds float64) {
			if spelled := strconv.FormatInt(other, 10); n.kind == "hex_integer_literal" && other >= 0 {
				v.replace(n, n.span, "0x"+strconv.FormatInt(other, 16)+text[len(digits):], odds)
			} else if other >= 0 || v.text[n.start-1] != '-' {
				v.replace(n, n.span, spelled+text[len(digits):], odds)
			}
		}
		spell(number+1, 1.5)
		spell(number-1, 1.5)
		spell(0, 0.6)
		spell(1, 0.6)
		if spell(number*10, 0.3); number%10 == 0 {
			spell(number/10, 0.5)
		}
	case "decimal_floating_point_literal":
		for _, other := range []string{"0", "1"} {
			v.replace(n, n.span, other+".0"+text[len(strings.TrimRight(text, "fFdD")):], 0.6)
		}
	}
	others := v.literals[n.kind]
	for _, other := range others[:min(len(others), 6)] {
		v.replace(n, n.span, other, 0.3)
	}
}

// isCondition reports whether a node's value decides where to go.
func (v *varier) isCondition(n *node) bool {
	parent := v.parents[n]
	return n.field == "condition" && !n.is("parenthesized_expression", "condition") ||
		parent.is("parenthesized_expression", "condition") && parent.field == "condition" && !v.parents[parent].is("switch_expression") ||
		parent.is("binary_expression") && parent.get("operator").is("&&", "||") && n.field != "operator"
}

// negate leaves out comparisons, whose operators are varied.
func (v *varier) negate(n *node, typ value) {
	returned := v.parents[n].is("return_statement") && v.at.method.result.name == "boolean"
	if !v.isCondition(n) && !returned && (typ.name != "boolean" || !v.parents[n].is("argument_list", "variable_declarator")) {
		return
	}
	switch {
	case n.is("identifier", "method_invocation", "field_access", "array_access", "parenthesized_expression"):
		v.replace(n, n.span, "!"+v.of(n), 2.5)
	case n.is("instanceof_expression"):
		v.replace(n, n.span, "!("+v.of(n)+")", 2)
	case n.get("operator").is("&&", "||"):
		v.replace(n, n.span, "!("+v.of(n)+")", 0.3)
	}
}

// offByOne also tries the other sign.
func (v *varier) offByOne(n *node, typ value) {
	parent := v.parents[n]
	used := parent.is("argument_list", "return_statement", "dimensions_expr") || n.field == "index" || n.field == "value" ||
		n.field == "right" && (parent.is("assignment_expression") || parent.get("operator").is("<", ">", "<=", ">=", "=="))
	if !used || !typ.numeric() || !n.is("identifier", "method_invocation", "field_access", "binary_expression") {
		return
	}
	if typ.name == "int" || typ.name == "long" {
		v.replace(n, n.span, v.of(n)+" - 1", 0.5)
		v.replace(n, n.span, v.of(n)+" + 1", 0.5)
	}
	if !n.is("binary_expression") && n.field != "index" {
		v.replace(n, n.span, "-"+v.of(n), 0.15)
	}
}

// guard protects the use of a variable that may be null.
func (v *varier) guard(n *node) {
	object := n.get("object")
	if typ := v.types[object]; !object.is("identifier") || typ.isType || typ.path != "" {
		return
	}
	name := v.of(object)
	for test := n; test != v.statement(n); test = v.parents[test] {
		if v.isCondition(test) {
			for _, guarded := range []string{name + " != null && " + v.of(test), name + " == null || " + v.of(test)} {
				if v.parents[test].is("binary_expression") {
					guarded = "(" + guarded + ")"
				}
				v.replace(n, test.span, guarded, 0.3)
			}
			return
		}
	}
	statement := v.statement(n)
	indent := v.text[v.starts[v.line(statement.start)-1]:statement.start]
	if !v.parents[statement].is("block", "constructor_body") || strings.TrimSpace(indent) != "" {
		return
	}
	if statement.is("expression_statement") {
		v.replace(n, statement.span, "if ("+name+" != null) "+v.of(statement), 0.15)
	}
	v.replace(n, span{statement.start, statement.start}, "if ("+name+" == null) return"+v.nothing()+";\n"+indent, 0.15)
}

// nothing is what the method might return for no input.
func (v *varier) nothing() string {
	switch result := v.typeAt(v.at, v.at.method.result, nil); {
	case result.name == "void" || !result.known():
		return ""
	case result.numeric():
		return " 0"
	case result.primitive():
		return " false"
	}
	return " null"
}
