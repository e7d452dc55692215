package jvm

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

	"github.com/agentfl/agentfl-lsp/localizer/internal/dirwalk"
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
	root      string
	languages Languages
	files     []found
	warnings  []string
}

func walk(ctx context.Context, root string, languages Languages) ([]found, []string, error) {
	resolved, err := filepath.EvalSymlinks(root)
	if err == nil {
		_, err = os.ReadDir(resolved)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the workspace %s: %w", root, cause(err))
	}
	w := &walker{root: resolved, languages: languages}
	dirwalk.Walk(ctx, resolved, w.folder)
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

func (w *walker) folder(dir dirwalk.Folder) {
	if dir.Depth > 0 && within(dir.Resolved, w.root) {
		return // A link to a folder above would bring in the neighbours.
	}
	relative, _ := filepath.Rel(w.root, dir.Path)
	relative = filepath.ToSlash(relative)
	if dir.Err != nil && !errors.Is(dir.Err, fs.ErrNotExist) {
		w.warnings = append(w.warnings, fmt.Sprintf("the folder %s is left out: %v; check its permissions", relative, cause(dir.Err)))
	}
	for _, name := range dir.Files {
		if w.isSource(name) && name[0] != '.' {
			dir.Take(name, func(resolved string) { w.file(path.Join(relative, name), resolved) })
		}
	}
	for _, name := range dir.Folders {
		if isBazelOutput := dir.IsLink(name) && strings.HasPrefix(name, "bazel-"); !isBazelOutput && !w.isBuildOutput(dir, name) {
			dir.Enter(name, w.folder)
		}
	}
}

func (w *walker) isSource(name string) bool { return w.languages.of(name) != nil }

func (w *walker) file(relative, resolved string) {
	if info, err := os.Stat(resolved); err == nil && info.Mode().IsRegular() && w.isSource(resolved) {
		w.files = append(w.files, found{relative, stamp{info.Size(), info.ModTime()}})
	}
}

func within(folder, file string) bool {
	relative, err := filepath.Rel(folder, file)
	return err == nil && filepath.IsLocal(relative)
}

// isBuildOutput tells a module's target or build folder from a package or a module of that name.
func (w *walker) isBuildOutput(parent dirwalk.Folder, name string) bool {
	if !isOutputName(name) || !slices.ContainsFunc(slices.Concat(parent.Files, parent.Folders), marksModule) {
		return false
	}
	entries, _ := os.ReadDir(filepath.Join(parent.Resolved, name))
	return !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return marksModule(entry.Name()) || w.isSource(entry.Name()) })
}

func marksModule(name string) bool {
	switch name {
	case "src", "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "build.xml":
		return true
	}
	return false
}
