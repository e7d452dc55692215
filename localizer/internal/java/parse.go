package java

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Parse reads another version of a file. One past the limits has no classes.
func (*Index) Parse(path string, data []byte) (code.File, string) {
	if len(data) > maxFileBytes {
		return code.File{Path: path}, ""
	}
	src := newSource(decode(data))
	return parseSource(path, src).File, src.text
}

func refused(path string, err error) file {
	warning := fmt.Sprintf("%s is left out, so its methods cannot be suspects: %v", path, err)
	return file{File: code.File{Path: path}, unit: &unit{path: path, warning: warning, omitted: true}}
}

func (s syntax) warning(path string, src *source) string {
	if s.firstError < 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d: syntax error; methods near it may be missed until it is fixed", path, src.line(s.firstError))
}

func parseSource(path string, src *source) file {
	words := scan(src.text)
	tree, err := parseOutline(words)
	if err != nil {
		return refused(path, err)
	}
	u := &unit{path: path, hash: src.hash(), methods: map[*code.Element]*method{}}
	u.warning = tree.warning(path, src)
	d := declarer{source: src, words: words, unit: u, names: map[string]string{}, locals: map[string]int{}}
	d.program(tree.root)
	slices.SortStableFunc(u.classes, func(a, b *class) int { return cmp.Compare(a.body.start, b.body.start) })
	slices.SortStableFunc(d.methods, func(a, b *method) int { return cmp.Compare(a.whole.start, b.whole.start) })

	root := sourceRoot(path, u.pkg)
	u.omitted = isOutput(root)
	f := file{code.File{Path: path, Hash: u.hash, ShellHash: shellHash(words, d.methods), Test: isTest(root, u)}, u}
	for _, c := range u.classes {
		c.Test = f.Test
		for _, m := range c.methods {
			m.Test = f.Test
		}
		f.Classes = append(f.Classes, &c.Class)
	}
	seen := map[[3]string]int{}
	for _, m := range d.methods {
		key := [3]string{m.Class.Name, m.Name, strings.Join(m.Parameters, ",")}
		m.Ordinal = seen[key]
		seen[key]++
		m.Hash, m.Digest = src.hashLines(m.StartLine, m.EndLine), words.hash(hashSeed, m.whole)
		u.methods[&m.Element] = m
		f.Elements = append(f.Elements, &m.Element)
	}
	for _, m := range d.declarations {
		m.Test, m.Digest = f.Test, words.hash(hashSeed, m.whole)
		u.methods[&m.Element] = m
		f.Declarations = append(f.Declarations, &m.Element)
	}
	return f
}

// shellHash hashes all but the blocks of methods. Field initializers stay in, because the compiler
// copies constants into the methods that use them.
func shellHash(words *tokens, methods []*method) uint64 {
	h, from := hashSeed, int32(0)
	for _, m := range methods {
		if m.form == blockBody && m.body.start >= from {
			h, from = words.hash(h, span{from, m.body.start}), m.body.end
		}
	}
	return words.hash(h, span{from, int32(len(words.text))})
}
