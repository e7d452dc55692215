// Package code describes a project's source apart from any language's syntax.
// Its values are immutable, and one index gives one pointer for each declaration.
package code

import (
	"cmp"
	"strings"
	"time"
)

// File is one source file.
type File struct {
	// Path is relative to the workspace, with forward slashes.
	Path     string
	Modified time.Time
	// Hash changes with the text, whatever its encoding and line endings.
	Hash uint64
	// ShellHash changes with the code outside the bodies of methods, constructors and initializer
	// blocks. Comments and blank space do not count.
	ShellHash uint64
	Test      bool
	// Classes and Elements are in source order. Elements have code that runs, and Declarations have none.
	Classes                []*Class
	Elements, Declarations []*Element
}

// Class is a type declared in the project.
type Class struct {
	// Name is the name that stack traces use, such as "shop.Cart$Line".
	Name string
	// Simple is the name in source. An anonymous class has that of the nearest named class around it.
	Simple string
	// Anonymous says what a class with no name is, such as "Cart.<anonymous Comparator>", or
	// "Op.PLUS" for the body of an enum constant. It is empty for any other.
	Anonymous string
	// Path is relative to the workspace, with forward slashes.
	Path          string
	Line, EndLine int
	// Test tells test code from production code.
	Test bool
	// IsFile is set for the class that holds a file's own functions, which source does not name.
	IsFile bool
}

// Label returns a name for readers.
func (c *Class) Label() string { return cmp.Or(c.Anonymous, c.Simple) }

// Kind says what an element is.
type Kind uint8

// The kinds of element. Field initializers and initializer blocks are initializers.
const (
	KindMethod Kind = iota
	KindConstructor
	KindInitializer
	KindStaticInitializer
	// The kinds from here on have no code that runs. A field has no initializer, and a class is its
	// header: from its annotations to its opening brace.
	KindField
	KindBodiless
	KindClass
	// These are places in files that are not source.
	KindResource
	KindBuild
)

// Element is a named range of a file, and so something that can be a suspect. Lines count from 1.
type Element struct {
	Kind Kind
	// Test tells test code from production code.
	Test bool
	// Renamed is set if compiled code has no method of its name, so that no runner can be asked for it.
	Renamed bool
	// Path is relative to the workspace, with forward slashes.
	Path string
	// Class stands for the file if the element is a place in a resource or a build file.
	Class *Class
	// Name is the name in source. A constructor has its class's name, a field's initializer the
	// field's, and an initializer block "<clinit>" or "<init>".
	Name string
	// Parameters are the parameter types, without packages or type arguments.
	Parameters []string
	// StartLine includes annotations, but no doc comment. Line holds the name.
	StartLine, Line, EndLine int
	// Column and EndColumn bound the name on Line, in bytes of UTF-8 from 0.
	Column, EndColumn int
	// Ordinal tells apart the elements of one file that share a class, name and parameters.
	Ordinal int
	// Hash changes with the text from StartLine to EndLine, whatever its encoding and line endings.
	// Digest changes only with its tokens, so not with comments or layout.
	Hash, Digest uint64
}

// Signature returns the name and parameters, such as "discounted(int, Coupon)".
func (e *Element) Signature() string {
	if e.Kind != KindMethod && e.Kind != KindConstructor && e.Kind != KindBodiless {
		return e.Name
	}
	return e.Name + "(" + strings.Join(e.Parameters, ", ") + ")"
}

// String returns a name for readers, such as "Pricing.discounted(int, Coupon)".
func (e *Element) String() string {
	switch {
	case e.Kind == KindClass || e.InFile() && e.Name == "":
		return e.Class.Label()
	case e.InFile():
		return e.Class.Simple + ": " + e.Name
	}
	return e.Class.Label() + "." + e.Signature()
}

// HasBody reports whether the element has code that runs.
func (e *Element) HasBody() bool { return e.Kind < KindField }

// IsField reports whether the element is a field or a constant, with or without an initializer.
func (e *Element) IsField() bool {
	return e.Kind == KindField || (e.Kind == KindInitializer || e.Kind == KindStaticInitializer) && !strings.HasPrefix(e.Name, "<")
}

// InFile reports whether the element is a place in a resource or a build file.
func (e *Element) InFile() bool { return e.Kind >= KindResource }

// CompareElements orders elements by their places.
func CompareElements(a, b *Element) int {
	if a.Path != b.Path {
		return strings.Compare(a.Path, b.Path)
	}
	return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name))
}

// Holds reports whether a line lies in the element.
func (e *Element) Holds(line int) bool { return e.StartLine <= line && line <= e.EndLine }

// Key names an element across edits and processes.
type Key struct {
	Path, Class, Signature string
	Ordinal                int
}

// Key returns the element's lasting name.
func (e *Element) Key() Key {
	return Key{e.Path, e.Class.Name, e.Signature(), e.Ordinal}
}
