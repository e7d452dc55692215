package java

import (
	"regexp"
	"strconv"
	"strings"
)

// dotted returns a qualified name without the blanks and comments that may lie in it.
func (s *source) dotted(n *node) string {
	if !n.is("scoped_identifier") {
		return unescape(s.of(n))
	}
	return s.dotted(n.get("scope")) + "." + unescape(s.of(n.get("name")))
}

// written reads a type. Its names point into the file's text.
func (s *source) written(n *node) typeRef {
	if n == nil {
		return typeRef{}
	}
	switch n.kind {
	case "array_type":
		t := s.written(n.get("element"))
		t.dims += s.dimensions(n)
		return t
	case "generic_type":
		t := s.written(n.first("type_identifier", "scoped_type_identifier"))
		for _, argument := range n.first("type_arguments").children() {
			if !argument.is("<", ">") {
				t.args = append(t.args, s.written(argument))
			}
		}
		return t
	case "scoped_type_identifier":
		return typeRef{name: s.written(n.first("type_identifier", "scoped_type_identifier", "generic_type")).name + "." + s.written(n.last()).name}
	case "annotated_type", "wildcard":
		return s.written(n.last())
	case "marker_annotation", "annotation":
		return typeRef{}
	}
	return typeRef{name: unescape(s.of(n))}
}

func (s *source) dimensions(n *node) int { return strings.Count(s.of(n.get("dimensions")), "[") }

func (d *declarer) typeRef(n *node) typeRef { return d.keepType(d.written(n)) }

func (d *declarer) keepType(t typeRef) typeRef {
	t.name = d.keep(t.name)
	for i := range t.args {
		t.args[i] = d.keepType(t.args[i])
	}
	return t
}

// declared adds the brackets that may follow a name, as in "int a[]".
func (d *declarer) declared(typ, declarator *node) typeRef {
	t := d.typeRef(typ)
	t.dims += d.dimensions(declarator)
	return t
}

func (d *declarer) params(list *node) (params []variable, varargs bool) {
	for _, n := range list.children() {
		switch {
		case n.is("formal_parameter") && d.of(n.get("name")) != "this":
			params = append(params, variable{d.name(n.get("name")), d.declared(n.get("type"), n)})
			varargs = false
		case n.is("spread_parameter") && len(n.kids) > 1:
			typ := n.kids[0]
			if typ.is("modifiers") {
				typ = n.kids[1]
			}
			p := variable{d.name(n.last().get("name")), d.typeRef(typ)}
			p.typ.dims++
			params, varargs = append(params, p), true
		}
	}
	return params, varargs
}

func (d *declarer) typeParams(n *node) (params []variable) {
	for _, p := range n.first("type_parameters").children() {
		if !p.is("type_parameter") {
			continue
		}
		bound := typeRef{name: "Object"}
		if bounds := p.first("type_bound").children(); len(bounds) > 0 {
			bound = d.typeRef(bounds[0])
		}
		params = append(params, variable{d.name(p.first("type_identifier")), bound})
	}
	return params
}

func (d *declarer) annotations(modifiers *node) (list []annotation) {
	for _, n := range modifiers.children() {
		name := lastName(d.dotted(n.get("name")))
		if name == "" || name == "Override" || name == "SuppressWarnings" {
			continue
		}
		list = append(list, annotation{d.keep(name), d.strings(n.get("arguments")), d.classLiterals(n.get("arguments"))})
	}
	return list
}

func (d *declarer) classLiterals(n *node) (names []string) {
	if n.is("class_literal") {
		return []string{d.keep(strings.TrimSuffix(strings.Join(strings.Fields(d.of(n)), ""), ".class"))}
	}
	for _, kid := range n.children() {
		names = append(names, d.classLiterals(kid)...)
	}
	return names
}

// strings returns the string constants under n, with literals that "+" joins as one.
func (d *declarer) strings(n *node) (values []string) {
	if n.is("string_literal") {
		value, err := strconv.Unquote(strings.ReplaceAll(unescape(d.of(n)), `\'`, `'`))
		if err != nil {
			value = strings.TrimSpace(strings.Trim(d.of(n), `"`))
		}
		return []string{d.keep(value)}
	}
	for _, kid := range n.children() {
		values = append(values, d.strings(kid)...)
	}
	if n.is("binary_expression") {
		return []string{strings.Join(values, "")}
	}
	return values
}

var unicodeEscape = regexp.MustCompile(`\\u+[0-9a-fA-F]{4}`)

// unescape decodes the \u escapes that Java allows anywhere, even in names.
func unescape(text string) string {
	if !strings.Contains(text, `\u`) {
		return text
	}
	return unicodeEscape.ReplaceAllStringFunc(text, func(escape string) string {
		value, _ := strconv.ParseUint(escape[len(escape)-4:], 16, 16)
		return string(rune(value))
	})
}
