// Package code describes classes and methods apart from any language's syntax.
// Values are immutable, and one source index gives one pointer for each declaration.
package code

import "strings"

// Class is a type declared in the project.
type Class struct {
	// Name is the name that stack traces use, such as "shop.Cart$Line".
	Name string
	// Simple is the name in source. An anonymous class has that of the nearest named class around it.
	Simple string
	// Path is relative to the workspace, with forward slashes.
	Path          string
	Line, EndLine int
	// Test tells test code from production code.
	Test bool
}

// Kind tells methods from the other things that can be suspects.
type Kind uint8

// The kinds of method. Field initializers and initializer blocks are initializers.
const (
	KindMethod Kind = iota
	KindConstructor
	KindInitializer
	KindStaticInitializer
)

// Method is a unit of code that can be a suspect. Lines count from 1.
type Element struct {
	Class *Class
	// Name is the name in source. A constructor has its class's name, a field's initializer the
	// field's, and an initializer block "<clinit>" or "<init>".
	Name string
	// Parameters are the parameter types, without packages or type arguments.
	Parameters []string
	Kind       Kind
	// StartLine includes annotations, but no doc comment. Line holds the name.
	StartLine, Line, EndLine int
	// Column and EndColumn bound the name on Line, in bytes of UTF-8 from 0.
	Column, EndColumn int
	// Ordinal tells apart the methods of one file that share a class, name and parameters.
	Ordinal int
	// Hash changes with the text from StartLine to EndLine, whatever its encoding and line endings.
	Hash uint64
}

// Signature returns the name and parameters, such as "discounted(int, Coupon)".
func (m *Element) Signature() string {
	if m.Kind == KindInitializer || m.Kind == KindStaticInitializer {
		return m.Name
	}
	return m.Name + "(" + strings.Join(m.Parameters, ", ") + ")"
}

// String returns a name for readers, such as "Pricing.discounted(int, Coupon)".
func (m *Element) String() string {
	return m.Class.Simple + "." + m.Signature()
}

// Key names a method across edits and processes.
type Key struct {
	Path, Class, Signature string
	Ordinal                int
}

// Key returns the method's lasting name.
func (m *Element) Key() Key {
	return Key{m.Class.Path, m.Class.Name, m.Signature(), m.Ordinal}
}

// Body is what a method holds, its lambdas included.
type Body struct {
	Text string
	// Branches counts conditional jumps and switches, and Statements those that hold no other.
	Branches, Calls, Statements int
}

// Source gives the text behind classes and methods. It is safe for concurrent use, and gives
// empty text for a file that can no longer be read.
type Source interface {
	// Code returns the whole lines from StartLine to EndLine, joined by "\n".
	Code(m *Element) string
	// Doc returns the doc comment without its comment markers.
	Doc(m *Element) string
	ClassDoc(c *Class) string
	// Methods returns the methods that a class declares itself, in source order.
	Methods(c *Class) []*Element
}
