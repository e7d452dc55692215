// Package java indexes a workspace's Java source. It maps JVM methods, stack frames and reported
// tests to declarations, and follows calls in source. It keeps declarations only: text and method
// bodies are read again when they are needed. It is the [code.Language] of Java.
package java

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// file is a source file with its declarations.
type file struct {
	code.File
	unit *unit
}

// span is a range of bytes in a file's decoded text.
type span struct{ start, end int32 }

func (s span) holds(t span) bool { return s.start <= t.start && t.end <= s.end }

// unit holds a file's declarations. Indexes share it, so it knows nothing of other files.
type unit struct {
	path    string
	hash    uint64
	pkg     string
	imports []imported
	classes []*class
	methods map[*code.Element]*method
	warning string
	// bodyWarning is set once the bodies that indexing skips have been parsed.
	bodyWarning atomic.Pointer[string]
	// omitted is set for build output and for a file that was refused.
	omitted bool
}

// imported is an import. The name of one on demand is "*".
type imported struct {
	from, name string
	static     bool
}

type classKind uint8

const (
	plainClass classKind = iota
	interfaceClass
	enumClass
	recordClass
)

type class struct {
	code.Class
	unit  *unit
	outer *class
	// holder is the method whose body declares a local or anonymous class.
	holder *method
	// name is empty for an anonymous class.
	name             string
	kind             classKind
	static, abstract bool
	// supers lists the superclass, if one is named, before the interfaces.
	supers      []typeRef
	typeParams  []variable
	fields      []field
	methods     []*method
	nested      []*class
	annotations []annotation
	body, doc   span
}

type method struct {
	code.Element
	owner                              *class
	params, typeParams                 []variable
	result                             typeRef
	static, private, abstract, varargs bool
	annotations                        []annotation
	form                               bodyForm
	whole, body, doc                   span
}

// bodyForm says what a method's body span holds.
type bodyForm uint8

const (
	blockBody bodyForm = iota
	valueBody
	constantBody
)

// variable is a parameter with its type, or a type parameter with its first bound.
type variable struct {
	name string
	typ  typeRef
}

type field struct {
	variable
	static      bool
	initializer *method
}

// typeRef is a type as written, such as Map.Entry<K, V>[].
type typeRef struct {
	name string
	args []typeRef
	dims int
}

// annotation has a simple name, and the strings and class literals among its arguments.
type annotation struct {
	name            string
	values, classes []string
}

func annotated(list []annotation, names ...string) (annotation, bool) {
	for _, a := range list {
		if slices.Contains(names, a.name) {
			return a, true
		}
	}
	return annotation{}, false
}

// lastName drops the qualifier of a dotted name.
func lastName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func qualify(qualifier, name string) string {
	if qualifier == "" {
		return name
	}
	return qualifier + "." + name
}
