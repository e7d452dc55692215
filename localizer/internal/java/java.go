// Package java reads Java for the index of package jvm: its declarations, the names that compilers
// give them, the calls in their bodies, and small edits of those.
package java

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

// Language is Java.
var Language jvm.Language = java{}

type java struct{}

func (java) Named() code.Language { return code.Language{Name: "Java", Extension: ".java"} }

func (java) Scan(text string) *jvm.Tokens { return &scan(text).Tokens }

func (java) Declare(u *jvm.Unit, src *jvm.Source) (*jvm.Outline, error) {
	words := scan(src.Text)
	tree, err := parseOutline(words)
	if err != nil {
		return nil, err
	}
	d := declarer{jvm.NewOutline(u, src, &words.Tokens), listing{src}, u}
	d.FirstError = tree.FirstError
	d.program(tree.Root)
	return d.Outline, nil
}

func (java) FirstError(src *jvm.Source) int32 {
	tree, err := parseTolerantly(copier{outline: true}, scan(src.Text))
	if err != nil {
		return -1
	}
	return tree.FirstError
}
