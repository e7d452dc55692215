package java

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// mostNeighbours is how many other names are tried in the place of one.
const mostNeighbours = 6

// twins are methods and constants of the JDK that are easily taken for each other.
var twins = [][]string{
	{"min", "max"}, {"floor", "ceil", "round"}, {"startsWith", "endsWith", "contains", "equals"}, {"equals", "equalsIgnoreCase"},
	{"indexOf", "lastIndexOf"}, {"toUpperCase", "toLowerCase"}, {"isUpperCase", "isLowerCase"}, {"isLetter", "isDigit", "isLetterOrDigit"},
	{"isBefore", "isAfter"}, {"before", "after"}, {"getKey", "getValue"}, {"containsKey", "containsValue"}, {"keySet", "values"},
	{"getFirst", "getLast"}, {"addFirst", "addLast"}, {"removeFirst", "removeLast"}, {"pollFirst", "pollLast"}, {"first", "last"},
	{"peek", "pop", "poll"}, {"add", "subtract"}, {"multiply", "divide"}, {"add", "remove"}, {"addAll", "removeAll", "retainAll"},
	{"put", "putIfAbsent"}, {"replace", "replaceAll", "replaceFirst"}, {"anyMatch", "allMatch", "noneMatch"}, {"isPresent", "isEmpty"},
	{"isEmpty", "isBlank"}, {"plus", "minus"}, {"plusDays", "minusDays"}, {"plusMonths", "minusMonths"}, {"plusYears", "minusYears"},
	{"find", "matches"}, {"start", "end"}, {"skip", "limit"}, {"range", "rangeClosed"}, {"naturalOrder", "reverseOrder"},
	{"MIN_VALUE", "MAX_VALUE"}, {"ZERO", "ONE"}, {"HALF_UP", "HALF_DOWN", "HALF_EVEN", "UP", "DOWN"},
}

func sameAs(v jvm.Value, other jvm.Value) bool {
	return v.Known() && !v.IsType && v.Name == other.Name && v.Class == other.Class && v.Dims == other.Dims
}

// offer puts each of the names in a node's place. Those most like its own share the odds.
func (v *varier) offer(n *syntax.Node, names []string, odds float64) {
	own := v.of(n)
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == own })
	slices.SortStableFunc(names, func(a, b string) int { return sharedEnds(b, own) - sharedEnds(a, own) })
	names = names[:min(len(names), mostNeighbours)]
	for _, name := range names {
		v.replace(n, n.Span, name, odds/float64(len(names)+1))
	}
}

// sharedEnds counts the letters that two names share at their starts and at their ends.
func sharedEnds(a, b string) int {
	start, end, most := 0, 0, min(len(a), len(b))
	for start < most && a[start] == b[start] {
		start++
	}
	for start+end < most && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return start + end
}

func (v *varier) offerTwins(n *syntax.Node) {
	for _, group := range twins {
		if slices.Contains(group, v.of(n)) {
			v.offer(n, group, 3)
		}
	}
}

// neighbours tries the other variables of the same type: locals for a local, and fields for a field.
func (v *varier) neighbours(n *syntax.Node, typ jvm.Value) {
	var locals []string
	for _, l := range v.Locals {
		if sameAs(typ, l.Type) {
			locals = append(locals, l.Name)
		}
	}
	localOdds, fieldOdds := 0.6, 1.5
	if slices.Contains(locals, v.of(n)) {
		localOdds, fieldOdds = 1.5, 0.3
	}
	v.offer(n, locals, localOdds)
	v.offer(n, v.fieldsLike(v.At.Class, typ), fieldOdds)
}

func (v *varier) fieldsLike(of *jvm.Class, typ jvm.Value) (names []string) {
	for _, c := range v.Lineage(of) {
		for _, f := range c.Fields {
			if sameAs(typ, v.TypeAt(jvm.Scope{Class: c}, f.Type, nil)) {
				names = append(names, f.Name)
			}
		}
	}
	return names
}

func (v *varier) siblingFields(n *syntax.Node, typ jvm.Value) {
	if owner := v.types[n.Get("object")].Class; owner != nil && n.Get("field") != nil {
		v.offer(n.Get("field"), v.fieldsLike(owner, typ), 1.5)
	} else if n.Get("field") != nil {
		v.offerTwins(n.Get("field"))
	}
}

// siblingMethods tries the methods of the same class that take and give the same types.
func (v *varier) siblingMethods(n *syntax.Node) {
	name, owner := n.Get("name"), v.At.Class
	if object := n.Get("object"); object != nil {
		owner = v.types[object].Class
	}
	if name == nil {
		return
	}
	var called []*jvm.Method
	if owner != nil {
		called = slices.DeleteFunc(v.Overloads(owner, v.of(name)), func(m *jvm.Method) bool { return len(m.Params) != len(n.Get("arguments").Children()) })
	}
	if len(called) == 0 {
		v.offerTwins(name)
		return
	}
	var siblings []string
	for _, c := range v.Lineage(owner) {
		for _, m := range c.Methods {
			if m.Kind == code.KindMethod && m != v.At.Method && m.Result.Name == called[0].Result.Name && slices.Equal(m.Parameters, called[0].Parameters) &&
				m.Name != "toString" && m.Name != "hashCode" {
				siblings = append(siblings, m.Name)
			}
		}
	}
	v.offer(name, siblings, 1.5)
}

func (v *varier) swapArguments(n *syntax.Node) {
	args := n.Get("arguments").Children()
	for i := 1; i < len(args); i++ {
		if a, b := v.types[args[i-1]], v.types[args[i]]; sameAs(a, b) || !a.Known() && !b.Known() {
			v.swap(n, args[i-1], args[i], 1.5)
		}
	}
}
