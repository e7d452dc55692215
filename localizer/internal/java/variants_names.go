package java

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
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

func (v value) sameAs(other value) bool {
	return v.known() && !v.isType && v.name == other.name && v.class == other.class && v.dims == other.dims
}

// offer puts each of the names in a node's place. Those most like its own share the odds.
func (v *varier) offer(n *node, names []string, odds float64) {
	own := v.of(n)
	names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == own })
	slices.SortStableFunc(names, func(a, b string) int { return sharedEnds(b, own) - sharedEnds(a, own) })
	names = names[:min(len(names), mostNeighbours)]
	for _, name := range names {
		v.replace(n, n.span, name, odds/float64(len(names)+1))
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

func (v *varier) offerTwins(n *node) {
	for _, group := range twins {
		if slices.Contains(group, v.of(n)) {
			v.offer(n, group, 3)
		}
	}
}

// neighbours tries the other variables of the same type: locals for a local, and fields for a field.
func (v *varier) neighbours(n *node, typ value) {
	var locals []string
	for _, l := range v.locals {
		if typ.sameAs(l.typ) {
			locals = append(locals, l.name)
		}
	}
	localOdds, fieldOdds := 0.6, 1.5
	if slices.Contains(locals, v.of(n)) {
		localOdds, fieldOdds = 1.5, 0.3
	}
	v.offer(n, locals, localOdds)
	v.offer(n, v.fieldsLike(v.at.class, typ), fieldOdds)
}

func (v *varier) fieldsLike(of *class, typ value) (names []string) {
	for _, c := range v.lineage(of) {
		for _, f := range c.fields {
			if typ.sameAs(v.typeAt(scope{class: c}, f.typ, nil)) {
				names = append(names, f.name)
			}
		}
	}
	return names
}

func (v *varier) siblingFields(n *node, typ value) {
	if owner := v.types[n.get("object")].class; owner != nil && n.get("field") != nil {
		v.offer(n.get("field"), v.fieldsLike(owner, typ), 1.5)
	} else if n.get("field") != nil {
		v.offerTwins(n.get("field"))
	}
}

// siblingMethods tries the methods of the same class that take and give the same types.
func (v *varier) siblingMethods(n *node) {
	name, owner := n.get("name"), v.at.class
	if object := n.get("object"); object != nil {
		owner = v.types[object].class
	}
	if name == nil {
		return
	}
	var called []*method
	if owner != nil {
		called = slices.DeleteFunc(v.overloads(owner, v.of(name)), func(m *method) bool { return len(m.params) != len(n.get("arguments").children()) })
	}
	if len(called) == 0 {
		v.offerTwins(name)
		return
	}
	var siblings []string
	for _, c := range v.lineage(owner) {
		for _, m := range c.methods {
			if m.Kind == code.KindMethod && m != v.at.method && m.result.name == called[0].result.name && slices.Equal(m.Parameters, called[0].Parameters) &&
				m.Name != "toString" && m.Name != "hashCode" {
				siblings = append(siblings, m.Name)
			}
		}
	}
	v.offer(name, siblings, 1.5)
}

func (v *varier) swapArguments(n *node) {
	args := n.get("arguments").children()
	for i := 1; i < len(args); i++ {
		if a, b := v.types[args[i-1]], v.types[args[i]]; a.sameAs(b) || !a.known() && !b.known() {
			v.swap(n, args[i-1], args[i], 1.5)
		}
	}
}
