package jvm

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Reader notes what bodies call, while a language walks them and tells it the types of their variables.
type Reader struct {
	*Hierarchy
	At     Scope
	Locals []Local
	bodies map[*Method]*body
}

func (x *Index) newReader() *Reader {
	return &Reader{Hierarchy: x.hierarchy(), bodies: map[*Method]*body{}}
}

// Within has read walk the body of a method, with its parameters in scope.
func (r *Reader) Within(m *Method, read func()) {
	outer, mark := r.At, len(r.Locals)
	r.At, r.bodies[m] = Scope{m.Owner, m}, &body{}
	for _, p := range m.Params {
		r.Declare(p.Name, r.TypeAt(r.At, p.Type, nil))
	}
	read()
	r.At, r.Locals = outer, r.Locals[:mark]
}

// Local is a variable in scope.
type Local struct {
	Name string
	Type Value
}

// Declare brings a variable into scope.
func (r *Reader) Declare(name string, typ Value) { r.Locals = append(r.Locals, Local{name, typ}) }

// Call notes a call. receiver is the declared class of the object, or nil if no override can run.
func (r *Reader) Call(m *Method, receiver *Class, line int) {
	if m.Static || m.Private {
		receiver = nil
	}
	b := r.bodies[r.At.Method]
	// Only the first of equal calls can count. Looking a little way back keeps this linear.
	recent := b.calls[max(0, len(b.calls)-32):]
	if !slices.ContainsFunc(recent, func(c call) bool { return c.method == m && c.receiver == receiver }) {
		b.calls = append(b.calls, call{m, receiver, line})
	}
}

// Create notes that the body makes an instance of a class.
func (r *Reader) Create(c *Class) {
	if b := r.bodies[r.At.Method]; !slices.Contains(b.creates, c) {
		b.creates = append(b.creates, c)
	}
}

// Construct calls a constructor. An implicit one runs the initializers and the superclass's.
func (r *Reader) Construct(c *Class, args []Value, line int) {
	if c == nil {
		return
	}
	for _, ancestor := range r.Lineage(c) {
		if ancestor.Kind == InterfaceClass {
			return
		}
		constructors := r.Choose(ConstructorsOf(ancestor), args)
		for _, m := range constructors {
			r.Call(m, nil, line)
		}
		if len(constructors) > 0 {
			return
		}
		r.Initialize(ancestor, line)
		if ancestor.Declared != "" { // An anonymous class hands its arguments on.
			args = nil
		}
	}
}

// ConstructorsOf returns those that a class declares.
func ConstructorsOf(c *Class) []*Method {
	return slices.DeleteFunc(slices.Clone(c.Methods), func(m *Method) bool { return m.Kind != code.KindConstructor })
}

// Initialize calls the initializers of a class's instances.
func (r *Reader) Initialize(c *Class, line int) {
	for _, m := range c.Methods {
		if m.Kind == code.KindInitializer {
			r.Call(m, nil, line)
		}
	}
}

// Overloads returns the methods of that name that a class declares or inherits.
func (h *Hierarchy) Overloads(c *Class, name string) []*Method {
	var methods []*Method
	for _, ancestor := range h.Lineage(c) {
		nearer := methods
		for _, m := range ancestor.Methods {
			if m.Kind == code.KindMethod && (m.Name == name || m.CompiledName() == name) && !slices.ContainsFunc(nearer, func(sub *Method) bool { return overrides(sub, m) }) {
				methods = append(methods, m)
			}
		}
	}
	return methods
}

// Invoke calls a method of the project, and tells whether the receiver has one.
func (r *Reader) Invoke(receiver Value, name string, args []Value, line int) (Value, bool) {
	if receiver.Class == nil || receiver.Dims > 0 {
		return Value{}, false
	}
	chosen := r.Choose(r.Overloads(receiver.Class, name), args)
	if companion := receiver.Class.Companion; len(chosen) == 0 && companion != nil {
		if result, ok := r.Invoke(Value{Class: companion, IsType: true}, name, args, line); ok {
			return result, true
		}
	}
	if len(chosen) == 0 {
		return r.generated(receiver, name, args, line)
	}
	dynamic := receiver.Class
	if receiver.IsType {
		dynamic = nil
	}
	for _, m := range chosen {
		r.Call(m, dynamic, line)
	}
	return r.ResultOf(chosen[0], receiver, args), true
}

// generated knows the methods that have no source: those of enums, and accessors of records and Lombok.
func (r *Reader) generated(receiver Value, name string, args []Value, line int) (Value, bool) {
	c := receiver.Class
	if c.Kind == EnumClass && (name == "values" || name == "valueOf") {
		for _, m := range c.Methods {
			if m.Form == ConstantBody {
				r.Call(m, nil, line)
			}
		}
		return Value{Class: c, Name: c.Declared, Dims: 1 - min(1, len(args))}, true
	}
	if property, ok := strings.CutPrefix(name, "get"); ok && property != "" && c.Kind != RecordClass {
		name = strings.ToLower(property[:1]) + property[1:]
	}
	if len(args) > 0 {
		return Value{}, false
	}
	return r.Field(receiver, name, line)
}

// Field returns a field's type. Reading a static field counts as a call of what sets it.
func (r *Reader) Field(object Value, name string, line int) (Value, bool) {
	for _, c := range r.Lineage(object.Class) {
		for _, f := range c.Fields {
			if f.Name != name {
				continue
			}
			if f.Initializer != nil && f.Initializer.Static {
				r.Call(f.Initializer, nil, line)
			}
			for _, m := range c.Methods {
				if m.Name == "<clinit>" && f.Static {
					r.Call(m, nil, line)
				}
			}
			return r.TypeAt(Scope{Class: c}, f.Type, r.bind(object, c)), true
		}
	}
	if companion := object.Class.Companion; companion != nil {
		return r.Field(Value{Class: companion}, name, line)
	}
	return Value{}, false
}

// ForeignName goes by convention to tell a class outside the project from a constant or a package.
func ForeignName(qualifier, name string) Value {
	v := Value{Path: Qualify(qualifier, name)}
	if name != "" && unicode.IsUpper(rune(name[0])) && name != strings.ToUpper(name) {
		v.Name, v.IsType = name, true
	}
	return v
}

// WordSet takes words with blanks between.
func WordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
