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

// largeFile is the size from which data is linked, not copied.
const largeFile = 32 << 20

// node is a file, folder or link that the copy must hold.
type node struct {
	path     string // the user's
	info     fs.FileInfo
	link     string // if set, the copy holds a link to it
	children []*node
	git      bool // the folder is the top of a Git work tree
}

// private entries are neither copied nor removed from the copy.
var private = []string{".git", ".gradle", ".kotlin", "node_modules", ".hg", ".svn", ".jj", ".idea", ".venv"}

// results are left out of a folder of build output: the copy makes its own or needs none.
var results = []string{
	"surefire-reports", "failsafe-reports", "test-results", "reports", "site", "apidocs", "jacoco", "jacoco.exec",
}

// isOutput reports whether the folder is where a build writes by default.
func isOutput(path string) bool {
	dir, name := filepath.Dir(path), filepath.Base(path)
	return name == "target" && holds(dir, "pom.xml") || name == "build" && (holds(dir, gradleFiles...) || holds(path, "classes/java"))
}

// scan lists what the copy must hold. Files that vanish or cannot be read are left out, as the
// user's build may be cleaning up.
func (m *mirror) scan(ctx context.Context) (*node, error) {
	info, err := os.Stat(m.top)
	if err != nil {
		return nil, err
	}
	top := &node{path: m.top, info: info}
	m.scanDir(ctx, top, false, []fs.FileInfo{info})
	return top, ctx.Err()
}

func (m *mirror) scanDir(ctx context.Context, dir *node, inOutput bool, above []fs.FileInfo) {
	if ctx.Err() != nil {
		return
	}
	copied, output := m.copies(dir.path), isOutput(dir.path)
	entries, _ := os.ReadDir(dir.path)
	for _, entry := range entries {
		if ctx.Err() != nil {
			return
		}
		name := entry.Name()
		n := &node{path: filepath.Join(dir.path, name)}
		dir.git = dir.git || name == ".git"
		if slices.Contains(private, name) || output && slices.Contains(results, name) || n.path == m.cache {
			continue
		}
		var err error
		if n.info, err = os.Stat(n.path); err != nil || !n.info.IsDir() && !n.info.Mode().IsRegular() {
			continue
		}
		switch {
		case !copied && isOutput(n.path):
			continue
		case !copied && n.info.IsDir() && !slices.ContainsFunc(m.trees, func(tree string) bool { return within(n.path, tree) }):
			n.link = n.path
		case !copied && !n.info.IsDir() && !isBuildFile(name):
			n.link = n.path
		case entry.Type()&fs.ModeSymlink != 0:
			n.link = m.linkTarget(n, above)
		case n.info.Size() >= largeFile && !n.info.IsDir() && !inOutput && !output:
			n.link = n.path
		}
		dir.children = append(dir.children, n)
		if n.link == "" && n.info.IsDir() {
			m.scanDir(ctx, n, inOutput || output, append(above, n.info))
		}
	}
}

func isBuildFile(name string) bool {
	return name == "pom.xml" || strings.HasPrefix(name, "mvnw")
}

// linkTarget returns where the copy of a symbolic link points, or "" to copy what it points at:
// a link out of the project must not let the build write to sources or output.
func (m *mirror) linkTarget(n *node, above []fs.FileInfo) string {
	target := resolved(n.path)
	switch {
	case m.copies(target):
		return m.at(target)
	case !n.info.IsDir() && n.info.Size() < largeFile:
		return ""
	case !n.info.IsDir() || within(target, m.top) || within(target, m.cache),
		slices.ContainsFunc(above, func(info fs.FileInfo) bool { return os.SameFile(info, n.info) }):
		return target
	case isOutput(n.path) || toolIn(n.path) != testrun.UnknownTool || holds(n.path, "src"),
		slices.Contains(strings.Split(filepath.ToSlash(n.path[len(m.top):]), "/"), "src"):
		return ""
	}
	return target
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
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
