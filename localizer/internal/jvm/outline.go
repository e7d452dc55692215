package jvm

import (
	"strconv"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Outline collects the declarations of one file, as a language reads them.
type Outline struct {
	Words *Tokens
	// Methods are those with a body.
	Methods []*Method
	// Declarations are the classes' headers, and the fields and methods with no code.
	Declarations []*Method
	// FirstError is the offset of the first syntax error, or -1.
	FirstError int32

	unit  *Unit
	src   *Source
	names map[string]string
	// locals counts the local classes of each name in each class.
	locals map[string]int
}

// NewOutline starts the outline of a file.
func NewOutline(u *Unit, src *Source, words *Tokens) *Outline {
	return &Outline{Words: words, FirstError: -1, unit: u, src: src, names: map[string]string{}, locals: map[string]int{}}
}

// Keep copies a name, so that it does not hold the file's text in memory.
func (o *Outline) Keep(name string) string {
	kept, ok := o.names[name]
	if !ok {
		kept = strings.Clone(name)
		o.names[kept] = kept
	}
	return kept
}

// NewClass adds a class. It numbers one that has a holder as javac does.
func (o *Outline) NewClass(whole, body Span, name string, outer *Class, holder *Method) *Class {
	c := &Class{Unit: o.unit, Outer: outer, Holder: holder, Declared: name, Body: body}
	c.Class = code.Class{Simple: name, Path: o.unit.Path, Line: o.src.Line(whole.Start), EndLine: o.src.Line(max(whole.Start, whole.End-1))}
	switch {
	case outer == nil:
		c.Name = Qualify(o.unit.Package, name)
	case holder == nil:
		c.Name = outer.Name + "$" + name
	default:
		o.locals[outer.Name+" "+name]++
		c.Name = outer.Name + "$" + strconv.Itoa(o.locals[outer.Name+" "+name]) + name
	}
	if name == "" {
		c.Simple = outer.Simple
	}
	if outer != nil {
		outer.Nested = append(outer.Nested, c)
	}
	o.unit.Classes = append(o.unit.Classes, c)
	return c
}

// NewMethod adds a member with no body yet to a class.
func (o *Outline) NewMethod(c *Class, name string, kind code.Kind, whole, nameAt Span) *Method {
	m := o.NewElement(c, name, kind, whole, nameAt)
	c.Methods = append(c.Methods, m)
	return m
}

// NewElement makes something with no body yet, that is no member of its class.
func (o *Outline) NewElement(c *Class, name string, kind code.Kind, whole, nameAt Span) *Method {
	m := &Method{Owner: c, Whole: whole, Doc: o.Words.Docs[whole.Start], Abstract: true, Static: kind == code.KindStaticInitializer}
	m.Element = code.Element{Path: c.Path, Class: &c.Class, Name: name, Kind: kind, StartLine: o.src.Line(whole.Start), Line: o.src.Line(nameAt.Start)}
	m.EndLine = max(m.Line, o.src.Line(whole.End-1))
	m.Column = int(nameAt.Start - o.src.Starts[m.Line-1])
	m.EndColumn = m.Column + int(nameAt.End-nameAt.Start)
	return m
}
