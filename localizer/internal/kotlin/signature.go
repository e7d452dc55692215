package kotlin

import (
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

var typeKinds = []string{"user_type", "nullable_type", "function_type", "parenthesized_type", "not_nullable_type"}

// primitives gives the JVM's names, by which overloads are chosen in either language.
var primitives = map[string]string{
	"Byte": "byte", "Short": "short", "Char": "char", "Int": "int", "Long": "long", "Float": "float", "Double": "double", "Boolean": "boolean",
}

// spelling is a type as the JVM has it, and as a reader knows it.
type spelling struct {
	jvm.TypeRef
	shown string
}

// typeOf reads a type. keep is given each name.
func typeOf(src *jvm.Source, n *syntax.Node, keep func(string) string) spelling {
	switch {
	case n == nil:
		return spelling{}
	case n.Is("function_type"):
		return spelling{jvm.TypeRef{Name: "Function"}, "Function"}
	case !n.Is("user_type"):
		inner := typeOf(src, n.First(typeKinds...), keep)
		if n.Is("nullable_type") {
			inner.shown += "?"
		}
		return inner
	}
	var t spelling
	for _, kid := range n.Kids {
		if kid.Is("type_identifier") {
			t.shown = unquote(src.Slice(kid.Span))
			t.Name, t.Args = jvm.Qualify(t.Name, t.shown), nil
		}
		for _, argument := range kid.Children() {
			t.Args = append(t.Args, typeOf(src, argument.First(typeKinds...), keep).TypeRef)
		}
	}
	switch element, isArray := strings.CutSuffix(t.Name, "Array"); {
	case primitives[t.Name] != "":
		t.Name = primitives[t.Name]
	case t.Name == "Any":
		t.Name = "Object"
	case isArray && primitives[element] != "":
		t.TypeRef = jvm.TypeRef{Name: primitives[element], Dims: 1}
	case t.Name == "Array" && len(t.Args) == 1:
		t.TypeRef = t.Args[0]
		t.Dims++
	}
	t.Name = keep(t.Name)
	return t
}

func (d *declarer) typeOf(n *syntax.Node) spelling { return typeOf(d.src, n, d.Keep) }

func (d *declarer) name(n *syntax.Node) string {
	if n == nil {
		return ""
	}
	return d.Keep(unquote(d.src.Slice(n.Span)))
}

// typesAround returns the types that a declaration has before and after a place: its receiver and its result.
func (d *declarer) typesAround(n *syntax.Node, offset int32) (before, after spelling) {
	for _, kid := range n.Children() {
		if kid.Is(typeKinds...) && kid.Start < offset {
			before = d.typeOf(kid)
		} else if kid.Is(typeKinds...) {
			after = d.typeOf(kid)
		}
	}
	return before, after
}

func (d *declarer) typeParams(n *syntax.Node) (params []jvm.Variable) {
	for _, p := range n.First("type_parameters").Children() {
		bound := jvm.TypeRef{Name: "Object"}
		if written := p.First(typeKinds...); written != nil {
			bound = d.typeOf(written).TypeRef
		}
		params = append(params, jvm.Variable{Name: d.name(p.First("type_identifier")), Type: bound})
	}
	return params
}

func (d *declarer) addParam(m *jvm.Method, name string, t spelling) {
	m.Params, m.Parameters = append(m.Params, jvm.Variable{Name: name, Type: t.TypeRef}), append(m.Parameters, d.Keep(t.shown))
}

// extend gives an extension its receiver, which is the first parameter on the JVM.
func (d *declarer) extend(m *jvm.Method, receiver spelling) {
	if m.Extension = receiver.shown != ""; m.Extension {
		d.addParam(m, "this", receiver)
	}
}

// params reads a list of parameters, and returns their default values.
func (d *declarer) params(m *jvm.Method, list []*syntax.Node) (defaults []jvm.Span) {
	for i, n := range list {
		switch {
		case n.Is("parameter", "class_parameter"):
			t, name := d.typeOf(n.First(typeKinds...)), n.First("simple_identifier")
			if name != nil && d.isVararg(d.Index(name.Start)) {
				t.Dims, t.shown, m.Varargs = t.Dims+1, t.shown+"...", true
			}
			d.addParam(m, d.name(name), t)
			if n.First("=") != nil {
				defaults = append(defaults, n.Last().Span)
			}
		case i > 0 && list[i-1].Is("="):
			defaults = append(defaults, n.Span)
		}
	}
	m.Optional = uint8(len(defaults))
	return defaults
}

func (t *tokens) isVararg(name int) bool {
	for i := name - 1; jvm.IsWord(t.At(i)); i-- {
		if t.At(i) == "vararg" {
			return true
		}
	}
	return false
}

// valueType guesses the type of an expression that the source gives none: a literal, or a new object.
func (d *declarer) valueType(from, to int) jvm.TypeRef {
	switch first := d.At(from); {
	case from >= to:
	case isString(first) && d.next(from) == to:
		return jvm.TypeRef{Name: "String"}
	case first[0] >= 'A' && first[0] <= 'Z' && d.At(from+1) == "(" && d.next(from+1) == to:
		return jvm.TypeRef{Name: d.Keep(first)}
	case d.At(from+1) == "<" && d.At(from+3) == ">" && d.next(from+4) == to:
		// As in mutableListOf<Item>(), or mockk<Item>(), which leads to no code.
		return jvm.TypeRef{Name: d.Keep(first), Args: []jvm.TypeRef{{Name: d.Keep(d.At(from + 2))}}}
	}
	return jvm.TypeRef{}
}
