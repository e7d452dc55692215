package store

import (
	"strings"
	"time"
	"unicode"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// shell is what a file declares outside the bodies of its methods. A test can depend on it and run
// none of the file: a compiler copies constants, and frameworks read annotations.
type shell struct {
	Hash uint64
	// Fields gives a digest of the initializers of each name.
	Fields map[string]uint64
}

func shellsOf(index code.Index) map[string]shell {
	shells := map[string]shell{}
	for _, f := range index.Files() {
		shells[f.Path] = shellOf(f)
	}
	return shells
}

func shellOf(f code.File) shell {
	s := shell{f.ShellHash, map[string]uint64{}}
	for _, e := range f.Elements {
		if e.IsField() {
			s.Fields[e.Name] += e.Digest
		}
	}
	return s
}

// shellsAt stands in for the shells that a file of version 1 lacks. It has those that are known to
// be as they were at that time.
func (f file) shellsAt(index code.Index, saved time.Time) map[string]shell {
	stored := map[string]uint64{}
	for _, m := range f.Methods {
		stored[m.Key.Path] = m.Shell
	}
	shells := map[string]shell{}
	for _, source := range index.Files() {
		if !source.Modified.After(saved) || stored[source.Path] == source.ShellHash {
			shells[source.Path] = shellOf(source)
		}
	}
	return shells
}

// shellChanges holds the names of the classes whose shells have changed, and of the fields whose
// values may have.
type shellChanges map[string]bool

func newShellChanges(index code.Index, before map[string]shell) shellChanges {
	classes, fields := shellChanges{}, shellChanges{}
	for _, f := range index.Files() {
		old := before[f.Path]
		if old.Hash == f.ShellHash {
			continue
		}
		for _, c := range f.Classes {
			classes[c.Simple] = true
		}
		for name, digest := range shellOf(f).Fields {
			if old.Fields[name] != digest {
				fields[name] = true
			}
		}
	}
	fields.spread(index)
	for name := range fields {
		classes[name] = true
	}
	return classes
}

// spread adds the fields that are made from those in c, as one constant may be from another.
func (c shellChanges) spread(index code.Index) {
	for grown := len(c) > 0; grown; {
		grown = false
		for _, f := range index.Files() {
			for _, e := range f.Elements {
				if e.IsField() && !c[e.Name] && c.affect(index, e) {
					c[e.Name], grown = true, true
				}
			}
		}
	}
}

// affect reports whether an element's text holds any of the names.
func (c shellChanges) affect(source code.Source, e *code.Element) bool {
	if len(c) == 0 {
		return false
	}
	for name := range strings.FieldsFuncSeq(source.Code(e), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' }) {
		if c[name] {
			return true
		}
	}
	return false
}
