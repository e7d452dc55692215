package java

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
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

func numeric(v jvm.Value) bool { return v.Dims == 0 && jvm.Widths[v.Name] > 0 }

// between returns an operator by the text around it, since the tree keeps only some.
func (v *varier) between(from, to int32) (operator string, at jvm.Span) {
	operator = strings.TrimSpace(v.Text[from:to])
	start := from + int32(strings.Index(v.Text[from:to], operator))
	return operator, jvm.Span{Start: start, End: start + int32(len(operator))}
}

func (v *varier) confuse(n *syntax.Node, operator string, at jvm.Span, fits func(other string) bool) {
	for _, other := range slices.Sorted(maps.Keys(confused[operator])) {
		if fits(other) {
			v.replace(n, at, other, confused[operator][other])
		}
	}
}

func (v *varier) binaryOperators(n *syntax.Node) {
	left, right := n.Get("left"), n.Get("right")
	if left == nil || right == nil {
		return
	}
	operator, at := v.between(left.End, right.Start)
	a, b := v.types[left], v.types[right]
	if operator == "+" && (a.Name == "String" || b.Name == "String") {
		v.swap(n, left, right, 0.2)
		return
	}
	ordered := numeric(a) || numeric(b) || !a.Known() && !b.Known()
	v.confuse(n, operator, at, func(other string) bool {
		return ordered || !strings.ContainsAny(other, "<>") || !strings.Contains(operator, "=")
	})
	switch operator {
	case "-", "/", "%":
		v.swap(n, left, right, 0.7)
	case "&&", "||":
		v.replace(n, n.Span, v.of(left), 0.4)
		v.replace(n, n.Span, v.of(right), 0.4)
	case "==", "!=":
		if a.Name == "String" && b.Name == "String" || a.Name != "" && !a.Primitive() && a.Name == b.Name {
			v.replace(n, n.Span, strings.Trim(operator, "=")+v.of(left)+".equals("+v.of(right)+")", 1.5)
		}
	}
	if (operator == "+" || operator == "-") && v.of(right) == "1" {
		v.replace(n, n.Span, v.of(left), 2)
	}
	// Brackets may be missing around the looser of two operators.
	if operator == "+" || operator == "-" || operator == "||" {
		if inner := right.Get("left"); right.Is("binary_expression") && inner != nil {
			v.replace(n, jvm.Span{Start: left.Start, End: inner.End}, "("+v.Text[left.Start:inner.End]+")", 0.6)
		}
		if inner := left.Get("right"); left.Is("binary_expression") && inner != nil {
			v.replace(n, jvm.Span{Start: inner.Start, End: right.End}, "("+v.Text[inner.Start:right.End]+")", 0.6)
		}
	}
}

func (v *varier) otherOperators(n *syntax.Node) {
	operand := n.Last()
	switch {
	case operand == nil:
	case n.Is("assignment_expression") && n.Get("left") != nil:
		operator, at := v.between(n.Get("left").End, operand.Start)
		v.confuse(n, operator, at, func(string) bool { return operator != "=" || numeric(v.types[n]) })
	case n.Is("unary_expression"):
		v.replace(n, n.Span, v.of(operand), 2.5)
	case operand.Start == n.Start:
		operator, at := v.between(operand.End, n.End)
		v.confuse(n, operator, at, func(string) bool { return true })
		v.moveUpdate(n, operator+v.of(operand))
	default:
		operator, at := v.between(n.Start, operand.Start)
		v.confuse(n, operator, at, func(string) bool { return true })
		v.moveUpdate(n, v.of(operand)+operator)
	}
}

// moveUpdate turns i++ into ++i, or back, where the value is used.
func (v *varier) moveUpdate(n *syntax.Node, moved string) {
	if !v.parents[n].Is("expression_statement", "for_statement") {
		v.replace(n, n.Span, moved, 1)
	}
}

func (v *varier) literal(n *syntax.Node) {
	text := v.of(n)
	switch n.Kind {
	case "true", "false":
		v.replace(n, n.Span, strconv.FormatBool(n.Kind == "false"), 3)
	case "decimal_integer_literal", "hex_integer_literal":
		digits := strings.TrimRight(text, "lL")
		number, err := strconv.ParseInt(digits, 0, 64)
		if err != nil {
			return
		}
		spell := func(other int64, odds float64) {
			if spelled := strconv.FormatInt(other, 10); n.Kind == "hex_integer_literal" && other >= 0 {
				v.replace(n, n.Span, "0x"+strconv.FormatInt(other, 16)+text[len(digits):], odds)
			} else if other >= 0 || v.Text[n.Start-1] != '-' {
				v.replace(n, n.Span, spelled+text[len(digits):], odds)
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
			v.replace(n, n.Span, other+".0"+text[len(strings.TrimRight(text, "fFdD")):], 0.6)
		}
	}
	others := v.literals[n.Kind]
	for _, other := range others[:min(len(others), 6)] {
		v.replace(n, n.Span, other, 0.3)
	}
}

// isCondition reports whether a node's value decides where to go.
func (v *varier) isCondition(n *syntax.Node) bool {
	parent := v.parents[n]
	return n.Field == "condition" && !n.Is("parenthesized_expression", "condition") ||
		parent.Is("parenthesized_expression", "condition") && parent.Field == "condition" && !v.parents[parent].Is("switch_expression") ||
		parent.Is("binary_expression") && parent.Get("operator").Is("&&", "||") && n.Field != "operator"
}

// negate leaves out comparisons, whose operators are varied.
func (v *varier) negate(n *syntax.Node, typ jvm.Value) {
	returned := v.parents[n].Is("return_statement") && v.At.Method.Result.Name == "boolean"
	if !v.isCondition(n) && !returned && (typ.Name != "boolean" || !v.parents[n].Is("argument_list", "variable_declarator")) {
		return
	}
	switch {
	case n.Is("identifier", "method_invocation", "field_access", "array_access", "parenthesized_expression"):
		v.replace(n, n.Span, "!"+v.of(n), 2.5)
	case n.Is("instanceof_expression"):
		v.replace(n, n.Span, "!("+v.of(n)+")", 2)
	case n.Get("operator").Is("&&", "||"):
		v.replace(n, n.Span, "!("+v.of(n)+")", 0.3)
	}
}

// offByOne also tries the other sign.
func (v *varier) offByOne(n *syntax.Node, typ jvm.Value) {
	parent := v.parents[n]
	used := parent.Is("argument_list", "return_statement", "dimensions_expr") || n.Field == "index" || n.Field == "value" ||
		n.Field == "right" && (parent.Is("assignment_expression") || parent.Get("operator").Is("<", ">", "<=", ">=", "=="))
	if !used || !numeric(typ) || !n.Is("identifier", "method_invocation", "field_access", "binary_expression") {
		return
	}
	if typ.Name == "int" || typ.Name == "long" {
		v.replace(n, n.Span, v.of(n)+" - 1", 0.5)
		v.replace(n, n.Span, v.of(n)+" + 1", 0.5)
	}
	if !n.Is("binary_expression") && n.Field != "index" {
		v.replace(n, n.Span, "-"+v.of(n), 0.15)
	}
}

// guard protects the use of a variable that may be null.
func (v *varier) guard(n *syntax.Node) {
	object := n.Get("object")
	if typ := v.types[object]; !object.Is("identifier") || typ.IsType || typ.Path != "" {
		return
	}
	name := v.of(object)
	for test := n; test != v.statement(n); test = v.parents[test] {
		if v.isCondition(test) {
			for _, guarded := range []string{name + " != null && " + v.of(test), name + " == null || " + v.of(test)} {
				if v.parents[test].Is("binary_expression") {
					guarded = "(" + guarded + ")"
				}
				v.replace(n, test.Span, guarded, 0.3)
			}
			return
		}
	}
	statement := v.statement(n)
	indent := v.Text[v.Starts[v.Line(statement.Start)-1]:statement.Start]
	if !v.parents[statement].Is("block", "constructor_body") || strings.TrimSpace(indent) != "" {
		return
	}
	if statement.Is("expression_statement") {
		v.replace(n, statement.Span, "if ("+name+" != null) "+v.of(statement), 0.15)
	}
	v.replace(n, jvm.Span{Start: statement.Start, End: statement.Start}, "if ("+name+" == null) return"+v.nothing()+";\n"+indent, 0.15)
}

// nothing is what the method might return for no input.
func (v *varier) nothing() string {
	switch result := v.TypeAt(v.At, v.At.Method.Result, nil); {
	case result.Name == "void" || !result.Known():
		return ""
	case numeric(result):
		return " 0"
	case result.Primitive():
		return " false"
	}
	return " null"
}
