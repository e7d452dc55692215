package java

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// body is what a method does, its lambdas included.
type body struct {
	calls   []call
	creates []*class
	// size is set for a method that lies in no other. It has no text.
	size *code.Body
}

type call struct {
	method *method
	// receiver is the declared class of the object called, or nil if no override can run instead.
	receiver *class
	line     int
}

// wrappers make a whole file of each form of body.
var wrappers = map[bodyForm][2]string{
	blockBody:    {"class A{A()", "}"},
	valueBody:    {"class A{A a=", ";}"},
	constantBody: {"enum A{", "}"},
}

// parseBody parses one method's body alone. Its nodes have their offsets in the file.
func (x *Index) parseBody(m *method) (*source, *node) {
	src := x.source(m.owner.unit)
	if src == nil || m.abstract {
		return nil, nil
	}
	wrapper := wrappers[m.form]
	words := scan(wrapper[0] + src.slice(m.body) + wrapper[1])
	tree, _ := parseTolerantly(copier{shift: m.body.start - int32(len(wrapper[0]))}, words)
	return src, tree.root.bodyOf(m)
}

func (n *node) bodyOf(m *method) *node {
	if m.form == constantBody {
		// A constant that is only a name has the same span as that name.
		if found := n.find(m.body); found.is("identifier") {
			return &node{span: m.body, kind: "enum_constant"}
		}
	}
	return n.find(m.body)
}

// body reads a local class's method together with the method around it, whose variables it uses.
func (x *Index) body(m *method) *body {
	top := m
	for c := m.owner; c != nil; c = c.outer {
		if c.holder != nil {
			top = c.holder
		}
	}
	bodies, ok := x.bodies.get(top)
	if !ok {
		src, n := x.parseBody(top)
		if src == nil {
			return &body{}
		}
		r := reader{hierarchy: x.hierarchy(), source: src, bodies: map[*method]*body{}}
		r.method(top, n)
		bodies = r.bodies
		bodies[top].size = new(src.size(n))
		cost := 0
		for _, b := range bodies {
			cost += 8 + len(b.calls)
		}
		x.bodies.put(top, bodies, cost)
	}
	if bodies[m] == nil {
		return &body{}
	}
	return bodies[m]
}

// reader walks a body, keeping track of the types of its variables.
type reader struct {
	*hierarchy
	*source
	bodies map[*method]*body
	at     scope
	locals []local
	// seen, if set, is shown each node that has been read, with its type.
	seen func(*node, value)
}

type local struct {
	name string
	typ  value
}

func (r *reader) method(m *method, n *node) {
	outer, mark := r.at, len(r.locals)
	r.at, r.bodies[m] = scope{m.owner, m}, &body{}
	for _, p := range m.params {
		r.declare(p.name, r.typeAt(r.at, p.typ, nil))
	}
	r.visit(n)
	if m.Kind == code.KindConstructor {
		explicit := n.first("explicit_constructor_invocation")
		if explicit == nil {
			r.construct(r.superclass(m.owner), nil, m.Line)
		}
		if !explicit.get("constructor").is("this") {
			r.initialize(m.owner, m.Line)
		}
	}
	r.at, r.locals = outer, r.locals[:mark]
}

func (r *reader) declare(name string, typ value) { r.locals = append(r.locals, local{name, typ}) }

func (r *reader) call(m *method, receiver *class, line int) {
	if m.static || m.private {
		receiver = nil
	}
	b := r.bodies[r.at.method]
	// Only the first of equal calls can count. Looking a little way back keeps this linear.
	recent := b.calls[max(0, len(b.calls)-32):]
	if !slices.ContainsFunc(recent, func(c call) bool { return c.method == m && c.receiver == receiver }) {
		b.calls = append(b.calls, call{m, receiver, line})
	}
}

func (r *reader) create(c *class) {
	if b := r.bodies[r.at.method]; !slices.Contains(b.creates, c) {
		b.creates = append(b.creates, c)
	}
}

// construct calls a constructor. An implicit one runs the initializers and the superclass's.
func (r *reader) construct(c *class, args []value, line int) {
	if c == nil {
		return
	}
	for _, ancestor := range r.lineage(c) {
		if ancestor.kind == interfaceClass {
			return
		}
		constructors := r.choose(constructorsOf(ancestor), args)
		for _, m := range constructors {
			r.call(m, nil, line)
		}
		if len(constructors) > 0 {
			return
		}
		r.initialize(ancestor, line)
		if ancestor.name != "" { // An anonymous class hands its arguments on.
			args = nil
		}
	}
}

func constructorsOf(c *class) []*method {
	return slices.DeleteFunc(slices.Clone(c.methods), func(m *method) bool { return m.Kind != code.KindConstructor })
}

func (r *reader) initialize(c *class, line int) {
	for _, m := range c.methods {
		if m.Kind == code.KindInitializer {
			r.call(m, nil, line)
		}
	}
}

// localClass reads the methods of a class that is declared in the body, and returns the class.
func (r *reader) localClass(classBody *node) *class {
	for _, c := range r.at.class.nested {
		if classBody != nil && c.body == classBody.span {
			r.classMethods(c, classBody)
			return c
		}
	}
	return nil
}

func (r *reader) classMethods(c *class, classBody *node) {
	for _, m := range c.methods {
		if !m.abstract {
			r.method(m, classBody.bodyOf(m))
		}
	}
	for _, member := range memberClasses([]*class{c}) {
		r.classMethods(member, classBody)
	}
}

// visit reads a statement or an expression, and returns the latter's type.
func (r *reader) visit(n *node) value {
	if n == nil {
		return value{}
	}
	typ := r.read(n)
	if r.seen != nil {
		r.seen(n, typ)
	}
	return typ
}

func (r *reader) read(n *node) value {
	switch n.kind {
	case "block", "for_statement", "catch_clause", "try_with_resources_statement", "switch_rule":
		mark := len(r.locals)
		r.visitAll(n)
		r.locals = r.locals[:mark]
	case "local_variable_declaration":
		for _, declarator := range n.kids {
			if declarator.is("variable_declarator") {
				r.variable(n.get("type"), declarator, r.visit(declarator.get("value")))
			}
		}
	case "resource", "formal_parameter":
		r.variable(n.get("type"), n, r.visit(n.get("value")))
	case "enhanced_for_statement":
		mark, iterable := len(r.locals), r.visit(n.get("value"))
		r.invoke(iterable, "iterator", nil, r.line(n.start))
		r.variable(n.get("type"), n, iterable.element())
		r.visit(n.get("body"))
		r.locals = r.locals[:mark]
	case "catch_formal_parameter":
		r.variable(n.first("catch_type").last(), n, value{})
	case "type_pattern", "record_pattern_component":
		if len(n.kids) >= 2 {
			r.declare(r.of(n.last()), r.typeOf(n.kids[len(n.kids)-2]))
		}
	case "explicit_constructor_invocation":
		c := r.at.class
		if !n.get("constructor").is("this") {
			c = r.superclass(c)
		}
		r.construct(c, r.arguments(n, value{}), r.line(n.start))
	case "enum_constant":
		r.instantiate(value{class: r.at.class}, n)
	case "modifiers", "marker_annotation", "annotation", "type_arguments", "break_statement", "continue_statement":
	default:
		if !n.declaresClass() {
			return r.expression(n)
		}
		r.localClass(n.get("body"))
	}
	return value{}
}

func (r *reader) visitAll(n *node) (last value) {
	for _, kid := range n.kids {
		last = r.visit(kid)
	}
	return last
}

func (r *reader) variable(typ, declarator *node, initial value) {
	if typ != nil && r.of(typ) != "var" {
		initial = r.typeOf(typ)
		initial.dims += r.dimensions(declarator)
	}
	r.declare(r.of(declarator.get("name")), initial)
}

func (r *reader) typeOf(n *node) value { return r.typeAt(r.at, r.written(n), nil) }
