package kotlin

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/syntax"
)

// maxGuesses bounds the methods that a call on an object of unknown type leads to.
const maxGuesses = 3

// What is known of the standard library, by name alone.
var (
	passesReceiver = jvm.WordSet(`let also takeIf takeUnless use`)
	becomesThis    = jvm.WordSet(`apply run with`)
	givesReceiver  = jvm.WordSet(`also apply takeIf takeUnless copy filter filterNot filterNotNull sorted sortedBy sortedWith sortedByDescending
		distinct reversed take drop toList toSet toMutableList asSequence asFlow values orEmpty`)
	givesElement  = jvm.WordSet(`first last single firstOrNull lastOrNull singleOrNull find get getValue getOrNull minBy maxBy random`)
	givesLambda   = jvm.WordSet(`let run with use runBlocking withContext coroutineScope`)
	wrapsArgument = jvm.WordSet(`listOf setOf mutableListOf mutableSetOf arrayOf sequenceOf flowOf`)
	givesArgument = jvm.WordSet(`requireNotNull checkNotNull assertNotNull spyk`)
)

// isTemplate reports whether a call stands for a string.
func isTemplate(src *jvm.Source, call *syntax.Node) bool {
	return call.Kids[0].Is("simple_identifier") && call.Start >= 0 && int(call.Start) < len(src.Text) && isString(src.Text[call.Start:])
}

// implicit returns the objects whose members need no qualifier here, innermost first.
func (r *reader) implicit() []jvm.Value {
	objects := slices.Clone(r.receivers)
	slices.Reverse(objects)
	for c := r.At.Class; c != nil; c = c.Outer {
		objects = append(objects, jvm.Value{Class: c, Name: c.Declared})
	}
	return objects
}

func (r *reader) call(n *syntax.Node) jvm.Value {
	if isTemplate(r.src, n) {
		r.visit(n.Last())
		return jvm.Value{Name: "String"}
	}
	callee, suffixes := n.Kids[0], n.Kids[1:]
	if callee.Is("call_expression") && len(callee.Kids) > 1 && n.Last().First("value_arguments") == nil && !isTemplate(r.src, callee) {
		callee, suffixes = callee.Kids[0], slices.Concat(callee.Kids[1:], suffixes)
	}
	var receiver jvm.Value
	name := callee
	if callee.Is("navigation_expression") && len(callee.Kids) > 1 {
		receiver, name = r.suffixes(callee.Kids[:len(callee.Kids)-1]), callee.Last().First("simple_identifier")
	} else if !callee.Is("simple_identifier", "this_expression", "super_expression") {
		receiver, name = r.visit(callee), nil
	}
	args := r.arguments(suffixes, receiver, r.text(name))
	switch {
	case name == nil:
		result, _ := r.operate(receiver, "invoke", args, r.line(n))
		return result
	case name.Is("this_expression"):
		r.Construct(r.At.Class, args, r.line(n))
	case name.Is("super_expression"):
		r.Construct(r.Superclass(r.At.Class), args, r.line(n))
	case name == callee:
		return r.unqualified(r.text(name), args, r.line(name))
	default:
		return r.member(receiver, r.text(name), args, r.line(name))
	}
	return jvm.Value{}
}

// arguments reads those of a call. A lambda gets the receiver or its elements, by the function's name.
func (r *reader) arguments(suffixes []*syntax.Node, receiver jvm.Value, name string) (args []jvm.Value) {
	for _, suffix := range suffixes {
		args = append(args, r.values(suffix.First("value_arguments").Children())...)
		lambda := suffix.First("annotated_lambda").First("lambda_literal")
		if lambda == nil {
			continue
		}
		if name == "with" && len(args) > 0 {
			receiver = args[0]
		}
		argument, receivers := receiver.Element(), r.receivers
		if passesReceiver[name] {
			argument = receiver
		} else if becomesThis[name] {
			r.receivers = append(slices.Clip(receivers), receiver)
		}
		args = append(args, jvm.Value{Name: jvm.Functional, Args: []jvm.Value{r.lambda(lambda, argument)}})
		r.receivers = receivers
	}
	return args
}

func (r *reader) unqualified(name string, args []jvm.Value, line int) jvm.Value {
	if local, ok := r.local(name); ok && local.Class != nil {
		if result, called := r.operate(local, "invoke", args, line); called {
			return result
		}
	}
	for _, object := range r.implicit() {
		if result, called := r.operate(object, name, args, line); called {
			return result
		}
	}
	if result, called := r.free(name, false, args, line); called {
		return result
	}
	if c := r.Find(r.At.Class.Unit, r.At, name); c != nil {
		return r.instantiate(c, args, line)
	}
	if capital(name) == name {
		return jvm.Value{Name: name}
	}
	// The receiver of a lambda around the call may be a class of the project.
	return r.library(jvm.Value{}, name, args, line)
}

func (r *reader) instantiate(c *jvm.Class, args []jvm.Value, line int) jvm.Value {
	if c.Kind != jvm.InterfaceClass {
		r.Create(c)
		r.Construct(c, args, line)
	}
	return jvm.Value{Class: c, Name: c.Declared}
}

// member reads a call that has a receiver.
func (r *reader) member(receiver jvm.Value, name string, args []jvm.Value, line int) jvm.Value {
	if result, called := r.operate(receiver, name, args, line); called {
		return result
	}
	if c := r.nestedIn(receiver, name); c != nil {
		return r.instantiate(c, args, line)
	}
	return r.library(receiver, name, args, line)
}

// nestedIn returns the class that a name means after a class, an object or a package, or nil.
func (r *reader) nestedIn(outer jvm.Value, name string) *jvm.Class {
	if outer.Class != nil {
		return r.Member(outer.Class, name)
	}
	if outer.Path != "" {
		return r.FindQualified(r.At.Class.Unit, jvm.Qualify(outer.Path, name))
	}
	return nil
}

// operate calls a member or an extension of the project, and tells whether there is one.
func (r *reader) operate(receiver jvm.Value, name string, args []jvm.Value, line int) (jvm.Value, bool) {
	if name == "" {
		return jvm.Value{}, false
	}
	// Invoke would take the name for that of a field, which is no call here.
	if receiver.Class != nil && (len(args) > 0 || r.hasMethod(receiver.Class, name)) {
		if result, called := r.Invoke(receiver, name, args, line); called {
			return result, true
		}
	}
	return r.free(name, true, append([]jvm.Value{receiver}, args...), line)
}

func (r *reader) hasMethod(c *jvm.Class, name string) bool {
	return len(r.Overloads(c, name)) > 0 || c.Companion != nil && len(r.Overloads(c.Companion, name)) > 0
}

// free calls a function that is in scope by an import or by its package, or an extension of a class around.
func (r *reader) free(name string, isExtension bool, args []jvm.Value, line int) (jvm.Value, bool) {
	candidates := slices.DeleteFunc(slices.Clone(r.Named(name)), func(m *jvm.Method) bool {
		return m.Kind != code.KindMethod || m.Extension != isExtension || !r.inScope(m) || isExtension && !r.accepts(m, args[0])
	})
	chosen := r.Choose(candidates, args)
	for _, m := range chosen {
		r.Call(m, nil, line)
	}
	if len(chosen) == 0 {
		return jvm.Value{}, false
	}
	return r.ResultOf(chosen[0], jvm.Value{}, args), true
}

// accepts refuses an extension only where the receiver's type is known to be another.
func (r *reader) accepts(m *jvm.Method, receiver jvm.Value) bool {
	wanted := r.TypeAt(jvm.Scope{Class: m.Owner, Method: m}, m.Params[0].Type, nil)
	switch {
	case wanted.Class != nil && receiver.Class != nil:
		return slices.Contains(r.Lineage(receiver.Class), wanted.Class) || receiver.Class.Companion == wanted.Class
	case wanted.Class != nil:
		return !receiver.Known()
	case wanted.Primitive() || wanted.Name == "String":
		return !receiver.Known() || receiver.Name == wanted.Name
	}
	return true
}

func (r *reader) inScope(m *jvm.Method) bool {
	u, from := r.At.Class.Unit, m.Owner.Unit.Package
	switch {
	case m.Private && m.Owner.Unit != u:
		return false
	case m.Owner.IsFile && from == u.Package:
		return true
	case !m.Owner.IsFile && m.Extension && slices.ContainsFunc(r.implicit(), func(v jvm.Value) bool { return v.Class != nil && slices.Contains(r.Lineage(v.Class), m.Owner) }):
		return true
	}
	return slices.ContainsFunc(u.Imports, func(i jvm.Import) bool {
		if i.Name != "*" && i.Name != m.Name && accessorName("get", i.Name) != m.Name && accessorName("set", i.Name) != m.Name {
			return false
		}
		return m.Owner.IsFile && i.From == from || !m.Owner.IsFile && r.FindQualified(u, i.From) == m.Owner
	})
}

// library guesses the type of a call that leaves the project, so that a chain such as
// items.first().price() comes back into it.
func (r *reader) library(receiver jvm.Value, name string, args []jvm.Value, line int) jvm.Value {
	var first, result jvm.Value
	if len(args) > 0 {
		first, result = args[0], args[len(args)-1].Element()
	}
	switch {
	case givesReceiver[name] && receiver.Class != nil && receiver.IsType:
		return jvm.Value{Name: "List", Args: []jvm.Value{{Class: receiver.Class, Name: receiver.Name}}} // As in Size.values().
	case givesReceiver[name]:
		return receiver
	case givesElement[name] && receiver.Element().Known():
		return receiver.Element()
	case givesLambda[name]:
		return result
	case givesArgument[name]:
		return first
	case wrapsArgument[name]:
		return jvm.Value{Name: "List", Args: []jvm.Value{first}}
	case name == "map" || name == "mapNotNull":
		return jvm.Value{Name: "List", Args: []jvm.Value{result}}
	case !receiver.Known() && !receiver.IsType:
		return r.guess(name, args, line)
	}
	return jvm.Value{}
}

// guess resolves a call on an object whose type the compiler infers, if few classes have such a method.
func (r *reader) guess(name string, args []jvm.Value, line int) jvm.Value {
	candidates := r.Choose(slices.DeleteFunc(slices.Clone(r.Named(name)), func(m *jvm.Method) bool {
		return m.Kind != code.KindMethod || m.Static || m.Private || m.Extension || m.Owner.Test && !r.At.Class.Test
	}), args)
	if len(candidates) == 0 || len(candidates) > maxGuesses {
		return jvm.Value{}
	}
	for _, m := range candidates {
		r.Call(m, m.Owner, line)
	}
	return r.ResultOf(candidates[0], jvm.Value{}, args)
}

// reference reads one such as Item::price, which may mean any overload. qualifier may name a variable.
func (r *reader) reference(target jvm.Value, qualifier string, member *syntax.Node) {
	if member == nil {
		return
	}
	name, line := r.text(member), r.line(member)
	if qualifier != "" && target.Class == nil {
		target = r.name(qualifier, line)
	}
	for _, m := range r.Named(name) {
		isMember := func(v jvm.Value) bool { return v.Class != nil && slices.Contains(r.Lineage(v.Class), m.Owner) }
		if m.Kind == code.KindMethod && (isMember(target) || r.inScope(m) || !target.Known() && slices.ContainsFunc(r.implicit(), isMember)) {
			r.Call(m, target.Class, line)
		}
	}
	if c := r.Find(r.At.Class.Unit, r.At, name); c != nil {
		r.instantiate(c, nil, line)
	}
	r.property(target, name, line)
}

func (r *reader) local(name string) (jvm.Value, bool) {
	for _, l := range slices.Backward(r.Locals) {
		if l.Name == name {
			return l.Type, true
		}
	}
	return jvm.Value{}, false
}

// name resolves a simple name: a variable, else a property, else a class, else a package.
func (r *reader) name(name string, line int) jvm.Value {
	if value, ok := r.local(name); ok {
		return value
	}
	for _, object := range r.implicit() {
		if value, ok := r.property(object, name, line); ok {
			return value
		}
	}
	if value, called := r.free(accessorName("get", name), false, nil, line); called {
		return value
	}
	for _, m := range r.Named(name) {
		if m.Kind == code.KindStaticInitializer && r.inScope(m) {
			value, _ := r.Field(jvm.Value{Class: m.Owner}, name, line)
			return value
		}
	}
	if c := r.Find(r.At.Class.Unit, r.At, name); c != nil {
		return r.named(c)
	}
	return jvm.ForeignName("", name)
}

// named returns what a class's name means as a value. Naming an object makes it.
func (r *reader) named(c *jvm.Class) jvm.Value {
	if c.Singleton {
		r.Create(c)
	}
	return jvm.Value{Class: c, Name: c.Declared, IsType: true}
}

// property reads one through its getter, which may be Java's, or else as a field.
func (r *reader) property(object jvm.Value, name string, line int) (jvm.Value, bool) {
	value, called := r.operate(object, accessorName("get", name), nil, line)
	if called || object.Class == nil {
		return value, called
	}
	for _, m := range r.Named(name) {
		// A delegate's lambda runs when the property is read.
		if m.Kind == code.KindInitializer && m.Owner == object.Class {
			r.Call(m, nil, line)
		}
	}
	return r.Field(object, name, line)
}

func (r *reader) access(object jvm.Value, name string, line int) jvm.Value {
	if value, ok := r.property(object, name, line); ok {
		return value
	}
	switch c := r.nestedIn(object, name); {
	case c != nil:
		return r.named(c)
	case object.Path != "":
		return jvm.ForeignName(object.Path, name)
	}
	return r.library(object, accessorName("get", name), nil, line)
}
