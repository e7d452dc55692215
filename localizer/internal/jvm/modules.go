package jvm

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// shape drops the numbers from a binary name: "A$2$1Local" gives "A$$Local".
func shape(name string) string {
	var out []byte
	for i := strings.IndexByte(name, '$'); i >= 0; i = strings.IndexByte(name, '$') {
		rest := strings.TrimLeft(name[i+1:], "0123456789")
		out, name = append(out, name[:i+1]...), rest
	}
	if out == nil {
		return name
	}
	return string(out) + name
}

// nearest keeps the classes of the module that holds near, or else of those closest to it.
func (x *Index) nearest(classes []*Class, near string) []*Class {
	if near == "" || len(classes) < 2 || classes[0].Unit == classes[len(classes)-1].Unit {
		return classes
	}
	if !within(x.root, near) {
		// The JVM reports real paths, and the workspace may have been opened through a link.
		if root, err := filepath.EvalSymlinks(x.root); err == nil && within(root, near) {
			near = filepath.Join(x.root, near[len(root):])
		}
	}
	if relative, err := filepath.Rel(x.root, near); err == nil && filepath.IsLocal(relative) {
		return closest(classes, filepath.ToSlash(relative)+"/")
	}
	// A jar in a repository is named after its module.
	named := slices.DeleteFunc(slices.Clone(classes), func(c *Class) bool {
		return path.Base(moduleOf(c.Path)) != filepath.Base(filepath.Dir(filepath.Dir(near)))
	})
	if len(named) > 0 {
		return named
	}
	return classes
}

// closest keeps the classes whose paths share the most folders with a path in the workspace. Among
// those it prefers a module that holds the path, which matters when one module lies inside another.
func closest(classes []*Class, to string) []*Class {
	var best []*Class
	most := -1
	for _, c := range classes {
		score := 0
		for i := 0; i < len(to) && i < len(c.Path) && to[i] == c.Path[i]; i++ {
			if to[i] == '/' {
				score += 2
			}
		}
		if module := moduleOf(c.Path); strings.HasPrefix(to, module) {
			score++
		}
		if score > most {
			best, most = nil, score
		}
		if score == most {
			best = append(best, c)
		}
	}
	return best
}

// moduleOf returns the part of a path before src, with its last slash.
func moduleOf(file string) string {
	if i := strings.LastIndex("/"+file, "/src/"); i >= 0 {
		return file[:i]
	}
	return file
}

// Module returns the absolute path of the folder that holds a file's src folder, or else the workspace's.
func (x *Index) Module(u *Unit) string {
	if module := moduleOf(u.Path); module != u.Path {
		return x.abs(module)
	}
	return x.root
}

// Compiled returns the classes that a JVM's class can have come from, whatever their numbers if they
// are local. Of several modules and versions, it keeps those that the symbol leads to.
func (x *Index) Compiled(symbol code.Symbol) []*Class {
	return x.nearest(x.loadable(x.classes[shape(symbol.Class)], symbol.Origin), symbol.Near)
}
