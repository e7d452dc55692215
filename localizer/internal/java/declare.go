package java

import (
	"path"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// declarer reads the declarations of one file from its syntax tree.
type declarer struct {
	*jvm.Outline
	listing
	unit *jvm.Unit
}

var classKinds = map[string]jvm.ClassKind{
	"class_declaration":           jvm.PlainClass,
	"interface_declaration":       jvm.InterfaceClass,
	"annotation_type_declaration": jvm.InterfaceClass,
	"enum_declaration":            jvm.EnumClass,
	"record_declaration":          jvm.RecordClass,
}

func declaresClass(n *syntax.Node) bool {
	_, ok := classKinds[n.Kind]
	return ok && n.Get("name") != nil && n.Get("body") != nil
}

func (d *declarer) name(n *syntax.Node) string { return d.Keep(unescape(d.of(n))) }

func (d *declarer) program(root *syntax.Node) {
	for _, n := range root.Kids {
		switch {
		case n.Is("package_declaration"):
			d.unit.Package = d.Keep(d.dotted(n.Last()))
		case n.Is("import_declaration"):
			name := d.Keep(d.dotted(n.First("identifier", "scoped_identifier")))
			entry := jvm.Import{From: name, Name: "*", Static: n.First("static") != nil}
			if n.First("asterisk") == nil {
				entry.Name = jvm.LastName(name)
				entry.From = name[:max(0, len(name)-len(entry.Name)-1)]
			}
			d.unit.Imports = append(d.unit.Imports, entry)
		}
	}
	if root.First("method_declaration") == nil || d.unit.Package != "" {
		d.localClasses(root, nil, nil)
		return
	}
	// A compact source file is the body of a class that has the file's name.
	c := d.NewClass(root.Span, root.Span, d.Keep(strings.TrimSuffix(path.Base(d.unit.Path), ".java")), nil, nil)
	d.members(c, root)
}

func (d *declarer) class(n *syntax.Node, outer *jvm.Class, holder *jvm.Method) {
	c := d.NewClass(n.Span, n.Get("body").Span, d.name(n.Get("name")), outer, holder)
	modifiers := n.First("modifiers")
	c.Line, c.Kind, c.Doc = d.Line(n.Get("name").Start), classKinds[n.Kind], d.Words.Docs[n.Start]
	c.Static = outer == nil || c.Kind != jvm.PlainClass || outer.Kind == jvm.InterfaceClass && holder == nil || modifiers.First("static") != nil
	c.Abstract = c.Kind == jvm.InterfaceClass || modifiers.First("abstract") != nil
	c.Annotations, c.TypeParams = d.annotations(modifiers), d.typeParams(n)
	if super := n.Get("superclass"); super != nil {
		c.Supers = append(c.Supers, d.typeRef(super.Last()))
	}
	for _, super := range n.First("super_interfaces", "extends_interfaces").Last().Children() {
		c.Supers = append(c.Supers, d.typeRef(super))
	}
	components, _ := d.params(n.Get("parameters"))
	for _, component := range components {
		c.Fields = append(c.Fields, jvm.Field{Variable: component})
	}
	header := d.NewElement(c, c.Declared, code.KindClass, jvm.Span{Start: n.Start, End: c.Body.Start + 1}, n.Get("name").Span)
	d.Declarations = append(d.Declarations, header)
	d.members(c, n.Get("body"))
	for _, m := range c.Methods {
		if m.Kind == code.KindConstructor && m.Parameters == nil && d.Words.At(d.Words.Index(m.Body.Start)-1) == c.Declared {
			d.setParams(m, n.Get("parameters")) // A compact constructor takes the record's components.
		}
	}
}

func (d *declarer) anonymous(n, body *syntax.Node, super jvm.TypeRef, outer *jvm.Class, holder *jvm.Method) {
	c := d.NewClass(n.Span, body.Span, "", outer, holder)
	c.Supers = []jvm.TypeRef{super}
	if c.Anonymous = outer.Label() + ".<anonymous " + jvm.LastName(super.Name) + ">"; n.Is("enum_constant") {
		c.Anonymous = outer.Label() + "." + d.name(n.Get("name"))
	}
	d.members(c, body)
}

func (d *declarer) members(c *jvm.Class, body *syntax.Node) {
	for _, n := range body.Kids {
		switch n.Kind {
		case "enum_body_declarations", "ERROR":
			d.members(c, n)
		case "method_declaration", "annotation_type_element_declaration":
			d.method(c, n, code.KindMethod)
		case "constructor_declaration", "compact_constructor_declaration":
			d.method(c, n, code.KindConstructor)
		case "field_declaration", "constant_declaration", "local_variable_declaration":
			d.fields(c, n)
		case "block":
			m := d.NewMethod(c, "<init>", code.KindInitializer, n.Span, jvm.Span{Start: n.Start, End: n.Start + 1})
			d.setBody(m, n, jvm.BlockBody)
		case "static_initializer":
			m := d.NewMethod(c, "<clinit>", code.KindStaticInitializer, n.Span, jvm.Span{Start: n.Start, End: n.Start + int32(len("static"))})
			d.setBody(m, n.First("block"), jvm.BlockBody)
		case "enum_constant":
			d.constant(c, n)
		default:
			if declaresClass(n) {
				d.class(n, c, nil)
			}
		}
	}
}

func (d *declarer) setBody(m *jvm.Method, body *syntax.Node, form jvm.BodyForm) {
	if body == nil {
		return
	}
	m.Body, m.Form, m.Abstract = body.Span, form, false
	d.Methods = append(d.Methods, m)
	d.localClasses(body, m.Owner, m)
}

func (d *declarer) method(c *jvm.Class, n *syntax.Node, kind code.Kind) {
	name, modifiers := n.Get("name"), n.First("modifiers")
	// Error recovery makes constructors out of stray calls.
	if d.of(name) == "" || kind == code.KindConstructor && d.name(name) != c.Declared {
		return
	}
	m := d.NewMethod(c, d.name(name), kind, n.Span, name.Span)
	m.Static, m.Private = modifiers.First("static") != nil, modifiers.First("private") != nil
	m.Annotations, m.TypeParams, m.Result = d.annotations(modifiers), d.typeParams(n), d.declared(n.Get("type"), n)
	d.setParams(m, n.Get("parameters"))
	d.setBody(m, n.Get("body"), jvm.BlockBody)
	if m.Abstract && kind == code.KindMethod {
		// Calls resolve to m as to any method.
		bodiless := d.NewElement(c, m.Name, code.KindBodiless, n.Span, name.Span)
		bodiless.Parameters, d.Declarations = m.Parameters, append(d.Declarations, bodiless)
	}
}

func (d *declarer) setParams(m *jvm.Method, list *syntax.Node) {
	m.Params, m.Varargs = d.params(list)
	for i, p := range m.Params {
		suffix := strings.Repeat("[]", p.Type.Dims)
		if m.Varargs && i == len(m.Params)-1 {
			suffix = suffix[2:] + "..."
		}
		m.Parameters = append(m.Parameters, d.Keep(jvm.LastName(p.Type.Name)+suffix))
	}
}

func (d *declarer) fields(c *jvm.Class, n *syntax.Node) {
	kind := code.KindInitializer
	if c.Kind == jvm.InterfaceClass || n.First("modifiers").First("static") != nil {
		kind = code.KindStaticInitializer
	}
	for _, declarator := range n.Kids {
		name := declarator.Get("name")
		if !declarator.Is("variable_declarator") || name == nil {
			continue
		}
		f := jvm.Field{Variable: jvm.Variable{Name: d.name(name), Type: d.declared(n.Get("type"), declarator)}, Static: kind == code.KindStaticInitializer}
		whole := declarator.Span
		if declarator == n.Get("declarator") {
			whole.Start = n.Start
		}
		if value := declarator.Get("value"); value == nil {
			d.Declarations = append(d.Declarations, d.NewElement(c, f.Name, code.KindField, whole, name.Span))
		} else {
			f.Initializer = d.NewMethod(c, f.Name, kind, whole, name.Span)
			f.Initializer.Doc, f.Initializer.Result = d.Words.Docs[n.Start], f.Type
			d.setBody(f.Initializer, value, jvm.ValueBody)
		}
		c.Fields = append(c.Fields, f)
	}
}

func (d *declarer) constant(c *jvm.Class, n *syntax.Node) {
	name := n.Get("name")
	if d.of(name) == "" {
		return
	}
	m := d.NewMethod(c, d.name(name), code.KindStaticInitializer, n.Span, name.Span)
	c.Fields = append(c.Fields, jvm.Field{Variable: jvm.Variable{Name: m.Name, Type: jvm.TypeRef{Name: c.Declared}}, Initializer: m})
	d.setBody(m, n, jvm.ConstantBody)
}

// localClasses declares the classes in code. javac numbers them as it checks types, which is not
// source order: plain arguments come before the receiver, and those that need a target type after.
func (d *declarer) localClasses(n *syntax.Node, outer *jvm.Class, holder *jvm.Method) {
	if declaresClass(n) {
		d.class(n, outer, holder)
		return
	}
	arguments := n.Get("arguments")
	visitArguments := func(late bool) {
		for _, argument := range arguments.Children() {
			if needsTargetType(argument) == late {
				d.localClasses(argument, outer, holder)
			}
		}
	}
	visitArguments(false)
	for _, kid := range n.Kids {
		switch {
		case kid == arguments:
		case kid.Is("class_body") && outer != nil && n.Is("enum_constant"):
			d.anonymous(n, kid, jvm.TypeRef{Name: outer.Declared}, outer, holder)
		case kid.Is("class_body") && outer != nil:
			d.anonymous(n, kid, d.typeRef(n.Get("type")), outer, holder)
		default:
			d.localClasses(kid, outer, holder)
		}
	}
	visitArguments(true)
}

func needsTargetType(n *syntax.Node) bool {
	switch n.Kind {
	case "object_creation_expression":
		diamond := n.Get("type").First("type_arguments")
		return diamond != nil && diamond.End-diamond.Start == 2
	case "method_invocation":
		return n.Get("type_arguments") == nil
	}
	return n.Is("lambda_expression", "method_reference", "parenthesized_expression", "ternary_expression", "switch_expression")
}
