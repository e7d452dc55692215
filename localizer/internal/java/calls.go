package java

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

func (r *reader) invocation(n *syntax.Node) jvm.Value {
	if n.Get("name") == nil {
		return jvm.Value{}
	}
	name, line := r.of(n.Get("name")), r.Line(n.Get("name").Start)
	if object := n.Get("object"); object != nil {
		receiver := r.receiver(object)
		args := r.arguments(n, receiver.Element())
		if result, ok := r.Invoke(receiver, name, args, line); ok {
			return result
		}
		return r.library(receiver, name, args, line)
	}
	args := r.arguments(n, jvm.Value{})
	for _, c := range r.visible(name) {
		if result, ok := r.Invoke(jvm.Value{Class: c}, name, args, line); ok {
			return result
		}
	}
	return r.library(jvm.Value{IsType: true}, name, args, line)
}

// What is known of the methods of the JDK and of test libraries, by name alone.
var (
	givesElement = jvm.WordSet(`get getFirst getLast getOrDefault getValue next peek poll pop remove take first last
		orElse orElseGet orElseThrow join computeIfAbsent call apply newInstance cast`)
	keepsElements = jvm.WordSet(`stream parallelStream iterator listIterator filter sorted distinct limit skip findFirst findAny
		min max values toList subList reversed getDeclaredConstructor getConstructor`)
	wrapsArgument = jvm.WordSet(`of ofNullable asList singleton singletonList`)
	givesArgument = jvm.WordSet(`requireNonNull checkNotNull spy unmodifiableList unmodifiableSet unmodifiableMap copyOf stream`)
	givesInstance = jvm.WordSet(`assertThrows assertThrowsExactly assertInstanceOf assertDoesNotThrow`)
	givesString   = jvm.WordSet(`toString substring trim strip format toUpperCase toLowerCase getMessage getName`)
	givesInt      = jvm.WordSet(`size length indexOf lastIndexOf hashCode intValue ordinal compareTo parseInt`)
	comparesEqual = jvm.WordSet(`assertEquals assertNotEquals isEqualTo isNotEqualTo equals`)
)

// library guesses the type of a call that leaves the project, so that a chain such as
// items.get(0).price() comes back into it.
func (r *reader) library(receiver jvm.Value, name string, args []jvm.Value, line int) jvm.Value {
	first := jvm.Value{}
	if len(args) > 0 {
		first = args[0]
	}
	if comparesEqual[name] && receiver.Class == nil {
		r.Invoke(first, "equals", []jvm.Value{{Name: "Object"}}, line)
	}
	switch {
	case givesString[name]:
		return jvm.Value{Name: "String"}
	case givesInt[name]:
		return jvm.Value{Name: "int"}
	case receiver.IsType && wrapsArgument[name]:
		first.Dims = 0
		return jvm.Value{Args: []jvm.Value{first}}
	case receiver.IsType && givesArgument[name]:
		return first
	case givesInstance[name]:
		return first.Element()
	case name == "map":
		return jvm.Value{Args: []jvm.Value{first.Element()}}
	case name == "entrySet":
		return jvm.Value{Args: []jvm.Value{{Name: "Entry", Args: receiver.Args}}}
	case name == "keySet" && len(receiver.Args) > 0:
		return jvm.Value{Args: receiver.Args[:1]}
	case name == "getKey" && len(receiver.Args) > 0:
		return receiver.Args[0]
	case keepsElements[name]:
		return jvm.Value{Args: []jvm.Value{receiver.Element()}}
	case givesElement[name] && len(receiver.Args) > 0:
		return receiver.Element()
	case !receiver.Known() && !receiver.IsType && receiver.Path == "" && len(receiver.Args) == 0:
		return r.guess(name, args, line)
	}
	return jvm.Value{}
}

// guess resolves a call on an object of unknown type, if just one of the classes at hand has such a
// method: those that the file imports by name, and those of the variables in scope.
func (r *reader) guess(name string, args []jvm.Value, line int) jvm.Value {
	if givesElement[name] || comparesEqual[name] {
		return jvm.Value{}
	}
	var found *jvm.Class
	var candidates []*jvm.Class
	u := r.At.Class.Unit
	for _, i := range u.Imports {
		if !i.Static && i.Name != "*" {
			candidates = append(candidates, r.FindQualified(u, jvm.Qualify(i.From, i.Name)))
		}
	}
	for _, l := range r.Locals {
		candidates = append(candidates, l.Type.Class, l.Type.Element().Class)
	}
	for _, c := range candidates {
		if c == nil || c == found || len(r.Choose(r.Overloads(c, name), args)) == 0 {
			continue
		}
		if found != nil {
			return jvm.Value{}
		}
		found = c
	}
	result, _ := r.Invoke(jvm.Value{Class: found}, name, args, line)
	return result
}
