package java

import (
	"path"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// declarer reads the declarations of one file from its outline.
type declarer struct {
	*source
	words *tokens
	unit  *unit
	// methods are those with a body.
	methods []*method
	// declarations are the classes' headers, and the fields and methods with no code.
	declarations []*method
	names        map[string]string
	// locals counts the local classes of each name in each class.
	locals map[string]int
}

var classKinds = map[string]classKind{
	"class_declaration":           plainClass,
	"interface_declaration":       interfaceClass,
	"annotation_type_declaration": interfaceClass,
	"enum_declaration":            enumClass,
	"record_declaration":          recordClass,
}

func (n *node) declaresClass() bool {
	_, ok := classKinds[n.kind]
	return ok && n.get("name") != nil && n.get("body") != nil
}

// keep copies a name, so that it does not hold the file's text in memory.
func (d *declarer) keep(name string) string {
	kept, ok := d.names[name]
	if !ok {
		kept = strings.Clone(name)
		d.names[kept] = kept
	}
	return kept
}

func (d *declarer) name(n *node) string { return d.keep(unescape(d.of(n))) }

func (d *declarer) program(root *node) {
	for _, n := range root.kids {
		switch {
		case n.is("package_declaration"):
			d.unit.pkg = d.keep(d.dotted(n.last()))
		case n.is("import_declaration"):
			name := d.keep(d.dotted(n.first("identifier", "scoped_identifier")))
			entry := imported{name, "*", n.first("static") != nil}
			if n.first("asterisk") == nil {
				entry.name = lastName(name)
				entry.from = name[:max(0, len(name)-len(entry.name)-1)]
			}
			d.unit.imports = append(d.unit.imports, entry)
		}
	}
	if root.first("method_declaration") == nil || d.unit.pkg != "" {
		d.localClasses(root, nil, nil)
		return
	}
	// A compact source file is the body of a class that has the file's name.
	c := d.newClass(root, root, d.keep(strings.TrimSuffix(path.Base(d.unit.path), ".java")), nil, nil)
	d.members(c, root)
}

func (d *declarer) newClass(whole, body *node, name string, outer *class, holder *method) *class {
	c := &class{unit: d.unit, outer: outer, holder: holder, name: name, body: body.span}
	c.Class = code.Class{Simple: name, Path: d.unit.path, Line: d.line(whole.start), EndLine: d.line(max(whole.start, whole.end-1))}
	switch {
	case outer == nil:
		c.Name = qualify(d.unit.pkg, name)
	case holder == nil:
		c.Name = outer.Name + "$" + name
	default:
		d.locals[outer.Name+" "+name]++
		c.Name = outer.Name + "$" + strconv.Itoa(d.locals[outer.Name+" "+name]) + name
	}
	if name == "" {
		c.Simple = outer.Simple
	}
	if outer != nil {
		outer.nested = append(outer.nested, c)
	}
	d.unit.classes = append(d.unit.classes, c)
	return c
}

func (d *declarer) class(n *node, outer *class, holder *method) {
	c := d.newClass(n, n.get("body"), d.name(n.get("name")), outer, holder)
	modifiers := n.first("modifiers")
	c.Line, c.kind, c.doc = d.line(n.get("name").start), classKinds[n.kind], d.words.docs[n.start]
	c.static = outer == nil || c.kind != plainClass || outer.kind == interfaceClass && holder == nil || modifiers.first("static") != nil
	c.abstract = c.kind == interfaceClass || modifiers.first("abstract") != nil
	c.annotations, c.typeParams = d.annotations(modifiers), d.typeParams(n)
	if super := n.get("superclass"); super != nil {
		c.supers = append(c.supers, d.typeRef(super.last()))
	}
	for _, super := range n.first("super_interfaces", "extends_interfaces").last().children() {
		c.supers = append(c.supers, d.typeRef(super))
	}
	components, _ := d.params(n.get("parameters"))
	for _, component := range components {
		c.fields = append(c.fields, field{variable: component})
	}
	header := d.element(c, c.name, code.KindClass, span{n.start, c.body.start + 1}, n.get("name").span)
	d.declarations = append(d.declarations, header)
	d.members(c, n.get("body"))
	for _, m := range c.methods {
		if m.Kind == code.KindConstructor && m.Parameters == nil && d.words.at(d.words.index(m.body.start)-1) == c.name {
			d.setParams(m, n.get("parameters")) // A compact constructor takes the record's components.
		}
	}
}

func (d *declarer) anonymous(n, body *node, super typeRef, outer *class, holder *method) {
	c := d.newClass(n, body, "", outer, holder)
	c.supers = []typeRef{super}
	if c.Anonymous = outer.Label() + ".<anonymous " + lastName(super.name) + ">"; n.is("enum_constant") {
		c.Anonymous = outer.Label() + "." + d.name(n.get("name"))
	}
	d.members(c, body)
}

func (d *declarer) members(c *class, body *node) {
	for _, n := range body.kids {
		switch n.kind {
		case "enum_body_declarations", "ERROR":
			d.members(c, n)
		case "method_declaration", "annotation_type_element_declaration":
			d.method(c, n, code.KindMethod)
		case "constructor_declaration", "compact_constructor_declaration":
			d.method(c, n, code.KindConstructor)
		case "field_declaration", "constant_declaration", "local_variable_declaration":
			d.fields(c, n)
		case "block":
			m := d.newMethod(c, "<init>", code.KindInitializer, n.span, span{n.start, n.start + 1})
			d.setBody(m, n, blockBody)
		case "static_initializer":
			m := d.newMethod(c, "<clinit>", code.KindStaticInitializer, n.span, span{n.start, n.start + int32(len("static"))})
			d.setBody(m, n.first("block"), blockBody)
		case "enum_constant":
			d.constant(c, n)
		default:
			if n.declaresClass() {
				d.class(n, c, nil)
			}
		}
	}
}

func (d *declarer) newMethod(c *class, name string, kind code.Kind, whole, nameAt span) *method {
	m := d.element(c, name, kind, whole, nameAt)
	c.methods = append(c.methods, m)
	return m
}

// element makes something with no body yet, that is no member of its class.
func (d *declarer) element(c *class, name string, kind code.Kind, whole, nameAt span) *method {
	m := &method{owner: c, whole: whole, doc: d.words.docs[whole.start], abstract: true, static: kind == code.KindStaticInitializer}
	m.Element = code.Element{Path: c.Path, Class: &c.Class, Name: name, Kind: kind, StartLine: d.line(whole.start), Line: d.line(nameAt.start)}
	m.EndLine = max(m.Line, d.line(whole.end-1))
	m.Column = int(nameAt.start - d.starts[m.Line-1])
	m.EndColumn = m.Column + int(nameAt.end-nameAt.start)
	return m
}

func (d *declarer) setBody(m *method, body *node, form bodyForm) {
	if body == nil {
		return
	}
	m.body, m.form, m.abstract = body.span, form, false
	d.methods = append(d.methods, m)
	d.localClasses(body, m.owner, m)
}

func (d *declarer) method(c *class, n *node, kind code.Kind) {
	name, modifiers := n.get("name"), n.first("modifiers")
	// Error recovery makes constructors out of stray calls.
	if d.of(name) == "" || kind == code.KindConstructor && d.name(name) != c.name {
		return
	}
	m := d.newMethod(c, d.name(name), kind, n.span, name.span)
	m.static, m.private = modifiers.first("static") != nil, modifiers.first("private") != nil
	m.annotations, m.typeParams, m.result = d.annotations(modifiers), d.typeParams(n), d.declared(n.get("type"), n)
	d.setParams(m, n.get("parameters"))
	d.setBody(m, n.get("body"), blockBody)
	if m.abstract && kind == code.KindMethod {
		// Calls resolve to m as to any method.
		bodiless := d.element(c, m.Name, code.KindBodiless, n.span, name.span)
		bodiless.Parameters, d.declarations = m.Parameters, append(d.declarations, bodiless)
	}
}

func (d *declarer) setParams(m *method, list *node) {
	m.params, m.varargs = d.params(list)
	for i, p := range m.params {
		suffix := strings.Repeat("[]", p.typ.dims)
		if m.varargs && i == len(m.params)-1 {
			suffix = suffix[2:] + "..."
		}
		m.Parameters = append(m.Parameters, d.keep(lastName(p.typ.name)+suffix))
	}
}

func (d *declarer) fields(c *class, n *node) {
	kind := code.KindInitializer
	if c.kind == interfaceClass || n.first("modifiers").first("static") != nil {
		kind = code.KindStaticInitializer
	}
	for _, declarator := range n.kids {
		name := declarator.get("name")
		if !declarator.is("variable_declarator") || name == nil {
			continue
		}
		f := field{variable: variable{d.name(name), d.declared(n.get("type"), declarator)}, static: kind == code.KindStaticInitializer}
		whole := declarator.span
		if declarator == n.get("declarator") {
			whole.start = n.start
		}
		if value := declarator.get("value"); value == nil {
			d.declarations = append(d.declarations, d.element(c, f.name, code.KindField, whole, name.span))
		} else {
			f.initializer = d.newMethod(c, f.name, kind, whole, name.span)
			f.initializer.doc, f.initializer.result = d.words.docs[n.start], f.typ
			d.setBody(f.initializer, value, valueBody)
		}
		c.fields = append(c.fields, f)
	}
}

func (d *declarer) constant(c *class, n *node) {
	name := n.get("name")
	if d.of(name) == "" {
		return
	}
	m := d.newMethod(c, d.name(name), code.KindStaticInitializer, n.span, name.span)
	c.fields = append(c.fields, field{variable: variable{m.Name, typeRef{name: c.name}}, initializer: m})
	d.setBody(m, n, constantBody)
}

// localClasses declares the classes in code. javac numbers them as it checks types, which is not
// source order: plain arguments come before the receiver, and those that need a target type after.
func (d *declarer) localClasses(n *node, outer *class, holder *method) {
	if n.declaresClass() {
		d.class(n, outer, holder)
		return
	}
	arguments := n.get("arguments")
	visitArguments := func(late bool) {
		for _, argument := range arguments.children() {
			if needsTargetType(argument) == late {
				d.localClasses(argument, outer, holder)
			}
		}
	}
	visitArguments(false)
	for _, kid := range n.kids {
		switch {
		case kid == arguments:
		case kid.is("class_body") && outer != nil && n.is("enum_constant"):
			d.anonymous(n, kid, typeRef{name: outer.name}, outer, holder)
		case kid.is("class_body") && outer != nil:
			d.anonymous(n, kid, d.typeRef(n.get("type")), outer, holder)
		default:
			d.localClasses(kid, outer, holder)
		}
	}
	visitArguments(true)
}

func needsTargetType(n *node) bool {
	switch n.kind {
	case "object_creation_expression":
		diamond := n.get("type").first("type_arguments")
		return diamond != nil && diamond.end-diamond.start == 2
	case "method_invocation":
		return n.get("type_arguments") == nil
	}
	return n.is("lambda_expression", "method_reference", "parenthesized_expression", "ternary_expression", "switch_expression")
}
