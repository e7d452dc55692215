package jvm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Parse reads another version of a file. One past the limits has no classes.
func (x *Index) Parse(path string, data []byte) (code.File, string) {
	language := x.known.of(path)
	if language == nil || len(data) > maxFileBytes {
		return code.File{Path: path}, ""
	}
	src := newSource(decode(data))
	return parseSource(language, path, src).File, src.Text
}

func refused(path string, err error) file {
	warning := fmt.Sprintf("%s is left out, so its methods cannot be suspects: %v", path, err)
	return file{File: code.File{Path: path}, unit: &Unit{Path: path, warning: warning, omitted: true}}
}

func syntaxWarning(path string, src *Source, firstError int32) string {
	if firstError < 0 || isData(path) {
		return ""
	}
	return fmt.Sprintf("%s:%d: syntax error; methods near it may be missed until it is fixed", path, src.Line(firstError))
}

func parseSource(language Language, path string, src *Source) file {
	u := &Unit{Language: language, Path: path, hash: src.hash(), methods: map[*code.Element]*Method{}}
	d, err := language.Declare(u, src)
	if err != nil {
		return refused(path, err)
	}
	words := d.Words
	u.warning = syntaxWarning(path, src, d.FirstError)
	slices.SortStableFunc(u.Classes, func(a, b *Class) int { return cmp.Compare(a.Body.Start, b.Body.Start) })
	slices.SortStableFunc(d.Methods, func(a, b *Method) int { return cmp.Compare(a.Whole.Start, b.Whole.Start) })

	root := sourceRoot(path, u.Package)
	u.omitted = isOutput(root)
	f := file{code.File{Path: path, Hash: u.hash, ShellHash: shellHash(words, d.Methods), Test: isTest(root, u)}, u}
	for _, c := range u.Classes {
		c.Test = f.Test
		for _, m := range c.Methods {
			m.Test = f.Test
		}
		f.Classes = append(f.Classes, &c.Class)
	}
	seen := map[[3]string]int{}
	for _, m := range d.Methods {
		key := [3]string{m.Class.Name, m.Name, strings.Join(m.Parameters, ",")}
		m.Ordinal = seen[key]
		seen[key]++
		m.Hash, m.Digest = src.hashLines(m.StartLine, m.EndLine), words.hash(hashSeed, m.Whole)
		u.methods[&m.Element] = m
		f.Elements = append(f.Elements, &m.Element)
	}
	for _, m := range d.Declarations {
		m.Test, m.Digest = f.Test, words.hash(hashSeed, m.Whole)
		u.methods[&m.Element] = m
		f.Declarations = append(f.Declarations, &m.Element)
	}
	return f
}

// shellHash hashes all but the blocks of methods. Field initializers stay in, because the compiler
// copies constants into the methods that use them.
func shellHash(words *Tokens, methods []*Method) uint64 {
	h, from := hashSeed, int32(0)
	for _, m := range methods {
		if m.Form == BlockBody && m.Body.Start >= from {
			h, from = words.hash(h, Span{from, m.Body.Start}), m.Body.End
		}
	}
	return words.hash(h, Span{from, int32(len(words.Text))})
}
