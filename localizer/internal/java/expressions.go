package java

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

var literalTypes = map[string]string{
	"string_literal": "String", "character_literal": "char", "true": "boolean", "false": "boolean", "null_literal": "null",
}

func (r *reader) expression(n *syntax.Node) jvm.Value {
	switch n.Kind {
	case "identifier":
		return r.name(r.of(n), r.Line(n.Start))
	case "this":
		return jvm.Value{Class: r.At.Class, Name: r.At.Class.Declared}
	case "field_access":
		return r.access(r.visit(n.Get("object")), n.Get("field"))
	case "method_invocation":
		return r.invocation(n)
	case "object_creation_expression":
		typ := r.typeOf(n.Get("type"))
		if len(n.Kids) > 0 && n.Kids[0].Field == "" { // As in "outer.new Inner()".
			if outer := r.visit(n.Kids[0]); outer.Class != nil {
				typ.Class = r.Member(outer.Class, typ.Name)
			}
		}
		return r.instantiate(typ, n)
	case "method_reference":
		r.reference(n)
		return jvm.Value{Name: jvm.Functional}
	case "lambda_expression":
		r.lambda(n, jvm.Value{})
		return jvm.Value{Name: jvm.Functional}
	case "cast_expression":
		r.visit(n.Get("value"))
		return r.typeOf(n.Get("type"))
	case "instanceof_expression":
		r.visit(n.Get("left"))
		r.visit(n.Get("pattern"))
		r.Declare(r.of(n.Get("name")), r.typeOf(n.Get("right")))
		return jvm.Value{Name: "boolean"}
	case "array_access":
		r.visit(n.Get("index"))
		return r.visit(n.Get("array")).Element()
	case "array_creation_expression":
		r.visitAll(n)
		typ := r.typeOf(n.Get("type"))
		for _, kid := range n.Kids {
			if kid.Is("dimensions") {
				typ.Dims += strings.Count(r.of(kid), "[")
			} else if kid.Is("dimensions_expr") {
				typ.Dims++
			}
		}
		return typ
	case "class_literal":
		return jvm.Value{Name: "Class", Args: []jvm.Value{r.typeOf(n.Last())}}
	case "assignment_expression":
		r.visit(n.Get("right"))
		return r.visit(n.Get("left"))
	case "ternary_expression":
		r.visit(n.Get("condition"))
		a, b := r.visit(n.Get("consequence")), r.visit(n.Get("alternative"))
		if !a.Known() || a.Name == "null" {
			return b
		}
		return a
	case "binary_expression":
		return r.binary(n)
	case "parenthesized_expression", "unary_expression":
		return r.visitAll(n)
	case "update_expression":
		return r.visit(n.Last())
	}
	r.visitAll(n)
	return jvm.Value{Name: r.literalType(n)}
}

func (r *reader) literalType(n *syntax.Node) string {
	switch {
	case strings.HasSuffix(n.Kind, "_integer_literal"):
		if strings.ContainsAny(r.of(n), "lL") {
			return "long"
		}
		return "int"
	case strings.HasSuffix(n.Kind, "_point_literal"):
		if strings.HasSuffix(strings.ToLower(r.of(n)), "f") {
			return "float"
		}
		return "double"
	}
	return literalTypes[n.Kind]
}

func (r *reader) binary(n *syntax.Node) jvm.Value {
	left, right := r.visit(n.Get("left")), r.visit(n.Get("right"))
	switch {
	case n.Get("operator").Is("&&", "||", "<", ">", "<=", ">=", "==", "!="):
		return jvm.Value{Name: "boolean"}
	case left.Name == "String" || right.Name == "String":
		return jvm.Value{Name: "String"}
	case !left.Primitive() || !right.Primitive():
		return jvm.Value{}
	case jvm.Widths[right.Name] > jvm.Widths[left.Name]:
		left = right
	}
	if left.Name != "boolean" && jvm.Widths[left.Name] < jvm.Widths["int"] {
		return jvm.Value{Name: "int"}
	}
	return left
}

// name resolves a simple name: a variable, else a field, else a class, else a package.
func (r *reader) name(name string, line int) jvm.Value {
	for _, l := range slices.Backward(r.Locals) {
		if l.Name == name {
			return l.Type
		}
	}
	for _, c := range r.visible(name) {
		if v, ok := r.Field(jvm.Value{Class: c}, name, line); ok {
			return v
		}
	}
	if c := r.Find(r.At.Class.Unit, r.At, name); c != nil {
		return jvm.Value{Class: c, Name: c.Declared, IsType: true}
	}
	return jvm.ForeignName("", name)
}

// visible returns the classes whose member of that name needs no qualifier here.
func (r *reader) visible(name string) []*jvm.Class {
	var classes []*jvm.Class
	for c := r.At.Class; c != nil; c = c.Outer {
		classes = append(classes, c)
	}
	u := r.At.Class.Unit
	for _, wanted := range []string{name, "*"} {
		for _, i := range u.Imports {
			if !i.Static || i.Name != wanted {
				continue
			}
			if c := r.FindQualified(u, i.From); c != nil {
				classes = append(classes, c)
			}
		}
	}
	return classes
}

func (r *reader) access(object jvm.Value, member *syntax.Node) jvm.Value {
	name := r.of(member)
	switch {
	case name == "this":
		object.IsType = false
		return object
	case object.Dims > 0:
		return jvm.Value{Name: "int"}
	case object.Class != nil:
		if v, ok := r.Field(object, name, r.Line(member.Start)); ok {
			return v
		}
		if c := r.Member(object.Class, name); c != nil {
			return jvm.Value{Class: c, Name: c.Declared, IsType: true}
		}
	case object.Path != "":
		if c := r.FindQualified(r.At.Class.Unit, jvm.Qualify(object.Path, name)); c != nil {
			return jvm.Value{Class: c, Name: c.Declared, IsType: true}
		}
		return jvm.ForeignName(object.Path, name)
	}
	return jvm.Value{}
}

// arguments reads a call's arguments. A lambda's parameters get the type of element.
func (r *reader) arguments(n *syntax.Node, element jvm.Value) []jvm.Value {
	var args []jvm.Value
	for _, argument := range n.Get("arguments").Children() {
		if argument.Is("lambda_expression") {
			args = append(args, jvm.Value{Name: jvm.Functional, Args: []jvm.Value{r.lambda(argument, element)}})
		} else {
			args = append(args, r.visit(argument))
		}
	}
	return args
}

// lambda returns the type of a lambda's expression.
func (r *reader) lambda(n *syntax.Node, element jvm.Value) jvm.Value {
	mark, params := len(r.Locals), n.Get("parameters")
	switch {
	case params.Is("identifier"):
		r.Declare(r.of(params), element)
	case params.Is("inferred_parameters"):
		for _, p := range params.Kids {
			r.Declare(r.of(p), element)
		}
	default:
		r.visit(params)
	}
	result := r.visit(n.Get("body"))
	r.Locals = r.Locals[:mark]
	return result
}

func (r *reader) instantiate(typ jvm.Value, n *syntax.Node) jvm.Value {
	args, line := r.arguments(n, jvm.Value{}), r.Line(n.Start)
	anonymous := r.localClass(n.First("class_body"))
	if anonymous != nil {
		typ.Class = anonymous
	}
	if typ.Class == nil {
		return typ
	}
	r.Create(typ.Class)
	r.Construct(typ.Class, args, line)
	// What implements a library's type is called back by code that is not in sight.
	if typ.Class.Holder != nil && slices.Contains(r.SupersOf(typ.Class), nil) {
		for _, m := range typ.Class.Methods {
			if m.Kind == code.KindMethod && !m.Private {
				r.Call(m, nil, line)
			}
		}
	}
	return typ
}

// reference reads a method reference, which may mean any overload.
func (r *reader) reference(n *syntax.Node) {
	if len(n.Kids) == 0 {
		return
	}
	target, line := r.receiver(n.Kids[0]), r.Line(n.End-1)
	if n.Kids[0].Is("type_identifier", "scoped_type_identifier", "generic_type") {
		target = r.typeOf(n.Kids[0])
	}
	if target.Class == nil || target.Dims > 0 {
		return
	}
	if len(n.Kids) > 1 && n.Last().Is("identifier") {
		for _, m := range r.Overloads(target.Class, r.of(n.Last())) {
			r.Call(m, target.Class, line)
		}
		return
	}
	r.Create(target.Class)
	r.Construct(target.Class, nil, line)
	for _, m := range jvm.ConstructorsOf(target.Class) {
		r.Call(m, nil, line)
	}
}

func (r *reader) receiver(n *syntax.Node) jvm.Value {
	if n.Is("super") {
		return jvm.Value{Class: r.Superclass(r.At.Class), Name: "super", IsType: true}
	}
	return r.visit(n)
}
