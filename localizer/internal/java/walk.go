package java

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// stamp tells whether a file has changed, without reading it.
type stamp struct {
	size     int64
	modified time.Time
}

type found struct {
	path string
	stamp
}

// walker lists a workspace's source files, each once, however many links lead to it.
type walker struct {
	// root has no links in it.
	root     string
	files    []found
	warnings []string
	// seen holds real paths. links holds those still to follow, relative to root.
	seen  map[string]bool
	links []string
}

func walk(ctx context.Context, root string) ([]found, []string, error) {
	resolved, err := filepath.EvalSymlinks(root)
	if err == nil {
		_, err = os.ReadDir(resolved)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the workspace %s: %w", root, cause(err))
	}
	w := &walker{root: resolved, seen: map[string]bool{}}
	w.folder(ctx, "", resolved)
	// Links come last, so that a file has its own path where it can.
	for i := 0; i < len(w.links); i++ {
		w.follow(ctx, w.links[i])
	}
	slices.SortFunc(w.files, func(a, b found) int { return strings.Compare(a.path, b.path) })
	return w.files, w.warnings, ctx.Err()
}

// cause drops the absolute path from a file error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func (w *walker) folder(ctx context.Context, relative, resolved string) {
	if w.seen[resolved] || ctx.Err() != nil {
		return
	}
	w.seen[resolved] = true
	entries, err := os.ReadDir(resolved)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		w.warnings = append(w.warnings, fmt.Sprintf("the folder %s is left out: %v; check its permissions", relative, cause(err)))
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case name[0] == '.' || name == "node_modules":
		case entry.Type().IsRegular():
			if isSource(name) {
				w.file(path.Join(relative, name), filepath.Join(resolved, name))
			}
		case isBuildOutput(resolved, name, entries):
		case entry.IsDir():
			w.folder(ctx, path.Join(relative, name), filepath.Join(resolved, name))
		case !strings.HasPrefix(name, "bazel-"):
			w.links = append(w.links, path.Join(relative, name))
		}
	}
}

func isSource(name string) bool { return strings.HasSuffix(name, ".java") }

func (w *walker) file(relative, resolved string) {
	if info, err := os.Stat(resolved); err == nil && info.Mode().IsRegular() && !w.seen[resolved] {
		w.seen[resolved] = true
		w.files = append(w.files, found{relative, stamp{info.Size(), info.ModTime()}})
	}
}

func (w *walker) follow(ctx context.Context, link string) {
	target, err := filepath.EvalSymlinks(filepath.Join(w.root, filepath.FromSlash(link)))
	if err != nil {
		return
	}
	info, err := os.Stat(target)
	switch {
	case err != nil:
	case !info.IsDir():
		if isSource(link) && isSource(target) {
			w.file(link, target)
		}
	case !within(target, w.root): // A link to a folder above would bring in the neighbours.
		w.folder(ctx, link, target)
	}
}

func within(folder, file string) bool {
	relative, err := filepath.Rel(folder, file)
	return err == nil && filepath.IsLocal(relative)
}

// isBuildOutput tells a module's target or build folder from a package or a module of that name.
func isBuildOutput(parent, name string, siblings []fs.DirEntry) bool {
	if !isOutputName(name) || !slices.ContainsFunc(siblings, marksModule) {
		return false
	}
	entries, _ := os.ReadDir(filepath.Join(parent, name))
	return !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return marksModule(entry) || isSource(entry.Name()) })
}

func marksModule(entry fs.DirEntry) bool {
	switch entry.Name() {
	case "src", "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "build.xml":
		return true
	}
	return false
}
