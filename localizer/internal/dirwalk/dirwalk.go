// Package dirwalk walks folders and follows symbolic links, but visits nothing twice. The caller
// chooses which folders to enter.
package dirwalk

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// Folder is a folder that is being visited.
type Folder struct {
	// Path is how the walk came here, and Resolved is the same without links.
	Path, Resolved string
	// Depth is 0 at the start of the walk.
	Depth int
	// Files and Folders are sorted names. A link counts as what it leads to. Hidden folders and
	// node_modules are left out.
	Files, Folders []string
	// Err is set if the folder could not be listed to its end.
	Err error

	links map[string]bool
	walk  *walk
}

type walk struct {
	ctx context.Context
	// seen holds resolved paths.
	seen map[string]bool
	// links are followed last, so that a file or folder is known by its own path if it has one.
	links []func()
}

// Walk visits the folder at path, if it exists, and returns when all that was entered from there
// has been visited. Once ctx has ended it visits nothing more.
func Walk(ctx context.Context, path string, visit func(Folder)) {
	w := &walk{ctx: ctx, seen: map[string]bool{}}
	if resolved, err := filepath.EvalSymlinks(path); err == nil && w.isNew(resolved) {
		visit(w.list(path, resolved, 0))
	}
	for i := 0; i < len(w.links) && ctx.Err() == nil; i++ {
		w.links[i]()
	}
}

// IsLink reports whether one of the folder's entries is a link.
func (f Folder) IsLink(name string) bool { return f.links[name] }

// Enter visits one of f.Folders, unless the walk has been there: at once, or at the end if it is a link.
func (f Folder) Enter(name string, visit func(Folder)) {
	f.Take(name, func(resolved string) { visit(f.walk.list(filepath.Join(f.Path, name), resolved, f.Depth+1)) })
}

// Take is [Folder.Enter] for one of f.Files. It passes the file's path without links.
func (f Folder) Take(name string, visit func(resolved string)) {
	path := filepath.Join(f.Resolved, name)
	if !f.links[name] {
		if f.walk.isNew(path) {
			visit(path)
		}
		return
	}
	f.walk.links = append(f.walk.links, func() {
		if resolved, err := filepath.EvalSymlinks(path); err == nil && f.walk.isNew(resolved) {
			visit(resolved)
		}
	})
}

func (w *walk) isNew(resolved string) bool {
	if w.seen[resolved] || w.ctx.Err() != nil {
		return false
	}
	w.seen[resolved] = true
	return true
}

func (w *walk) list(path, resolved string, depth int) Folder {
	entries, err := os.ReadDir(resolved)
	f := Folder{Path: path, Resolved: resolved, Depth: depth, Err: err, walk: w}
	for _, entry := range entries {
		name, mode := entry.Name(), entry.Type()
		// On Windows, a file in a synchronized folder may be irregular.
		if mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			info, err := os.Stat(filepath.Join(resolved, name))
			if err != nil {
				continue
			}
			if f.links == nil {
				f.links = map[string]bool{}
			}
			mode, f.links[name] = info.Mode(), true
		}
		if mode.IsRegular() {
			f.Files = append(f.Files, name)
		} else if mode.IsDir() && name[0] != '.' && name != "node_modules" {
			f.Folders = append(f.Folders, name)
		}
	}
	return f
}
