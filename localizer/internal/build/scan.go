package build

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// node is a file, folder or link that the copy may hold.
type node struct {
	path     string      // the user's
	info     fs.FileInfo // of what a link points at
	link     string      // if set, the copy holds a link to this place, which is in the copy too
	parent   *node
	children []*node
	git      bool // the folder is the top of a Git work tree
	// extra is set on what a build can usually do without. It is not in the copy until it is taken.
	extra extra
	taken bool
}

// private entries are neither copied nor removed from the copy.
var private = []string{".git", ".gradle", ".kotlin", "node_modules", ".hg", ".svn", ".jj", ".idea", ".venv"}

// results are left out of a folder of build output: the copy makes its own or needs none.
var results = []string{
	"surefire-reports", "failsafe-reports", "test-results", "reports", "site", "apidocs", "jacoco", "jacoco.exec",
}

// compiled are the parts of build output that tests run from.
var compiled = []string{"classes", "test-classes", "resources", "maven-status", "dependency"}

// isOutput reports whether the folder is where a build writes by default.
func isOutput(path string) bool {
	dir, name := filepath.Dir(path), filepath.Base(path)
	return name == "target" && holds(dir, "pom.xml") || name == "build" && (holds(dir, gradleFiles...) || holds(path, "classes/java"))
}

// scanner lists what the copy must hold. Files that vanish or cannot be read are left out, as the
// user's build may be cleaning up.
type scanner struct {
	*mirror
	ignored map[string]bool // by Git
	// linked are the paths that the project's own links point at, and unlinked the links that cannot be copied.
	linked, unlinked []string
	packages         []string // private folders that a build may use
}

// list returns a folder's entries, with no look inside them.
func (s *scanner) list(ctx context.Context, dir *node) (children []*node) {
	output := isOutput(dir.path)
	entries, _ := os.ReadDir(dir.path)
	for _, entry := range entries {
		if ctx.Err() != nil {
			return nil
		}
		name := entry.Name()
		n := &node{path: filepath.Join(dir.path, name), parent: dir}
		dir.git = dir.git || name == ".git"
		if (name == "node_modules" || name == ".venv") && s.copies(n.path) {
			s.packages = append(s.packages, n.path)
		}
		if slices.Contains(private, name) || output && slices.Contains(results, name) || n.path == s.cache {
			continue
		}
		var err error
		if n.info, err = os.Stat(n.path); err != nil || !n.info.IsDir() && !n.info.Mode().IsRegular() {
			continue
		}
		if entry.Type()&fs.ModeSymlink == 0 || s.follow(n) {
			children = append(children, n)
		}
	}
	return children
}

// follow decides what stands for a symbolic link, and reports whether anything can. A link stays one
// only if it leads to another place in the copy: through any other, a test could write to the user's files.
func (s *scanner) follow(n *node) bool {
	target := resolved(n.path)
	if s.leadsToTree(n.path) {
		return true
	}
	if s.copies(target) {
		n.link, s.linked = s.at(target), append(s.linked, target)
		return true
	}
	for above := n.parent; above != nil; above = above.parent {
		if os.SameFile(above.info, n.info) {
			n.link = s.at(above.path)
			return true
		}
	}
	if within(target, s.top) || within(target, s.cache) || within(s.cache, target) {
		s.unlinked = append(s.unlinked, n.path)
		return false
	}
	n.extra = foreign
	return true
}

// leadsToTree reports whether the folder is one that the build works in, or lies above one.
func (m *mirror) leadsToTree(dir string) bool {
	return slices.ContainsFunc(m.trees, func(tree string) bool { return within(dir, tree) })
}

// scanDir finds what the build surely needs below dir, and marks the rest as extra. All that lies
// in a needed folder is needed. It returns the size of what is needed, and whether any is code.
func (s *scanner) scanDir(ctx context.Context, dir *node, needed bool) (total size, code bool) {
	copied, output := s.copies(dir.path), isOutput(dir.path)
	dir.children = slices.DeleteFunc(s.list(ctx, dir), func(n *node) bool { return !copied && isOutput(n.path) })
	for _, n := range dir.children {
		name := filepath.Base(n.path)
		whole := needed || copied && (name == "src" || output && (slices.Contains(compiled, name) || strings.HasPrefix(name, "generated")))
		switch {
		case n.link != "":
			continue
		case whole || s.leadsToTree(n.path) || copied && s.isPartOfBuild(n) || isBuildFile(name) && within(s.reach, n.path):
			n.extra = none
		case !copied && !s.near(dir.path):
			n.extra = distant
		case !copied || s.ignored[n.path] && !output:
			n.extra = foreign
		case n.extra == none && !n.info.IsDir() && n.info.Size() >= largeFile:
			n.extra = own
		}
		if n.extra != none {
			continue
		}
		below, hasCode := size{n.info.Size(), 1}, isCode(name)
		if n.info.IsDir() {
			below, hasCode = s.scanDir(ctx, n, whole || name == ".mvn")
			if !whole && !hasCode && !below.fits(ownAllowance) && !s.leadsToTree(n.path) && !isOutput(n.path) {
				n.extra, n.children = own, nil
				continue
			}
		}
		total, code = total.plus(below), code || hasCode || whole
	}
	return total, code
}

// isPartOfBuild reports whether an entry of the project is output, a module or a build file, which
// count even where Git ignores them or they are links.
func (s *scanner) isPartOfBuild(n *node) bool {
	switch {
	case !n.info.IsDir():
		return slices.Contains(gradleFiles, filepath.Base(n.path))
	case isOutput(n.path):
		return true
	case n.extra == foreign && (toolIn(n.path) != testrun.UnknownTool || holds(n.path, "src")):
		return true
	}
	return s.reactor != nil && s.ignored[n.path] && slices.ContainsFunc(s.reactor.modules, func(module string) bool { return within(n.path, module) })
}

// near reports whether what lies in a folder around the build belongs with it. A home folder may be
// a repository, but is no project.
func (s *scanner) near(dir string) bool {
	home, err := os.UserHomeDir()
	return within(s.reach, dir) && (err != nil || !within(dir, resolved(home)))
}

func isBuildFile(name string) bool {
	return name == "pom.xml" || name == ".mvn" || strings.HasPrefix(name, "mvnw")
}

func isCode(name string) bool {
	return name == "pom.xml" || slices.Contains([]string{".java", ".kt", ".kts", ".groovy", ".gradle", ".scala"}, filepath.Ext(name))
}

func (n *node) isCopied() bool { return n.extra == none || n.taken }

// walk visits what the copy holds.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		if child.isCopied() {
			child.walk(visit)
		}
	}
}

// fingerprint changes when any file does. Folders do not count, since reports make them.
func (n *node) fingerprint() string {
	hash := sha256.New()
	n.walk(func(n *node) {
		if n.link != "" {
			fmt.Fprintln(hash, n.path, n.link)
		} else if !n.info.IsDir() {
			fmt.Fprintln(hash, n.path, n.info.Size(), n.info.Mode(), n.info.ModTime().UnixNano())
		}
	})
	return hex.EncodeToString(hash.Sum(nil))
}

// repositories returns the tops of Git work trees.
func (n *node) repositories() (dirs []string) {
	n.walk(func(n *node) {
		if n.git {
			dirs = append(dirs, n.path)
		}
	})
	return dirs
}
