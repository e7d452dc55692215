package jvm

import "slices"

// Value is the static type of an expression. The zero value is an unknown type.
type Value struct {
	// Class is nil for a type outside the project, which has only a simple name.
	Class *Class
	Name  string
	Args  []Value
	Dims  int
	// IsType is set for the name of a class, as in "Math" of "Math.abs(x)".
	IsType bool
	// Path is set for a name that means nothing yet, and may turn out to be a package.
	Path string
}

// Known reports whether the type has a name.
func (v Value) Known() bool { return v.Name != "" || v.Class != nil }

// Element guesses what an array, collection, stream or Optional holds, and a map's values.
func (v Value) Element() Value {
	if v.Dims > 0 {
		v.Dims--
		return v
	}
	if len(v.Args) == 0 {
		return Value{}
	}
	return v.Args[len(v.Args)-1]
}

// bindings gives type variables their types.
type bindings map[string]Value

// TypeAt resolves a type written at a place. An unbound type variable gives its bound.
func (h *Hierarchy) TypeAt(s Scope, ref TypeRef, bound bindings) Value {
	if v := bound[ref.Name]; v.Known() {
		v.Dims += ref.Dims
		return v
	}
	if limit, ok := s.TypeParam(ref.Name); ok {
		// The bound's own arguments may name the variable again.
		if c := h.Find(s.Class.Unit, s, limit.Name); c != nil {
			return Value{Class: c, Name: c.Declared, Dims: ref.Dims}
		}
		return Value{Dims: ref.Dims}
	}
	v := Value{Class: h.Find(s.Class.Unit, s, ref.Name), Name: LastName(ref.Name), Dims: ref.Dims}
	for _, arg := range ref.Args {
		v.Args = append(v.Args, h.TypeAt(s, arg, bound))
	}
	return v
}

// bind returns the types that a receiver gives to the type variables of its class's ancestor.
func (h *Hierarchy) bind(receiver Value, ancestor *Class) bindings {
	bound := bindings{}
	if len(ancestor.TypeParams) == 0 {
		return bound
	}
	// Broken source can inherit in a circle.
	for range 32 {
		c := receiver.Class
		if c == nil {
			break
		}
		bound = bindings{}
		for i, p := range c.TypeParams[:min(len(c.TypeParams), len(receiver.Args))] {
			bound[p.Name] = receiver.Args[i]
		}
		if c == ancestor {
			return bound
		}
		i := slices.IndexFunc(h.SupersOf(c), func(super *Class) bool { return super != nil && h.extends(super, ancestor) })
		if i < 0 {
			break
		}
		receiver = h.TypeAt(Scope{Class: c}, c.Supers[i], bound)
	}
	return bindings{}
}

// ResultOf returns the type of a call. The method's own type variables take their types from
// parameters such as T and Class<T>.
func (h *Hierarchy) ResultOf(m *Method, receiver Value, args []Value) Value {
	bound := h.bind(receiver, m.Owner)
	for _, p := range m.TypeParams {
		delete(bound, p.Name)
	}
	for i, p := range m.Params[:min(len(m.Params), len(args))] {
		name, arg := p.Type.Name, args[i]
		if len(p.Type.Args) == 1 {
			name, arg = p.Type.Args[0].Name, arg.Element()
		}
		if indexOf(m.TypeParams, name) >= 0 && !bound[name].Known() && arg.Name != "null" && arg.Name != Functional {
			arg.Dims = max(0, arg.Dims-p.Type.Dims)
			bound[name] = arg
		}
	}
	return h.TypeAt(Scope{m.Owner, m}, m.Result, bound)
}

// Functional is the type's name for a lambda or a method reference.
const Functional = "->"

// Choose returns the overloads that fit the arguments best: several if their types do not tell.
func (h *Hierarchy) Choose(overloads []*Method, args []Value) []*Method {
	var best []*Method
	most := 0
	for _, m := range overloads {
		count := len(m.Params)
		if least := count - int(m.Optional); (len(args) > count || len(args) < least) && (!m.Varargs || len(args) < least-1) {
			continue
		}
		score := 0
		if len(overloads) > 1 {
			score = h.score(m, args)
		}
		if len(best) == 0 || score > most {
			best, most = nil, score
		}
		if score == most {
			best = append(best, m)
		}
	}
	return best
}

// How well an argument fits a parameter. Boxing and varargs are later phases in the language, and
// so outweigh any number of closer fits.
const (
	fitExact   = 0
	fitLoose   = -10
	fitObject  = -12
	fitBoxed   = -100
	fitVarargs = -1_000
	fitNone    = -100_000
)

func (h *Hierarchy) score(m *Method, args []Value) int {
	score, last := 0, len(m.Params)-1
	spread := m.Varargs && (len(args) != len(m.Params) || args[last].Dims < m.Params[last].Type.Dims && args[last].Name != "null")
	if spread {
		score = fitVarargs
	}
	for i, arg := range args {
		param := h.TypeAt(Scope{m.Owner, m}, m.Params[min(i, last)].Type, nil)
		if spread && i >= last {
			param.Dims--
		}
		score += h.fit(arg, param)
	}
	return score
}

var (
	boxes = map[string]string{
		"byte": "Byte", "short": "Short", "char": "Character", "int": "Integer", "long": "Long", "float": "Float", "double": "Double", "boolean": "Boolean",
	}
	// Widths orders the numeric types by what converts to what.
	Widths = map[string]int{"byte": 1, "short": 2, "char": 2, "int": 3, "long": 4, "float": 5, "double": 6}
)

// Primitive reports whether the type is one such as int.
func (v Value) Primitive() bool { return v.Dims == 0 && boxes[v.Name] != "" }

// closed tells whether no other type can stand in for this one.
func (v Value) closed() bool {
	switch v.Name {
	case "String", "Class", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double", "Boolean", "StringBuilder":
		return true
	}
	return v.Dims > 0 || boxes[v.Name] != ""
}

func (h *Hierarchy) fit(arg, param Value) int {
	anything := !param.Known() || param.Name == "Object"
	switch {
	case !arg.Known() && arg.Dims == 0:
		return fitLoose
	case arg.Name == "null" && !param.Primitive():
		if anything {
			return fitObject
		}
		return fitLoose
	case arg.Dims == param.Dims && arg.Name == param.Name && arg.Class == param.Class:
		return fitExact
	case arg.Primitive() || param.Primitive():
		return fitPrimitive(arg, param, anything)
	case anything && (arg.Dims > param.Dims || arg.Dims == param.Dims && boxes[arg.Name] == ""):
		return fitObject + param.Dims
	case arg.Dims != param.Dims || boxes[arg.Name] != "":
		return fitNone
	case arg.Class != nil && param.Class != nil:
		if distance := slices.Index(h.Lineage(arg.Class), param.Class); distance >= 0 {
			return max(-distance, fitLoose)
		}
		return fitNone
	}
	arg.Dims, param.Dims = 0, 0
	switch {
	case param.closed() || param.Class != nil && (arg.Name != Functional || param.Class.Kind != InterfaceClass):
		return fitNone
	case arg.Class != nil:
		return h.fitForeign(arg.Class, param.Name)
	case arg.Name == "String" && !slices.Contains([]string{"CharSequence", "Comparable", "Serializable"}, param.Name):
		return fitNone
	}
	return fitLoose
}

// fitForeign fits a class of the project to a type outside it, whose subtypes are unknown.
func (h *Hierarchy) fitForeign(c *Class, name string) int {
	fit := fitNone
	for _, ancestor := range h.Lineage(c) {
		for i, super := range h.SupersOf(ancestor) {
			if LastName(ancestor.Supers[i].Name) == name {
				return fitLoose + 1
			}
			if super == nil {
				fit = fitObject - 1
			}
		}
	}
	if c.Kind == EnumClass && name == "Enum" {
		return fitLoose
	}
	return fit
}

func fitPrimitive(arg, param Value, anything bool) int {
	switch {
	case arg.Dims != 0 || param.Dims != 0:
	case arg.Primitive() && param.Primitive():
		if wider := Widths[param.Name] - Widths[arg.Name]; wider > 0 && Widths[arg.Name] > 0 && param.Name != "char" {
			return -wider
		}
	case boxes[arg.Name] == param.Name && param.Known() || boxes[param.Name] == arg.Name:
		return fitBoxed
	case arg.Primitive() && (anything || param.Name == "Number" || param.Name == "Comparable"):
		return fitBoxed + fitObject
	}
	return fitNone
}
