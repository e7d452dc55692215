// Package jvm is the index that the languages of the JVM share. It finds and reads their files, ties
// their classes together, finds reported tests, and follows calls in source. It keeps declarations
// only: text and method bodies are read again when they are needed. A [Language] supplies the syntax.
package jvm

import (
	"context"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Language reads the files of one language.
type Language interface {
	Named() code.Language
	// Scan splits text into tokens.
	Scan(text string) *Tokens
	// Declare fills in a file's package, imports and classes. An error leaves the file out.
	Declare(u *Unit, src *Source) (*Outline, error)
	// FirstError looks closer than Declare, and returns an offset or -1.
	FirstError(src *Source) int32
	// Resolve is as in [code.Index], for the code of this language.
	Resolve(x *Index, symbol code.Symbol, line int) []code.Place
	// Measure describes the body of a method. It leaves the text out.
	Measure(src *Source, m *Method) code.Body
	// Read walks a method and those that lie in it, each in [Reader.Within], and also measures it.
	Read(r *Reader, src *Source, m *Method) code.Body
}

// Varier is a language that can make small edits.
type Varier interface {
	Variants(r *Reader, src *Source, m *Method) []code.Variant
}

// Languages share one index, so that classes extend and call each other across them.
type Languages []Language

// Join returns languages as the rest of the program knows them.
func Join(l ...Language) code.Languages {
	joined := code.Languages{Load: func(ctx context.Context, root string, previous code.Index) (code.Index, error) {
		old, _ := previous.(*Index)
		return Languages(l).Load(ctx, root, old)
	}}
	for _, language := range l {
		joined.All = append(joined.All, language.Named())
	}
	return joined
}

// of returns the language of a file, or nil.
func (l Languages) of(name string) Language {
	for _, language := range l {
		if strings.HasSuffix(name, language.Named().Extension) {
			return language
		}
	}
	return nil
}

// Resolve returns the places in source that a line of compiled code stands for.
func (x *Index) Resolve(symbol code.Symbol, line int) []code.Place {
	for _, language := range x.present {
		if places := language.Resolve(x, symbol, line); places != nil {
			return places
		}
	}
	return nil
}
