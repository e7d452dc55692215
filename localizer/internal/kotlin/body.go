package kotlin

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// reader walks a body, keeping track of the types of its variables as far as the source spells them.
type reader struct {
	*jvm.Reader
	src *jvm.Source
	// receivers are the objects that lambdas and extensions around the code call "this".
	receivers []jvm.Value
}

func (kotlin) Read(calls *jvm.Reader, src *jvm.Source, m *jvm.Method) code.Body {
	r := reader{Reader: calls, src: src}
	return r.method(m)
}

func (r *reader) method(m *jvm.Method) code.Body {
	nodes, receivers := parseParts(r.src, m), r.receivers
	r.Within(m, func() {
		if m.Extension {
			r.receivers = append(slices.Clip(receivers), r.TypeAt(r.At, m.Params[0].Type, nil))
		}
		for _, n := range nodes {
			r.visit(n)
		}
		switch {
		case m.Kind == code.KindConstructor:
			r.Initialize(m.Owner, m.Line)
		case m.Form == jvm.ConstantBody && len(nodes) == 1:
			r.Construct(m.Owner, make([]jvm.Value, len(nodes[0].First("call_suffix").First("value_arguments").Children())), m.Line)
		}
		for _, inner := range partsOf(m).inner {
			r.method(inner)
			if c := inner.Owner; c.Holder == m && c.Declared == "" {
				r.Create(c)
				// What implements a library's type is called back by code that is not in sight.
				if inner.Kind != code.KindMethod || slices.Contains(r.SupersOf(c), nil) {
					r.Call(inner, nil, c.Line)
				}
			}
		}
	})
	r.receivers = receivers
	return size(r.src, nodes)
}

func (r *reader) text(n *syntax.Node) string {
	if n == nil || n.Start < 0 || int(n.End) > len(r.src.Text) {
		return ""
	}
	return unquote(r.src.Slice(n.Span))
}

func (r *reader) line(n *syntax.Node) int { return r.src.Line(n.Start) }

// operator returns the marks that follow a node's first child.
func (r *reader) operator(n *syntax.Node) string {
	if len(n.Kids) < 2 {
		return ""
	}
	return strings.TrimSpace(r.text(&syntax.Node{Span: jvm.Span{Start: n.Kids[0].End, End: max(n.Kids[0].End, n.Last().Start)}}))
}

func (r *reader) written(n *syntax.Node) jvm.Value {
	return r.TypeAt(r.At, typeOf(r.src, n.First(typeKinds...), func(name string) string { return name }).TypeRef, nil)
}

var (
	literalTypes = map[string]string{
		"string_literal": "String", "character_literal": "char", "boolean_literal": "boolean", "null": "null",
		"integer_literal": "int", "hex_literal": "int", "long_literal": "long", "real_literal": "double",
	}
	operators = map[string]string{
		"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem", "..": "rangeTo", "..<": "rangeUntil",
		"<": "compareTo", ">": "compareTo", "<=": "compareTo", ">=": "compareTo", "==": "equals", "!=": "equals",
	}
	prefixes = map[string]string{"-": "unaryMinus", "+": "unaryPlus", "!": "not"}
)

// visit reads a statement or an expression, and returns the latter's type.
func (r *reader) visit(n *syntax.Node) jvm.Value {
	switch {
	case n == nil || n.Is(typeKinds...):
		return jvm.Value{}
	case literalTypes[n.Kind] != "":
		return jvm.Value{Name: literalTypes[n.Kind]}
	case n.Is("simple_identifier"):
		return r.name(r.text(n), r.line(n))
	case n.Is("this_expression"):
		return r.implicit()[0]
	case n.Is("super_expression"):
		return jvm.Value{Class: r.Superclass(r.At.Class), Name: "super", IsType: true}
	case len(n.Kids) == 0:
		return jvm.Value{}
	}
	first := n.Kids[0]
	switch n.Kind {
	case "call_expression":
		return r.call(n)
	case "navigation_expression", "indexing_expression":
		return r.suffixes(n.Kids)
	case "callable_reference":
		r.reference(r.TypeAt(r.At, jvm.TypeRef{Name: r.text(n.First("type_identifier"))}, nil), r.text(n.First("type_identifier")), n.First("simple_identifier"))
		return jvm.Value{Name: jvm.Functional}
	case "lambda_literal":
		return jvm.Value{Name: jvm.Functional, Args: []jvm.Value{r.lambda(n, jvm.Value{})}}
	case "property_declaration", "when_subject":
		value := r.visit(n.Last())
		if variable := n.First("variable_declaration"); variable != nil {
			r.variable(variable, value)
		}
	case "for_statement":
		if len(n.Kids) > 1 {
			iterable := r.visit(n.Kids[1])
			r.operate(iterable, "iterator", nil, r.line(n))
			r.variable(first, iterable.Element())
			r.visit(n.First("control_structure_body"))
		}
	case "variable_declaration", "parameter":
		r.variable(n, jvm.Value{})
	case "assignment":
		r.assign(n)
	case "as_expression":
		r.visit(first)
		return r.written(n)
	case "value_argument":
		return r.visit(n.Last())
	case "elvis_expression":
		value := r.visit(first)
		r.visit(n.Last())
		return value
	case "infix_expression":
		if len(n.Kids) == 3 {
			receiver := r.visit(first)
			return r.member(receiver, r.text(n.Kids[1]), []jvm.Value{r.visit(n.Last())}, r.line(n.Kids[1]))
		}
	case "additive_expression", "multiplicative_expression", "range_expression", "comparison_expression", "equality_expression", "check_expression":
		return r.binary(n)
	case "prefix_expression":
		value := r.visit(n.Last())
		r.operate(value, prefixes[strings.TrimSpace(strings.TrimSuffix(r.text(n), r.text(n.Last())))], nil, r.line(n))
		return value
	default:
		return r.visitAll(n)
	}
	return jvm.Value{}
}

func (r *reader) visitAll(n *syntax.Node) (last jvm.Value) {
	for _, kid := range n.Kids {
		last = r.visit(kid)
	}
	return last
}

func (r *reader) variable(n *syntax.Node, value jvm.Value) {
	if n.First(typeKinds...) != nil {
		value = r.written(n)
	}
	value.IsType = false
	r.Declare(r.text(n.First("simple_identifier")), value)
}

// lambda returns the type of its last expression. Its parameters get the type of argument.
func (r *reader) lambda(n *syntax.Node, argument jvm.Value) jvm.Value {
	mark, params := len(r.Locals), n.First("lambda_parameters").Children()
	if len(params) == 0 {
		r.Declare("it", argument)
	}
	for i, p := range params {
		if i == len(params)-1 {
			r.variable(p, argument)
		} else {
			r.variable(p, jvm.Value{})
		}
	}
	var result jvm.Value
	for _, kid := range n.Kids {
		if !kid.Is("lambda_parameters") {
			result = r.visit(kid)
		}
	}
	// What is declared in it is read later, and needs its variables.
	if !slices.ContainsFunc(partsOf(r.At.Method).holes, n.Holds) {
		r.Locals = r.Locals[:mark]
	}
	return result
}

func (r *reader) binary(n *syntax.Node) jvm.Value {
	left, right, operator := r.visit(n.Kids[0]), jvm.Value{}, r.operator(n)
	if len(n.Kids) > 1 {
		right = r.visit(n.Last())
	}
	if strings.HasSuffix(operator, "in") {
		r.operate(right, "contains", []jvm.Value{left}, r.line(n))
	}
	result, called := r.operate(left, operators[operator], []jvm.Value{right}, r.line(n))
	switch {
	case n.Is("comparison_expression", "equality_expression", "check_expression"):
		return jvm.Value{Name: "boolean"}
	case called:
		return result
	}
	return left
}

// suffixes reads an expression and the properties and indices that follow it.
func (r *reader) suffixes(nodes []*syntax.Node) jvm.Value {
	value := r.visit(nodes[0])
	for _, n := range nodes[1:] {
		switch name := n.First("simple_identifier"); {
		case n.Is("indexing_suffix"):
			if result, called := r.operate(value, "get", r.values(n.Kids), r.line(n)); called {
				value = result
			} else {
				value = value.Element()
			}
		case name == nil:
		case strings.HasPrefix(r.text(n), "::"):
			r.reference(value, "", name)
			value = jvm.Value{Name: jvm.Functional}
		default:
			value = r.access(value, r.text(name), r.line(name))
		}
	}
	return value
}

func (r *reader) values(nodes []*syntax.Node) (values []jvm.Value) {
	for _, n := range nodes {
		values = append(values, r.visit(n))
	}
	return values
}

func (r *reader) assign(n *syntax.Node) {
	target, line := n.Kids[0].Kids, r.line(n)
	value := []jvm.Value{r.visit(n.Last())}
	if len(target) == 0 {
		return
	}
	if operator := operators[strings.TrimSuffix(r.operator(n), "=")]; operator != "" {
		old := r.suffixes(target)
		if _, called := r.operate(old, operator+"Assign", value, line); called {
			return
		}
		r.operate(old, operator, value, line)
	}
	last, objects := target[len(target)-1], r.implicit()
	if len(target) > 1 {
		objects = []jvm.Value{r.suffixes(target[:len(target)-1])}
	}
	name := accessorName("set", r.text(last))
	if last.Is("indexing_suffix") {
		name, value = "set", append(r.values(last.Kids), value...)
	} else if last.Is("navigation_suffix") {
		name = accessorName("set", r.text(last.Last()))
	}
	for _, object := range objects {
		if _, called := r.operate(object, name, value, line); called {
			return
		}
	}
	r.library(objects[0], name, value, line)
}
