package jvm

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

const (
	// clockGrain is the coarsest clock of a common file system. Within it a file can change again
	// and keep its time.
	clockGrain = 2 * time.Second
	// maxParsers bounds the syntax trees in memory at once.
	maxParsers       = 8
	maxWarnings      = 20
	maxCachedText    = 16 << 20
	maxCachedEffects = 200_000
)

// parseWorkers is set at the start, so that threads which the program adds later stay free.
var parseWorkers = min(runtime.GOMAXPROCS(0), maxParsers)

// Index is the [code.Index] of a workspace's source in all its languages.
type Index struct {
	// known are all the languages, and present those that have a file.
	known    Languages
	present  []Language
	root     string
	entries  map[string]entry
	files    []file
	warnings []string
	// classes holds the classes by the shape of their binary names, in the order of their paths.
	classes map[string][]*Class
	// texts outlives the index, since a unit's text never changes. bodies depends on other files.
	texts     *lru[*Unit, *Source]
	bodies    *lru[*Method, map[*Method]*body]
	hierarchy func() *Hierarchy
	// kept holds the texts that [Index.Keep] was asked for.
	kept map[*Unit]*Source
}

type entry struct {
	file
	stamp
	// settled is set if an equal stamp proves that the file has not changed.
	settled bool
}

// Load indexes the source under root. Files that have not changed since previous, which may be
// nil, keep their classes and methods. A file that cannot be used gives a warning, not an error.
func (l Languages) Load(ctx context.Context, root string, previous *Index) (*Index, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	if previous == nil || previous.root != root {
		previous = &Index{texts: newLRU[*Unit, *Source](maxCachedText)}
	}
	files, warnings, err := walk(ctx, root, l)
	if err != nil {
		return nil, err
	}
	x := &Index{known: l, root: root, warnings: warnings, texts: previous.texts}
	entries := make([]entry, len(files))
	var group errgroup.Group
	group.SetLimit(parseWorkers)
	for i, f := range files {
		old := previous.entries[f.path]
		if old.settled && old.size == f.size && old.modified.Equal(f.modified) {
			entries[i] = old
			continue
		}
		group.Go(func() error {
			if ctx.Err() == nil {
				entries[i] = x.read(f, old.file)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	x.assemble(entries, previous)
	return x, nil
}

func (x *Index) abs(path string) string { return filepath.Join(x.root, filepath.FromSlash(path)) }

func (x *Index) read(f found, old file) entry {
	e := entry{file: old, stamp: f.stamp, settled: time.Since(f.modified).Abs() > clockGrain}
	data, err := readFile(x.abs(f.path))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return entry{file: file{code.File{Path: f.path}, &Unit{omitted: true}}}
	case err != nil:
		// Mending its permissions does not change a file's stamp.
		return entry{file: refused(f.path, cause(err))}
	}
	if src := newSource(decode(data)); old.unit == nil || src.hash() != old.Hash {
		e.file = parseSource(x.known.of(f.path), f.path, src)
	}
	e.Modified = f.modified
	return e
}

func (x *Index) assemble(entries []entry, previous *Index) {
	x.entries = make(map[string]entry, len(entries))
	for _, e := range entries {
		x.entries[e.Path] = e
		if !e.unit.omitted {
			x.files = append(x.files, e.file)
			if !slices.Contains(x.present, e.unit.Language) {
				x.present = append(x.present, e.unit.Language)
			}
		}
		if e.unit.warning != "" {
			x.warnings = append(x.warnings, e.unit.warning)
		}
	}
	if previous.classes != nil && slices.EqualFunc(x.files, previous.files, func(a, b file) bool { return a.unit == b.unit }) {
		x.classes, x.bodies, x.hierarchy = previous.classes, previous.bodies, previous.hierarchy
		return
	}
	for path, old := range previous.entries {
		if x.entries[path].unit != old.unit {
			x.texts.remove(old.unit)
		}
	}
	x.classes = make(map[string][]*Class, len(previous.classes))
	for _, f := range x.files {
		for _, c := range f.unit.Classes {
			key := shape(c.Name)
			x.classes[key] = append(x.classes[key], c)
		}
	}
	x.bodies = newLRU[*Method, map[*Method]*body](maxCachedEffects)
	files, classes := x.files, x.classes
	x.hierarchy = sync.OnceValue(func() *Hierarchy { return newHierarchy(files, classes) })
}

// Warnings tells of the files that were left out or do not parse. An error that stays within a
// method's body hides no declaration, and is looked for only in the files at the given paths.
func (x *Index) Warnings(paths ...string) []string {
	warnings := slices.Clone(x.warnings)
	for _, path := range paths {
		if f, ok := x.file(path); ok && f.unit.warning == "" {
			if warning := x.checkBodies(f.unit); warning != "" && !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	if more := len(warnings) - maxWarnings; more > 1 {
		warnings = append(warnings[:maxWarnings], fmt.Sprintf("%d more source files have problems", more))
	}
	return warnings
}

func (x *Index) checkBodies(u *Unit) string {
	if known := u.bodyWarning.Load(); known != nil {
		return *known
	}
	src := x.source(u)
	if src == nil {
		return ""
	}
	warning := syntaxWarning(u.Path, src, u.Language.FirstError(src))
	u.bodyWarning.Store(&warning)
	return warning
}

// Files returns the files sorted by path.
func (x *Index) Files() []code.File {
	files := make([]code.File, len(x.files))
	for i, f := range x.files {
		files[i] = f.File
	}
	return files
}

// File returns the file at a path relative to the workspace.
func (x *Index) File(path string) (code.File, bool) {
	f, ok := x.file(path)
	return f.File, ok
}

func (x *Index) file(path string) (file, bool) {
	e, ok := x.entries[path]
	if !ok || e.unit.omitted {
		return file{}, false
	}
	return e.file, true
}

// TopLevelClasses returns the sorted binary names of the top-level classes, tests included.
func (x *Index) TopLevelClasses() []string {
	var names []string
	for _, f := range x.files {
		for _, c := range f.unit.Classes {
			// The class of that name which runs is the JDK's.
			if c.Outer == nil && (!strings.HasPrefix(c.Name, "java.") || !isData(f.Path)) {
				names = append(names, c.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Lookup returns the method with that key, or nil.
func (x *Index) Lookup(key code.Key) *code.Element {
	f, _ := x.File(key.Path)
	for _, m := range f.Elements {
		if m.Class.Name == key.Class && m.Ordinal == key.Ordinal && len(m.Name) <= len(key.Signature) &&
			m.Name == key.Signature[:len(m.Name)] && m.Signature() == key.Signature {
			return m
		}
	}
	return nil
}

// method and class return nil for what belongs to another version of the file.
func (x *Index) method(m *code.Element) *Method {
	if m == nil {
		return nil
	}
	if e, ok := x.entries[m.Path]; ok {
		return e.unit.methods[m]
	}
	return nil
}

func (x *Index) class(of *code.Class) *Class {
	if of == nil {
		return nil
	}
	for _, c := range x.classes[shape(of.Name)] {
		if &c.Class == of {
			return c
		}
	}
	return nil
}
