package java

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// releaseFolder matches the names of folders for one Java release: java11, classes-jdk-11, main11 and 11.
var releaseFolder = regexp.MustCompile(`(?i)(?:^|java|jdk|jre|main|src|classes|release|mr)[-_]?(\d{1,2})$`)

// releaseOf returns the Java release that one of the folders is named for, or "".
func releaseOf(folders ...string) string {
	for _, folder := range slices.Backward(folders) {
		if match := releaseFolder.FindStringSubmatch(folder); match != nil {
			return match[1]
		}
	}
	return ""
}

// place returns the module of a class, and the release that its source root is for.
func (c *class) place() (module, release string) {
	root := sourceRoot(c.Path, c.unit.pkg)
	src := max(len(root)-1, 0)
	for i, folder := range root {
		if folder == "src" {
			src = i
		}
	}
	return path.Join(root[:src]...), releaseOf(root[src:]...)
}

// versions returns those of a multi-release class that a JVM can have loaded from origin, which may
// be "". For any other class it returns nil.
func (x *Index) versions(c *class, origin string) []*class {
	namesakes := x.classes[shape(c.Name)]
	if len(namesakes) < 2 || namesakes[0].unit == namesakes[len(namesakes)-1].unit {
		return nil
	}
	module, _ := c.place()
	loaded := releaseOf(filepath.Base(origin))
	var all, fitting []*class
	for _, other := range namesakes {
		if in, release := other.place(); in == module && other.Test == c.Test {
			if all = append(all, other); origin != "" && release == loaded {
				fitting = append(fitting, other)
			}
		}
	}
	if !slices.ContainsFunc(all, func(c *class) bool { _, release := c.place(); return release != "" }) {
		return nil
	}
	if fitting != nil {
		return fitting
	}
	return all
}

// loadable drops the versions that did not come from origin.
func (x *Index) loadable(classes []*class, origin string) []*class {
	if origin == "" || len(classes) < 2 || classes[0].unit == classes[len(classes)-1].unit {
		return classes
	}
	return slices.DeleteFunc(slices.Clone(classes), func(c *class) bool {
		versions := x.versions(c, origin)
		return versions != nil && !slices.Contains(versions, c)
	})
}

// Twins returns the same method in the other versions of a multi-release class, as far as a JVM can
// have loaded them from origin.
func (x *Index) Twins(e *code.Element, origin string) (twins []*code.Element) {
	if m := x.method(e); m != nil {
		for _, twin := range x.twins(m, origin) {
			twins = append(twins, &twin.Element)
		}
	}
	return twins
}

func (x *Index) twins(m *method, origin string) (twins []*method) {
	for _, c := range x.versions(m.owner, origin) {
		if c.unit == m.owner.unit || c.Name != m.owner.Name {
			continue
		}
		for _, other := range c.methods {
			if !other.abstract && other.Name == m.Name && other.Ordinal == m.Ordinal && slices.Equal(other.Parameters, m.Parameters) {
				twins = append(twins, other)
			}
		}
	}
	return twins
}

// withTwins adds the other versions of methods, since the source does not tell which one runs.
func (x *Index) withTwins(methods []*method) []*method {
	for _, m := range methods {
		if m != nil {
			methods = append(methods, x.twins(m, "")...)
		}
	}
	return methods
}
