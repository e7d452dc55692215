// Package kotlin reads Kotlin for the index of package jvm: its declarations, the names and lines
// that the compiler gives them, and the calls in their bodies.
//
// The grammar rejects some valid Kotlin, and one error can cost it the rest of a file. So the tokens
// say where each declaration lies, and the grammar reads one signature or one body at a time.
package kotlin

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

// Language is Kotlin.
var Language jvm.Language = kotlin{}

type kotlin struct{}

func (kotlin) Named() code.Language { return code.Language{Name: "Kotlin", Extension: ".kt"} }

func (kotlin) Scan(text string) *jvm.Tokens { return &scan(text).Tokens }

func (kotlin) Declare(u *jvm.Unit, src *jvm.Source) (*jvm.Outline, error) {
	words := scan(src.Text)
	if words.tooDeep {
		return nil, jvm.ErrTooDeep
	}
	u.Own = &compiledFile{lines: len(src.Starts)}
	d := declarer{Outline: jvm.NewOutline(u, src, &words.Tokens), tokens: words, unit: u, src: src}
	d.FirstError = words.firstError
	d.file()
	return d.Outline, nil
}

// FirstError finds no more than Declare does, since the grammar's word is no proof of an error.
func (kotlin) FirstError(*jvm.Source) int32 { return -1 }

// parts is what this package keeps of an element that has code.
type parts struct {
	// code holds its expressions and blocks: default values, calls of constructors, and its body.
	code []jvm.Span
	// inner are the elements declared right in it, and holes the text that they and their classes take.
	inner []*jvm.Method
	holes []jvm.Span
	// isBlock is set for a test or a group of tests in a Kotest spec.
	isBlock bool
}

func partsOf(m *jvm.Method) *parts {
	if p, ok := m.Own.(*parts); ok {
		return p
	}
	return &parts{}
}
