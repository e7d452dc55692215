package junit

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// maxWalkDepth bounds the depth of folders that are searched.
const maxWalkDepth = 40

// walker visits each folder once, however many links lead to it.
type walker struct {
	Layout
	seen map[string]bool
	// links are followed last, so that a folder is known by its own path if it has one.
	links []func()
}

// folder is a folder with the names of its entries, less hidden folders and node_modules.
type folder struct {
	// resolved is path without links.
	path, resolved string
	depth          int
	files, folders []string
	links          map[string]bool
}

func (w *walker) walk(path string, visit func(folder)) {
	w.seen = map[string]bool{}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		w.list(folder{path: path, resolved: resolved}, visit)
	}
	for len(w.links) > 0 {
		follow := w.links[0]
		w.links = w.links[1:]
		follow()
	}
}

func (w *walker) enter(parent folder, name string, visit func(folder)) {
	dir := folder{path: filepath.Join(parent.path, name), resolved: filepath.Join(parent.resolved, name), depth: parent.depth + 1}
	if !parent.links[name] {
		w.list(dir, visit)
		return
	}
	w.links = append(w.links, func() {
		var err error
		if dir.resolved, err = filepath.EvalSymlinks(dir.path); err == nil {
			w.list(dir, visit)
		}
	})
}

func (w *walker) list(dir folder, visit func(folder)) {
	if w.seen[dir.resolved] || dir.depth > maxWalkDepth {
		return
	}
	w.seen[dir.resolved] = true
	// A folder that a build has just removed, or that is forbidden, holds no reports.
	entries, _ := os.ReadDir(dir.path)
	for _, entry := range entries {
		name, mode := entry.Name(), entry.Type()
		if mode&fs.ModeSymlink != 0 {
			info, err := os.Stat(filepath.Join(dir.path, name))
			if err != nil {
				continue
			}
			if dir.links == nil {
				dir.links = map[string]bool{}
			}
			mode, dir.links[name] = info.Mode(), true
		}
		if mode.IsRegular() {
			dir.files = append(dir.files, name)
		} else if mode.IsDir() && name[0] != '.' && name != "node_modules" {
			dir.folders = append(dir.folders, name)
		}
	}
	visit(dir)
}

func (w *walker) take(dir folder, wanted func(name string) bool) {
	for _, name := range dir.files {
		if wanted(name) {
			w.Files = append(w.Files, filepath.Join(dir.path, name))
		}
	}
}

// watchNearest watches dir or, while it is missing, the nearest folder above it.
func (w *walker) watchNearest(dir string) {
	for !exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	w.Folders = append(w.Folders, dir)
}

func (w *walker) layout() Layout {
	slices.Sort(w.Files)
	slices.Sort(w.Folders)
	return Layout{slices.Compact(w.Files), slices.Compact(w.Folders)}
}
