package kotlin

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

// setCode gives an element its code: some expressions in its head, and the tokens of its body.
// It declares what lies in those.
func (d *declarer) setCode(m *jvm.Method, head []jvm.Span, from, to int) {
	own := partsOf(m)
	own.code = slices.DeleteFunc(head, func(s jvm.Span) bool { return !m.Whole.Holds(s) || s.End <= s.Start })
	if from < to {
		m.Body = d.span(from, to)
		own.code = append(own.code, m.Body)
	}
	m.Own, m.Abstract, d.Methods = own, false, append(d.Methods, m)
	holder := m.Holder
	for outer := m.Owner; holder == nil && outer != nil; outer = outer.Outer {
		holder = outer.Holder
	}
	if holder != nil {
		partsOf(holder).inner = append(partsOf(holder).inner, m)
	}
	for _, s := range own.code {
		d.nested(m, d.Index(s.Start), d.Index(s.End))
	}
}

// afterType returns the first of some tokens that lies in no bracket and no list of type arguments.
func (t *tokens) afterType(from, to int, wanted func(i int) bool) int {
	depth := 0
	for i := from; i < to; i = t.next(i) {
		switch {
		case t.At(i) == "<":
			depth++
		case t.At(i) == ">" && t.At(i-1) != "-":
			depth--
		case depth <= 0 && wanted(i):
			return i
		}
	}
	return to
}

// bodyStart takes the token after a list of parameters. It returns where the signature ends and the body starts.
func (t *tokens) bodyStart(from, to int) (headEnd, start int) {
	if headEnd = t.find(from, to, "{", "="); t.At(headEnd) == "=" && headEnd < to {
		return headEnd, headEnd + 1
	}
	return headEnd, headEnd
}

// function reads one that is a member, or local to holder. It returns nil if it has no name.
func (d *declarer) function(at declaration, c *jvm.Class, holder *jvm.Method) *jvm.Method {
	open := d.afterType(at.keyword+2, at.end, func(i int) bool { return d.At(i) == "(" && isName(d.At(i-1)) && d.At(i-2) != "@" })
	if open == at.end {
		return nil
	}
	headEnd, start := d.bodyStart(open, at.end)
	head, nameAt := d.signature(at.keyword, headEnd), d.List[open-1]
	m := d.NewMethod(c, d.Keep(unquote(d.At(open-1))), code.KindMethod, d.span(at.start, at.end), nameAt)
	m.Holder, m.Annotations, m.TypeParams = holder, d.annotations(at.start, at.keyword), d.typeParams(head)
	m.Static, m.Private = c.IsFile, holder != nil || d.has(at, "private")
	m.Renamed = holder != nil || d.has(at, "internal") || m.CompiledName() != m.Name
	receiver, result := d.typesAround(head, nameAt.Start)
	d.extend(m, receiver)
	if m.Result = result.TypeRef; result.shown == "" && start > headEnd {
		m.Result = d.valueType(start, at.end)
	}
	if defaults := d.params(m, head.First("function_value_parameters").Children()); start < at.end || len(defaults) > 0 {
		d.setCode(m, defaults, start, at.end)
	} else {
		// Calls resolve to m as to any method.
		bodiless := d.NewElement(c, m.Name, code.KindBodiless, m.Whole, nameAt)
		bodiless.Parameters, d.Declarations = m.Parameters, append(d.Declarations, bodiless)
	}
	return m
}

// constructor reads a secondary one. Its call of another and its block read as one call with a lambda.
func (d *declarer) constructor(at declaration, c *jvm.Class) {
	m := d.NewMethod(c, c.Declared, code.KindConstructor, d.span(at.start, at.end), d.List[at.keyword])
	m.Annotations = d.annotations(at.start, at.keyword)
	start := min(d.next(at.keyword+1), at.end)
	defaults := d.params(m, d.parameters(at.keyword+1, start))
	if start < at.end && d.At(start) == ":" {
		start++
	}
	d.setCode(m, defaults, start, at.end)
}

func (d *declarer) property(at declaration, accessors []declaration, c *jvm.Class) {
	colon := d.afterType(at.keyword+2, at.end, func(i int) bool { return d.At(i) == ":" || d.At(i) == "=" || d.At(i) == "by" && d.At(i-1) != "." })
	if colon <= at.keyword+1 || !isName(d.At(colon-1)) {
		return
	}
	headEnd := d.find(colon, at.end, "=", "by")
	whole, nameAt, name := d.span(at.start, at.end), d.List[colon-1], d.Keep(unquote(d.At(colon-1)))
	var receiver, typ spelling
	if headEnd > at.keyword+2 {
		head := d.signature(at.keyword, headEnd)
		receiver, _ = d.typesAround(head, nameAt.Start)
		typ = d.typeOf(head.First("variable_declaration").First(typeKinds...))
	}
	if typ.shown == "" {
		typ = spelling{d.valueType(headEnd+1, at.end), "value"}
	}
	field := jvm.Field{Variable: jvm.Variable{Name: name, Type: typ.TypeRef}, Static: c.Singleton}
	accessors = slices.DeleteFunc(slices.Clone(accessors), func(a declaration) bool { return d.At(a.keyword+1) != "(" })
	switch {
	case headEnd+1 < at.end:
		field.Initializer = d.NewMethod(c, name, initializerKind(c), whole, nameAt)
		field.Initializer.Form, field.Initializer.Result = jvm.ValueBody, field.Type
		d.setCode(field.Initializer, nil, headEnd+1, at.end)
	case len(accessors) == 0:
		d.Declarations = append(d.Declarations, d.NewElement(c, name, code.KindField, whole, nameAt))
		if c.Abstract {
			// Reading it may run the getter of a subclass.
			d.NewMethod(c, d.Keep(accessorName("get", name)), code.KindMethod, whole, nameAt).Result = field.Type
		}
	}
	c.Fields = append(c.Fields, field)
	for i, a := range accessors {
		own, ownName := d.span(a.start, a.end), d.List[a.keyword]
		if i == 0 && field.Initializer == nil {
			own.Start, ownName = whole.Start, nameAt // The property is nothing but its accessors.
		}
		m := d.NewMethod(c, d.Keep(accessorName(d.At(a.keyword), name)), code.KindMethod, own, ownName)
		m.Doc, m.Static, m.Annotations = d.Docs[whole.Start], c.IsFile, d.annotations(a.start, a.keyword)
		for j := d.find(at.start, at.keyword, d.At(a.keyword)); j < at.keyword; j = d.find(j+1, at.keyword, d.At(a.keyword)) {
			_, end := d.annotation(j - 1)
			m.Annotations = append(m.Annotations, d.annotations(j-1, end)...) // As in @get:JvmName("size").
		}
		if d.extend(m, receiver); d.At(a.keyword) == "set" {
			d.addParam(m, d.Keep(d.At(a.keyword+2)), typ)
		} else {
			m.Result = field.Type
		}
		_, start := d.bodyStart(a.keyword+1, a.end)
		d.setCode(m, nil, start, a.end)
	}
}

// accessorName takes "get" or "set", and returns the name that the JVM and stack traces have.
func accessorName(kind, property string) string {
	if rest, ok := strings.CutPrefix(property, "is"); ok && rest != "" && capital(rest) == rest {
		if kind == "get" {
			return property
		}
		return kind + rest
	}
	return kind + capital(property)
}

// nested declares the functions, classes, objects and Kotest blocks in some code.
func (d *declarer) nested(holder *jvm.Method, from, to int) {
	if d.depth == jvm.MaxNesting {
		return // Functions can nest with no brackets.
	}
	d.depth++
	defer func() { d.depth-- }()
	isSpec := d.isSpec(holder.Owner)
	for i := from; i < to; i++ {
		at := declaration{i, i, i}
		if word := d.At(i); (word == "@" || modifiers[word]) && d.mayStart(i) {
			at.keyword = min(d.afterPrefix(i), to-1)
		}
		switch word := d.At(at.keyword); {
		case word == "fun" && d.declares(at.keyword):
			if at.end = d.statementEnd(at.keyword+1, to); d.function(at, holder.Owner, holder) == nil {
				continue
			}
		case word == "object" && !d.declares(at.keyword):
			open := d.find(at.keyword, d.statementEnd(at.keyword+1, to), "{")
			if open == to || d.At(open) != "{" {
				continue
			}
			at.end = min(d.next(open), to)
			d.class(at, holder.Owner, holder)
			at.start = open
		case (word == "class" || word == "interface") && d.declares(at.keyword):
			at.end = d.statementEnd(at.keyword+1, to)
			d.class(at, holder.Owner, holder)
		case isSpec && d.mayStart(i):
			if at.end = d.block(i, to, holder); at.end == i {
				continue
			}
		default:
			continue
		}
		if at.end < to && d.At(at.end) == ";" && d.At(at.start) != "{" {
			at.end++ // The grammar knows no empty statement.
		}
		partsOf(holder).holes = append(partsOf(holder).holes, d.span(at.start, at.end))
		i = at.end - 1
	}
}
