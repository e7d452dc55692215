package java

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// dotted returns a qualified name without the blanks and comments that may lie in it.
func (s listing) dotted(n *syntax.Node) string {
	if !n.Is("scoped_identifier") {
		return unescape(s.of(n))
	}
	return s.dotted(n.Get("scope")) + "." + unescape(s.of(n.Get("name")))
}

// written reads a type. Its names point into the file's text.
func (s listing) written(n *syntax.Node) jvm.TypeRef {
	if n == nil {
		return jvm.TypeRef{}
	}
	switch n.Kind {
	case "array_type":
		t := s.written(n.Get("element"))
		t.Dims += s.dimensions(n)
		return t
	case "generic_type":
		t := s.written(n.First("type_identifier", "scoped_type_identifier"))
		for _, argument := range n.First("type_arguments").Children() {
			if !argument.Is("<", ">") {
				t.Args = append(t.Args, s.written(argument))
			}
		}
		return t
	case "scoped_type_identifier":
		return jvm.TypeRef{Name: s.written(n.First("type_identifier", "scoped_type_identifier", "generic_type")).Name + "." + s.written(n.Last()).Name}
	case "annotated_type", "wildcard":
		return s.written(n.Last())
	case "marker_annotation", "annotation":
		return jvm.TypeRef{}
	}
	return jvm.TypeRef{Name: unescape(s.of(n))}
}

func (s listing) dimensions(n *syntax.Node) int { return strings.Count(s.of(n.Get("dimensions")), "[") }

func (d *declarer) typeRef(n *syntax.Node) jvm.TypeRef { return d.keepType(d.written(n)) }

func (d *declarer) keepType(t jvm.TypeRef) jvm.TypeRef {
	t.Name = d.Keep(t.Name)
	for i := range t.Args {
		t.Args[i] = d.keepType(t.Args[i])
	}
	return t
}

// declared adds the brackets that may follow a name, as in "int a[]".
func (d *declarer) declared(typ, declarator *syntax.Node) jvm.TypeRef {
	t := d.typeRef(typ)
	t.Dims += d.dimensions(declarator)
	return t
}

func (d *declarer) params(list *syntax.Node) (params []jvm.Variable, varargs bool) {
	for _, n := range list.Children() {
		switch {
		case n.Is("formal_parameter") && d.of(n.Get("name")) != "this":
			params = append(params, jvm.Variable{Name: d.name(n.Get("name")), Type: d.declared(n.Get("type"), n)})
			varargs = false
		case n.Is("spread_parameter") && len(n.Kids) > 1:
			typ := n.Kids[0]
			if typ.Is("modifiers") {
				typ = n.Kids[1]
			}
			p := jvm.Variable{Name: d.name(n.Last().Get("name")), Type: d.typeRef(typ)}
			p.Type.Dims++
			params, varargs = append(params, p), true
		}
	}
	return params, varargs
}

func (d *declarer) typeParams(n *syntax.Node) (params []jvm.Variable) {
	for _, p := range n.First("type_parameters").Children() {
		if !p.Is("type_parameter") {
			continue
		}
		bound := jvm.TypeRef{Name: "Object"}
		if bounds := p.First("type_bound").Children(); len(bounds) > 0 {
			bound = d.typeRef(bounds[0])
		}
		params = append(params, jvm.Variable{Name: d.name(p.First("type_identifier")), Type: bound})
	}
	return params
}

func (d *declarer) annotations(modifiers *syntax.Node) (list []jvm.Annotation) {
	for _, n := range modifiers.Children() {
		name := jvm.LastName(d.dotted(n.Get("name")))
		if name == "" || name == "Override" || name == "SuppressWarnings" {
			continue
		}
		list = append(list, jvm.Annotation{Name: d.Keep(name), Values: d.strings(n.Get("arguments")), Classes: d.classLiterals(n.Get("arguments"))})
	}
	return list
}

func (d *declarer) classLiterals(n *syntax.Node) (names []string) {
	if n.Is("class_literal") {
		return []string{d.Keep(strings.TrimSuffix(strings.Join(strings.Fields(d.of(n)), ""), ".class"))}
	}
	for _, kid := range n.Children() {
		names = append(names, d.classLiterals(kid)...)
	}
	return names
}

// strings returns the string constants under n, with literals that "+" joins as one.
func (d *declarer) strings(n *syntax.Node) (values []string) {
	if n.Is("string_literal") {
		value, err := strconv.Unquote(strings.ReplaceAll(unescape(d.of(n)), `\'`, `'`))
		if err != nil {
			value = strings.TrimSpace(strings.Trim(d.of(n), `"`))
		}
		return []string{d.Keep(value)}
	}
	for _, kid := range n.Children() {
		values = append(values, d.strings(kid)...)
	}
	if n.Is("binary_expression") {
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
