package jvm

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// file is a source file with its declarations.
type file struct {
	code.File
	unit *Unit
}

// Span is a range of bytes in a file's decoded text.
type Span struct{ Start, End int32 }

// Holds reports whether t lies in s.
func (s Span) Holds(t Span) bool { return s.Start <= t.Start && t.End <= s.End }

// Unit holds a file's declarations. Indexes share it, so it knows nothing of other files.
type Unit struct {
	Language Language
	Path     string
	hash     uint64
	Package  string
	Imports  []Import
	Classes  []*Class
	// Own is the language's to use.
	Own     any
	methods map[*code.Element]*Method
	warning string
	// bodyWarning is set once the bodies that indexing skips have been parsed.
	bodyWarning atomic.Pointer[string]
	// omitted is set for build output and for a file that was refused.
	omitted bool
}

// Import is an import. The name of one on demand is "*".
type Import struct {
	From, Name string
	Static     bool
}

// ClassKind tells classes apart as the JVM does.
type ClassKind uint8

// The kinds of class.
const (
	PlainClass ClassKind = iota
	InterfaceClass
	EnumClass
	RecordClass
)

// Class is a class with its members, and its types as they are written.
type Class struct {
	code.Class
	Unit  *Unit
	Outer *Class
	// Holder is the method whose body declares a local or anonymous class.
	Holder *Method
	// Declared is empty for an anonymous class.
	Declared         string
	Kind             ClassKind
	Static, Abstract bool
	// Singleton is set for an object, and for the class of a file.
	Singleton bool
	// Companion has the members that are called on the class itself, or is nil.
	Companion *Class
	// Supers lists the superclass, if one is named, before the interfaces.
	Supers      []TypeRef
	TypeParams  []Variable
	Fields      []Field
	Methods     []*Method
	Nested      []*Class
	Annotations []Annotation
	Body, Doc   Span
}

// Method is any element of a class. One with no code is Abstract.
type Method struct {
	code.Element
	Owner                              *Class
	Params, TypeParams                 []Variable
	Result                             TypeRef
	Static, Private, Abstract, Varargs bool
	// Extension is set if the first parameter is the receiver. Optional counts those with a default.
	Extension        bool
	Optional         uint8
	Form             BodyForm
	Annotations      []Annotation
	Whole, Body, Doc Span
	// Holder is the method whose body declares a local one.
	Holder *Method
	// Own is the language's to use.
	Own any
}

// CompiledName returns the name that the method has on the JVM, before any mangling.
func (m *Method) CompiledName() string {
	if a, _ := Annotated(m.Annotations, "JvmName"); len(a.Values) > 0 {
		return a.Values[0]
	}
	return m.Name
}

// BodyForm says what a method's body span holds.
type BodyForm uint8

// A body is a block, the value of a field, or a whole enum constant.
const (
	BlockBody BodyForm = iota
	ValueBody
	ConstantBody
)

// Variable is a parameter with its type, or a type parameter with its first bound.
type Variable struct {
	Name string
	Type TypeRef
}

// Field is a field. Its Initializer may be nil.
type Field struct {
	Variable
	Static      bool
	Initializer *Method
}

// TypeRef is a type as written, such as Map.Entry<K, V>[].
type TypeRef struct {
	Name string
	Args []TypeRef
	Dims int
}

// Annotation has a simple name, and the strings and class literals among its arguments.
type Annotation struct {
	Name            string
	Values, Classes []string
}

// Annotated returns the first annotation that has one of the names.
func Annotated(list []Annotation, names ...string) (Annotation, bool) {
	for _, a := range list {
		if slices.Contains(names, a.Name) {
			return a, true
		}
	}
	return Annotation{}, false
}

// LastName drops the qualifier of a dotted name.
func LastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

// Qualify joins two names with a dot, if there are two.
func Qualify(qualifier, name string) string {
	if qualifier == "" {
		return name
	}
	return qualifier + "." + name
}
