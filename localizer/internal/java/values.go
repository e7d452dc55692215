package java

import "slices"

// value is the static type of an expression. The zero value is an unknown type.
type value struct {
	// class is nil for a type outside the project, which has only a simple name.
	class *class
	name  string
	args  []value
	dims  int
	// isType is set for the name of a class, as in "Math" of "Math.abs(x)".
	isType bool
	// path is set for a name that means nothing yet, and may turn out to be a package.
	path string
}

func (v value) known() bool { return v.name != "" || v.class != nil }

// element guesses what an array, collection, stream or Optional holds, and a map's values.
func (v value) element() value {
	if v.dims > 0 {
		v.dims--
		return v
	}
	if len(v.args) == 0 {
		return value{}
	}
	return v.args[len(v.args)-1]
}

// bindings gives type variables their types.
type bindings map[string]value

// typeAt resolves a type written at a place. An unbound type variable gives its bound.
func (h *hierarchy) typeAt(s scope, ref typeRef, bound bindings) value {
	if v := bound[ref.name]; v.known() {
		v.dims += ref.dims
		return v
	}
	if limit, ok := s.typeParam(ref.name); ok {
		// The bound's own arguments may name the variable again.
		if c := h.find(s.class.unit, s, limit.name); c != nil {
			return value{class: c, name: c.name, dims: ref.dims}
		}
		return value{dims: ref.dims}
	}
	v := value{class: h.find(s.class.unit, s, ref.name), name: lastName(ref.name), dims: ref.dims}
	for _, arg := range ref.args {
		v.args = append(v.args, h.typeAt(s, arg, bound))
	}
	return v
}

// bind returns the types that a receiver gives to the type variables of its class's ancestor.
func (h *hierarchy) bind(receiver value, ancestor *class) bindings {
	bound := bindings{}
	if len(ancestor.typeParams) == 0 {
		return bound
	}
	// Broken source can inherit in a circle.
	for range 32 {
		c := receiver.class
		if c == nil {
			break
		}
		bound = bindings{}
		for i, p := range c.typeParams[:min(len(c.typeParams), len(receiver.args))] {
			bound[p.name] = receiver.args[i]
		}
		if c == ancestor {
			return bound
		}
		i := slices.IndexFunc(h.supersOf(c), func(super *class) bool { return super != nil && h.extends(super, ancestor) })
		if i < 0 {
			break
		}
		receiver = h.typeAt(scope{class: c}, c.supers[i], bound)
	}
	return bindings{}
}

// resultOf returns the type of a call. The method's own type variables take their types from
// parameters such as T and Class<T>.
func (h *hierarchy) resultOf(m *method, receiver value, args []value) value {
	bound := h.bind(receiver, m.owner)
	for _, p := range m.typeParams {
		delete(bound, p.name)
	}
	for i, p := range m.params[:min(len(m.params), len(args))] {
		name, arg := p.typ.name, args[i]
		if len(p.typ.args) == 1 {
			name, arg = p.typ.args[0].name, arg.element()
		}
		if indexOf(m.typeParams, name) >= 0 && !bound[name].known() && arg.name != "null" && arg.name != functional {
			arg.dims = max(0, arg.dims-p.typ.dims)
			bound[name] = arg
		}
	}
	return h.typeAt(scope{m.owner, m}, m.result, bound)
}

// functional is the type's name for a lambda or a method reference.
const functional = "->"

// choose returns the overloads that fit the arguments best: several if their types do not tell.
func (h *hierarchy) choose(overloads []*method, args []value) []*method {
	var best []*method
	most := 0
	for _, m := range overloads {
		count := len(m.params)
		if len(args) != count && (!m.varargs || len(args) < count-1) {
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

func (h *hierarchy) score(m *method, args []value) int {
	score, last := 0, len(m.params)-1
	spread := m.varargs && (len(args) != len(m.params) || args[last].dims < m.params[last].typ.dims && args[last].name != "null")
	if spread {
		score = fitVarargs
	}
	for i, arg := range args {
		param := h.typeAt(scope{m.owner, m}, m.params[min(i, last)].typ, nil)
		if spread && i >= last {
			param.dims--
		}
		score += h.fit(arg, param)
	}
	return score
}

var (
	boxes = map[string]string{
		"byte": "Byte", "short": "Short", "char": "Character", "int": "Integer", "long": "Long", "float": "Float", "double": "Double", "boolean": "Boolean",
	}
	// widths orders the numeric types by what converts to what.
	widths = map[string]int{"byte": 1, "short": 2, "char": 2, "int": 3, "long": 4, "float": 5, "double": 6}
)

func (v value) primitive() bool { return v.dims == 0 && boxes[v.name] != "" }

// closed tells whether no other type can stand in for this one.
func (v value) closed() bool {
	switch v.name {
	case "String", "Class", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double", "Boolean", "StringBuilder":
		return true
	}
	return v.dims > 0 || boxes[v.name] != ""
}

func (h *hierarchy) fit(arg, param value) int {
	anything := !param.known() || param.name == "Object"
	switch {
	case !arg.known() && arg.dims == 0:
		return fitLoose
	case arg.name == "null" && !param.primitive():
		if anything {
			return fitObject
		}
		return fitLoose
	case arg.dims == param.dims && arg.name == param.name && arg.class == param.class:
		return fitExact
	case arg.primitive() || param.primitive():
		return fitPrimitive(arg, param, anything)
	case anything && (arg.dims > param.dims || arg.dims == param.dims && boxes[arg.name] == ""):
		return fitObject + param.dims
	case arg.dims != param.dims || boxes[arg.name] != "":
		return fitNone
	case arg.class != nil && param.class != nil:
		if distance := slices.Index(h.lineage(arg.class), param.class); distance >= 0 {
			return max(-distance, fitLoose)
		}
		return fitNone
	}
	arg.dims, param.dims = 0, 0
	switch {
	case param.closed() || param.class != nil && (arg.name != functional || param.class.kind != interfaceClass):
		return fitNone
	case arg.class != nil:
		return h.fitForeign(arg.class, param.name)
	case arg.name == "String" && !slices.Contains([]string{"CharSequence", "Comparable", "Serializable"}, param.name):
		return fitNone
	}
	return fitLoose
}

// fitForeign fits a class of the project to a type outside it, whose subtypes are unknown.
func (h *hierarchy) fitForeign(c *class, name string) int {
	fit := fitNone
	for _, ancestor := range h.lineage(c) {
		for i, super := range h.supersOf(ancestor) {
			if lastName(ancestor.supers[i].name) == name {
				return fitLoose + 1
			}
			if super == nil {
				fit = fitObject - 1
			}
		}
	}
	if c.kind == enumClass && name == "Enum" {
		return fitLoose
	}
	return fit
}

func fitPrimitive(arg, param value, anything bool) int {
	switch {
	case arg.dims != 0 || param.dims != 0:
	case arg.primitive() && param.primitive():
		if wider := widths[param.name] - widths[arg.name]; wider > 0 && widths[arg.name] > 0 && param.name != "char" {
			return -wider
		}
	case boxes[arg.name] == param.name && param.known() || boxes[param.name] == arg.name:
		return fitBoxed
	case arg.primitive() && (anything || param.name == "Number" || param.name == "Comparable"):
		return fitBoxed + fitObject
	}
	return fitNone
}
