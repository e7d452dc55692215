package java

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

var literalTypes = map[string]string{
	"string_literal": "String", "character_literal": "char", "true": "boolean", "false": "boolean", "null_literal": "null",
}

func (r *reader) expression(n *node) value {
	switch n.kind {
	case "identifier":
		return r.name(r.of(n), r.line(n.start))
	case "this":
		return value{class: r.at.class, name: r.at.class.name}
	case "field_access":
		return r.access(r.visit(n.get("object")), n.get("field"))
	case "method_invocation":
		return r.invocation(n)
	case "object_creation_expression":
		typ := r.typeOf(n.get("type"))
		if len(n.kids) > 0 && n.kids[0].field == "" { // As in "outer.new Inner()".
			if outer := r.visit(n.kids[0]); outer.class != nil {
				typ.class = r.member(outer.class, typ.name)
			}
		}
		return r.instantiate(typ, n)
	case "method_reference":
		r.reference(n)
		return value{name: functional}
	case "lambda_expression":
		r.lambda(n, value{})
		return value{name: functional}
	case "cast_expression":
		r.visit(n.get("value"))
		return r.typeOf(n.get("type"))
	case "instanceof_expression":
		r.visit(n.get("left"))
		r.visit(n.get("pattern"))
		r.declare(r.of(n.get("name")), r.typeOf(n.get("right")))
		return value{name: "boolean"}
	case "array_access":
		r.visit(n.get("index"))
		return r.visit(n.get("array")).element()
	case "array_creation_expression":
		r.visitAll(n)
		typ := r.typeOf(n.get("type"))
		for _, kid := range n.kids {
			if kid.is("dimensions") {
				typ.dims += strings.Count(r.of(kid), "[")
			} else if kid.is("dimensions_expr") {
				typ.dims++
			}
		}
		return typ
	case "class_literal":
		return value{name: "Class", args: []value{r.typeOf(n.last())}}
	case "assignment_expression":
		r.visit(n.get("right"))
		return r.visit(n.get("left"))
	case "ternary_expression":
		r.visit(n.get("condition"))
		a, b := r.visit(n.get("consequence")), r.visit(n.get("alternative"))
		if !a.known() || a.name == "null" {
			return b
		}
		return a
	case "binary_expression":
		return r.binary(n)
	case "parenthesized_expression", "unary_expression":
		return r.visitAll(n)
	case "update_expression":
		return r.visit(n.last())
	}
	r.visitAll(n)
	return value{name: r.literalType(n)}
}

func (r *reader) literalType(n *node) string {
	switch {
	case strings.HasSuffix(n.kind, "_integer_literal"):
		if strings.ContainsAny(r.of(n), "lL") {
			return "long"
		}
		return "int"
	case strings.HasSuffix(n.kind, "_point_literal"):
		if strings.HasSuffix(strings.ToLower(r.of(n)), "f") {
			return "float"
		}
		return "double"
	}
	return literalTypes[n.kind]
}

func (r *reader) binary(n *node) value {
	left, right := r.visit(n.get("left")), r.visit(n.get("right"))
	switch {
	case n.get("operator").is("&&", "||", "<", ">", "<=", ">=", "==", "!="):
		return value{name: "boolean"}
	case left.name == "String" || right.name == "String":
		return value{name: "String"}
	case !left.primitive() || !right.primitive():
		return value{}
	case widths[right.name] > widths[left.name]:
		left = right
	}
	if left.name != "boolean" && widths[left.name] < widths["int"] {
		return value{name: "int"}
	}
	return left
}

// name resolves a simple name: a variable, else a field, else a class, else a package.
func (r *reader) name(name string, line int) value {
	for _, l := range slices.Backward(r.locals) {
		if l.name == name {
			return l.typ
		}
	}
	for _, c := range r.visible(name) {
		if v, ok := r.field(value{class: c}, name, line); ok {
			return v
		}
	}
	if c := r.find(r.at.class.unit, r.at, name); c != nil {
		return value{class: c, name: c.name, isType: true}
	}
	return foreignName("", name)
}

// foreignName goes by convention to tell a class outside the project from a constant or a package.
func foreignName(qualifier, name string) value {
	v := value{path: qualify(qualifier, name)}
	if name != "" && unicode.IsUpper(rune(name[0])) && name != strings.ToUpper(name) {
		v.name, v.isType = name, true
	}
	return v
}

// visible returns the classes whose member of that name needs no qualifier here.
func (r *reader) visible(name string) []*class {
	var classes []*class
	for c := r.at.class; c != nil; c = c.outer {
		classes = append(classes, c)
	}
	u := r.at.class.unit
	for _, wanted := range []string{name, "*"} {
		for _, i := range u.imports {
			if !i.static || i.name != wanted {
				continue
			}
			if c := r.findQualified(u, i.from); c != nil {
				classes = append(classes, c)
			}
		}
	}
	return classes
}

// field returns a field's type. Reading a static field counts as a call of what sets it.
func (r *reader) field(object value, name string, line int) (value, bool) {
	for _, c := range r.lineage(object.class) {
		for _, f := range c.fields {
			if f.name != name {
				continue
			}
			if f.initializer != nil && f.initializer.static {
				r.call(f.initializer, nil, line)
			}
			for _, m := range c.methods {
				if m.Name == "<clinit>" && f.static {
					r.call(m, nil, line)
				}
			}
			return r.typeAt(scope{class: c}, f.typ, r.bind(object, c)), true
		}
	}
	return value{}, false
}

func (r *reader) access(object value, member *node) value {
	name := r.of(member)
	switch {
	case name == "this":
		object.isType = false
		return object
	case object.dims > 0:
		return value{name: "int"}
	case object.class != nil:
		if v, ok := r.field(object, name, r.line(member.start)); ok {
			return v
		}
		if c := r.member(object.class, name); c != nil {
			return value{class: c, name: c.name, isType: true}
		}
	case object.path != "":
		if c := r.findQualified(r.at.class.unit, qualify(object.path, name)); c != nil {
			return value{class: c, name: c.name, isType: true}
		}
		return foreignName(object.path, name)
	}
	return value{}
}

// arguments reads a call's arguments. A lambda's parameters get the type of element.
func (r *reader) arguments(n *node, element value) []value {
	var args []value
	for _, argument := range n.get("arguments").children() {
		if argument.is("lambda_expression") {
			args = append(args, value{name: functional, args: []value{r.lambda(argument, element)}})
		} else {
			args = append(args, r.visit(argument))
		}
	}
	return args
}

// lambda returns the type of a lambda's expression.
func (r *reader) lambda(n *node, element value) value {
	mark, params := len(r.locals), n.get("parameters")
	switch {
	case params.is("identifier"):
		r.declare(r.of(params), element)
	case params.is("inferred_parameters"):
		for _, p := range params.kids {
			r.declare(r.of(p), element)
		}
	default:
		r.visit(params)
	}
	result := r.visit(n.get("body"))
	r.locals = r.locals[:mark]
	return result
}

func (r *reader) instantiate(typ value, n *node) value {
	args, line := r.arguments(n, value{}), r.line(n.start)
	anonymous := r.localClass(n.first("class_body"))
	if anonymous != nil {
		typ.class = anonymous
	}
	if typ.class == nil {
		return typ
	}
	r.create(typ.class)
	r.construct(typ.class, args, line)
	// What implements a library's type is called back by code that is not in sight.
	if typ.class.holder != nil && slices.Contains(r.supersOf(typ.class), nil) {
		for _, m := range typ.class.methods {
			if m.Kind == code.KindMethod && !m.private {
				r.call(m, nil, line)
			}
		}
	}
	return typ
}

// reference reads a method reference, which may mean any overload.
func (r *reader) reference(n *node) {
	if len(n.kids) == 0 {
		return
	}
	target, line := r.receiver(n.kids[0]), r.line(n.end-1)
	if n.kids[0].is("type_identifier", "scoped_type_identifier", "generic_type") {
		target = r.typeOf(n.kids[0])
	}
	if target.class == nil || target.dims > 0 {
		return
	}
	if len(n.kids) > 1 && n.last().is("identifier") {
		for _, m := range r.overloads(target.class, r.of(n.last())) {
			r.call(m, target.class, line)
		}
		return
	}
	r.create(target.class)
	r.construct(target.class, nil, line)
	for _, m := range constructorsOf(target.class) {
		r.call(m, nil, line)
	}
}

func (r *reader) receiver(n *node) value {
	if n.is("super") {
		return value{class: r.superclass(r.at.class), name: "super", isType: true}
	}
	return r.visit(n)
}
