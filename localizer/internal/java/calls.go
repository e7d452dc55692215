package java

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

func (r *reader) invocation(n *node) value {
	if n.get("name") == nil {
		return value{}
	}
	name, line := r.of(n.get("name")), r.line(n.get("name").start)
	if object := n.get("object"); object != nil {
		receiver := r.receiver(object)
		args := r.arguments(n, receiver.element())
		if result, ok := r.invoke(receiver, name, args, line); ok {
			return result
		}
		return r.library(receiver, name, args, line)
	}
	args := r.arguments(n, value{})
	for _, c := range r.visible(name) {
		if result, ok := r.invoke(value{class: c}, name, args, line); ok {
			return result
		}
	}
	return r.library(value{isType: true}, name, args, line)
}

// overloads returns the methods of that name that a class declares or inherits.
func (h *hierarchy) overloads(c *class, name string) []*method {
	var methods []*method
	for _, ancestor := range h.lineage(c) {
		nearer := methods
		for _, m := range ancestor.methods {
			if m.Name == name && m.Kind == code.KindMethod && !slices.ContainsFunc(nearer, func(sub *method) bool { return overrides(sub, m) }) {
				methods = append(methods, m)
			}
		}
	}
	return methods
}

// invoke calls a method of the project, and tells whether the receiver has one.
func (r *reader) invoke(receiver value, name string, args []value, line int) (value, bool) {
	if receiver.class == nil || receiver.dims > 0 {
		return value{}, false
	}
	chosen := r.choose(r.overloads(receiver.class, name), args)
	if len(chosen) == 0 {
		return r.generated(receiver, name, args, line)
	}
	dynamic := receiver.class
	if receiver.isType {
		dynamic = nil
	}
	for _, m := range chosen {
		r.call(m, dynamic, line)
	}
	return r.resultOf(chosen[0], receiver, args), true
}

// generated knows the methods that have no source: those of enums, and accessors of records and Lombok.
func (r *reader) generated(receiver value, name string, args []value, line int) (value, bool) {
	c := receiver.class
	if c.kind == enumClass && (name == "values" || name == "valueOf") {
		for _, m := range c.methods {
			if m.form == constantBody {
				r.call(m, nil, line)
			}
		}
		return value{class: c, name: c.name, dims: 1 - min(1, len(args))}, true
	}
	if property, ok := strings.CutPrefix(name, "get"); ok && property != "" && c.kind != recordClass {
		name = strings.ToLower(property[:1]) + property[1:]
	}
	if len(args) > 0 {
		return value{}, false
	}
	return r.field(receiver, name, line)
}

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// What is known of the methods of the JDK and of test libraries, by name alone.
var (
	givesElement = wordSet(`get getFirst getLast getOrDefault getValue next peek poll pop remove take first last
		orElse orElseGet orElseThrow join computeIfAbsent call apply newInstance cast`)
	keepsElements = wordSet(`stream parallelStream iterator listIterator filter sorted distinct limit skip findFirst findAny
		min max values toList subList reversed getDeclaredConstructor getConstructor`)
	wrapsArgument = wordSet(`of ofNullable asList singleton singletonList`)
	givesArgument = wordSet(`requireNonNull checkNotNull spy unmodifiableList unmodifiableSet unmodifiableMap copyOf stream`)
	givesInstance = wordSet(`assertThrows assertThrowsExactly assertInstanceOf assertDoesNotThrow`)
	givesString   = wordSet(`toString substring trim strip format toUpperCase toLowerCase getMessage getName`)
	givesInt      = wordSet(`size length indexOf lastIndexOf hashCode intValue ordinal compareTo parseInt`)
	comparesEqual = wordSet(`assertEquals assertNotEquals isEqualTo isNotEqualTo equals`)
)

// library guesses the type of a call that leaves the project, so that a chain such as
// items.get(0).price() comes back into it.
func (r *reader) library(receiver value, name string, args []value, line int) value {
	first := value{}
	if len(args) > 0 {
		first = args[0]
	}
	if comparesEqual[name] && receiver.class == nil {
		r.invoke(first, "equals", []value{{name: "Object"}}, line)
	}
	switch {
	case givesString[name]:
		return value{name: "String"}
	case givesInt[name]:
		return value{name: "int"}
	case receiver.isType && wrapsArgument[name]:
		first.dims = 0
		return value{args: []value{first}}
	case receiver.isType && givesArgument[name]:
		return first
	case givesInstance[name]:
		return first.element()
	case name == "map":
		return value{args: []value{first.element()}}
	case name == "entrySet":
		return value{args: []value{{name: "Entry", args: receiver.args}}}
	case name == "keySet" && len(receiver.args) > 0:
		return value{args: receiver.args[:1]}
	case name == "getKey" && len(receiver.args) > 0:
		return receiver.args[0]
	case keepsElements[name]:
		return value{args: []value{receiver.element()}}
	case givesElement[name] && len(receiver.args) > 0:
		return receiver.element()
	case !receiver.known() && !receiver.isType && receiver.path == "" && len(receiver.args) == 0:
		return r.guess(name, args, line)
	}
	return value{}
}

// guess resolves a call on an object of unknown type, if just one of the classes at hand has such a
// method: those that the file imports by name, and those of the variables in scope.
func (r *reader) guess(name string, args []value, line int) value {
	if givesElement[name] || comparesEqual[name] {
		return value{}
	}
	var found *class
	var candidates []*class
	u := r.at.class.unit
	for _, i := range u.imports {
		if !i.static && i.name != "*" {
			candidates = append(candidates, r.findQualified(u, qualify(i.from, i.name)))
		}
	}
	for _, l := range r.locals {
		candidates = append(candidates, l.typ.class, l.typ.element().class)
	}
	for _, c := range candidates {
		if c == nil || c == found || len(r.choose(r.overloads(c, name), args)) == 0 {
			continue
		}
		if found != nil {
			return value{}
		}
		found = c
	}
	result, _ := r.invoke(value{class: found}, name, args, line)
	return result
}
