package build

import (
	"path/filepath"
	"slices"
)

// Bare returns a project that no tool builds. It can be copied, but cannot run tests.
func Bare(root string) *Project { return &Project{Root: root, units: []unit{{dir: root}}} }

// Foreign reports whether a class folder or jar belongs to another build than those of the workspace
// at root. Our own copies are such builds.
func Foreign(root, origin string) bool {
	root, origin = resolved(root), resolved(origin)
	if within(root, origin) {
		return false
	}
	owner := nearest(origin, slices.Concat([]string{"pom.xml"}, gradleFiles)...)
	return Original(origin) != origin || owner != "" && !within(owner, root)
}

// Place returns the place in the copy of one of the user's paths, and whether the copy covers it.
func (c *Copy) Place(path string) (string, bool) {
	if path = resolved(path); !filepath.IsAbs(path) || !c.m.copies(path) {
		return "", false
	}
	return c.m.at(path), true
}

// Dir returns the folder of the build, and its place in the copy.
func (c *Copy) Dir() (original, place string) { return c.m.dir, c.m.at(c.m.dir) }
