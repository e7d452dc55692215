// Package resource reads the files of a project that are not source: templates, settings, data and
// build files. It cuts them into elements, so that a place in one can be a suspect.
package resource

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
)

// Past these limits a file has no text. docs/sources.md states them.
const (
	maxFileBytes = 256 << 10
	maxBytes     = 8 << 20
)

// otherSource ends the names of programs in languages that are not indexed.
var otherSource = []string{".groovy", ".scala", ".clj", ".aj"}

// File is a resource or a build file. It is immutable.
type File struct {
	inputs.Asset
	// Hash changes with the text or, where there is none, with the size and time.
	Hash uint64
	// Text is in UTF-8 with "\n" line endings. It is empty for a file that is large or no text.
	Text string
	// Class stands for the file where an element needs one.
	Class *code.Class
	// Parts returns its elements in order.
	Parts func() []*code.Element

	lines func() []string
}

// Set holds a project's files. Its zero value has none.
type Set struct {
	// Files has build files first, then what production code reads, and then test data.
	Files  []*File
	byPath map[string]*File
}

// Load reads the assets. Those that have not changed since previous keep their elements.
func Load(ctx context.Context, root string, assets []inputs.Asset, previous Set) Set {
	assets = slices.Clone(assets)
	order := func(a inputs.Asset) int {
		switch {
		case a.Build:
			return 0
		case isTestData(a.Path):
			return 2
		}
		return 1
	}
	slices.SortFunc(assets, func(a, b inputs.Asset) int {
		return cmp.Or(order(a)-order(b), cmp.Compare(a.Size, b.Size), strings.Compare(a.Path, b.Path))
	})
	s, room := Set{byPath: map[string]*File{}}, int64(maxBytes)
	for _, asset := range assets {
		f := previous.byPath[asset.Path]
		if f == nil || f.Size != asset.Size || !f.Modified.Equal(asset.Modified) {
			var data []byte
			if asset.Size <= min(maxFileBytes, room) && ctx.Err() == nil {
				data, _ = os.ReadFile(filepath.Join(root, asset.Path)) // One that cannot be read has no text.
			}
			f = New(asset, data)
		}
		if asset.Size <= maxFileBytes {
			room -= asset.Size
		}
		s.Files, s.byPath[asset.Path] = append(s.Files, f), f
	}
	return s
}

// File returns the file at a path, or nil.
func (s Set) File(path string) *File { return s.byPath[path] }

// New makes a file of its content, which may be another version's.
func New(asset inputs.Asset, data []byte) *File {
	f := &File{Asset: asset, Text: Text(data)}
	hash := fnv.New64a()
	if fmt.Fprint(hash, f.Text); f.Text == "" && asset.Size > 0 {
		fmt.Fprint(hash, asset.Size, asset.Modified.UnixNano())
	}
	f.Hash = hash.Sum64()
	f.Class = &code.Class{Name: asset.Path, Simple: path.Base(asset.Path), Path: asset.Path, Line: 1}
	f.lines = sync.OnceValue(func() []string { return strings.Split(f.Text, "\n") })
	f.Parts = sync.OnceValue(f.cut)
	return f
}

// Text returns a file's content as [File.Text] has it.
func Text(data []byte) string {
	if bytes.IndexByte(data, 0) >= 0 {
		return ""
	}
	return strings.ReplaceAll(strings.TrimPrefix(strings.ToValidUTF8(string(data), "\uFFFD"), "\uFEFF"), "\r\n", "\n")
}

// IsSource reports whether the file is a program in a language that is not indexed. It has no parts.
func (f *File) IsSource() bool { return slices.Contains(otherSource, path.Ext(f.Path)) }

// IsTestData reports whether only tests read the file.
func (f *File) IsTestData() bool { return isTestData(f.Path) }

func isTestData(file string) bool {
	folders, _, _ := strings.Cut(file, "/resources/")
	return !strings.Contains("/"+folders+"/", "/src/main/") && slices.ContainsFunc(strings.Split(path.Dir(folders+"/"), "/"), func(name string) bool {
		return strings.Contains(strings.ToLower(name), "test") || name == "fixtures" || name == "it"
	})
}

// Over returns an index that also gives the text of the set's files and elements.
func (s Set) Over(index code.Index) code.Index { return overlay{index, s} }

type overlay struct {
	code.Index
	set Set
}

func (o overlay) Text(path string) string {
	if f := o.set.File(path); f != nil {
		return f.Text
	}
	return o.Index.Text(path)
}

func (o overlay) Code(e *code.Element) string {
	if f := o.set.File(e.Path); f != nil {
		lines := f.lines()
		return strings.Join(lines[min(e.StartLine-1, len(lines)):min(e.EndLine, len(lines))], "\n")
	}
	return o.Index.Code(e)
}

func (o overlay) Keep(paths []string) code.Index { return overlay{o.Index.Keep(paths), o.set} }
