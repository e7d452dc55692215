package java

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// wrappers make a whole file of each form of body.
var wrappers = map[jvm.BodyForm][2]string{
	jvm.BlockBody:    {"class A{A()", "}"},
	jvm.ValueBody:    {"class A{A a=", ";}"},
	jvm.ConstantBody: {"enum A{", "}"},
}

// parseBody parses one method's body alone. Its nodes have their offsets in the file.
func parseBody(src *jvm.Source, m *jvm.Method) *syntax.Node {
	wrapper := wrappers[m.Form]
	words := scan(wrapper[0] + src.Slice(m.Body) + wrapper[1])
	tree, _ := parseTolerantly(copier{shift: m.Body.Start - int32(len(wrapper[0]))}, words)
	return bodyOf(tree.Root, m)
}

func bodyOf(n *syntax.Node, m *jvm.Method) *syntax.Node {
	if m.Form == jvm.ConstantBody {
		// A constant that is only a name has the same span as that name.
		if found := n.Find(m.Body); found.Is("identifier") {
			return &syntax.Node{Span: m.Body, Kind: "enum_constant"}
		}
	}
	return n.Find(m.Body)
}

func (java) Read(calls *jvm.Reader, src *jvm.Source, m *jvm.Method) code.Body {
	r, n := reader{Reader: calls, listing: listing{src}}, parseBody(src, m)
	r.method(m, n)
	return r.size(n)
}

// reader walks a body, keeping track of the types of its variables.
type reader struct {
	*jvm.Reader
	listing
	// seen, if set, is shown each node that has been read, with its type.
	seen func(*syntax.Node, jvm.Value)
}

func (r *reader) method(m *jvm.Method, n *syntax.Node) {
	r.Within(m, func() {
		r.visit(n)
		if m.Kind != code.KindConstructor {
			return
		}
		explicit := n.First("explicit_constructor_invocation")
		if explicit == nil {
			r.Construct(r.Superclass(m.Owner), nil, m.Line)
		}
		if !explicit.Get("constructor").Is("this") {
			r.Initialize(m.Owner, m.Line)
		}
	})
}

// localClass reads the methods of a class that is declared in the body, and returns the class.
func (r *reader) localClass(classBody *syntax.Node) *jvm.Class {
	for _, c := range r.At.Class.Nested {
		if classBody != nil && c.Body == classBody.Span {
			r.classMethods(c, classBody)
			return c
		}
	}
	return nil
}

func (r *reader) classMethods(c *jvm.Class, classBody *syntax.Node) {
	for _, m := range c.Methods {
		if !m.Abstract {
			r.method(m, bodyOf(classBody, m))
		}
	}
	for _, member := range jvm.MemberClasses([]*jvm.Class{c}) {
		r.classMethods(member, classBody)
	}
}

// visit reads a statement or an expression, and returns the latter's type.
func (r *reader) visit(n *syntax.Node) jvm.Value {
	if n == nil {
		return jvm.Value{}
	}
	typ := r.read(n)
	if r.seen != nil {
		r.seen(n, typ)
	}
	return typ
}

func (r *reader) read(n *syntax.Node) jvm.Value {
	switch n.Kind {
	case "block", "for_statement", "catch_clause", "try_with_resources_statement", "switch_rule":
		mark := len(r.Locals)
		r.visitAll(n)
		r.Locals = r.Locals[:mark]
	case "local_variable_declaration":
		for _, declarator := range n.Kids {
			if declarator.Is("variable_declarator") {
				r.variable(n.Get("type"), declarator, r.visit(declarator.Get("value")))
			}
		}
	case "resource", "formal_parameter":
		r.variable(n.Get("type"), n, r.visit(n.Get("value")))
	case "enhanced_for_statement":
		mark, iterable := len(r.Locals), r.visit(n.Get("value"))
		r.Invoke(iterable, "iterator", nil, r.Line(n.Start))
		r.variable(n.Get("type"), n, iterable.Element())
		r.visit(n.Get("body"))
		r.Locals = r.Locals[:mark]
	case "catch_formal_parameter":
		r.variable(n.First("catch_type").Last(), n, jvm.Value{})
	case "type_pattern", "record_pattern_component":
		if len(n.Kids) >= 2 {
			r.Declare(r.of(n.Last()), r.typeOf(n.Kids[len(n.Kids)-2]))
		}
	case "explicit_constructor_invocation":
		c := r.At.Class
		if !n.Get("constructor").Is("this") {
			c = r.Superclass(c)
		}
		r.Construct(c, r.arguments(n, jvm.Value{}), r.Line(n.Start))
	case "enum_constant":
		r.instantiate(jvm.Value{Class: r.At.Class}, n)
	case "modifiers", "marker_annotation", "annotation", "type_arguments", "break_statement", "continue_statement":
	default:
		if !declaresClass(n) {
			return r.expression(n)
		}
		r.localClass(n.Get("body"))
	}
	return jvm.Value{}
}

func (r *reader) visitAll(n *syntax.Node) (last jvm.Value) {
	for _, kid := range n.Kids {
		last = r.visit(kid)
	}
	return last
}

func (r *reader) variable(typ, declarator *syntax.Node, initial jvm.Value) {
	if typ != nil && r.of(typ) != "var" {
		initial = r.typeOf(typ)
		initial.Dims += r.dimensions(declarator)
	}
	r.Declare(r.of(declarator.Get("name")), initial)
}

func (r *reader) typeOf(n *syntax.Node) jvm.Value { return r.TypeAt(r.At, r.written(n), nil) }
