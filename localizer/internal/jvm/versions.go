package jvm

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
func (c *Class) place() (module, release string) {
	root := sourceRoot(c.Path, c.Unit.Package)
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
func (x *Index) versions(c *Class, origin string) []*Class {
	namesakes := x.classes[shape(c.Name)]
	if len(namesakes) < 2 || namesakes[0].Unit == namesakes[len(namesakes)-1].Unit {
		return nil
	}
	module, _ := c.place()
	loaded := releaseOf(filepath.Base(origin))
	var all, fitting []*Class
	for _, other := range namesakes {
		if in, release := other.place(); in == module && other.Test == c.Test {
			if all = append(all, other); origin != "" && release == loaded {
				fitting = append(fitting, other)
			}
		}
	}
	if !slices.ContainsFunc(all, func(c *Class) bool { _, release := c.place(); return release != "" }) {
		return nil
	}
	if fitting != nil {
		return fitting
	}
	return all
}

// loadable drops the versions that did not come from origin.
func (x *Index) loadable(classes []*Class, origin string) []*Class {
	if origin == "" || len(classes) < 2 || classes[0].Unit == classes[len(classes)-1].Unit {
		return classes
	}
	return slices.DeleteFunc(slices.Clone(classes), func(c *Class) bool {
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

func (x *Index) twins(m *Method, origin string) (twins []*Method) {
	for _, c := range x.versions(m.Owner, origin) {
		if c.Unit == m.Owner.Unit || c.Name != m.Owner.Name {
			continue
		}
		for _, other := range c.Methods {
			if !other.Abstract && other.Name == m.Name && other.Ordinal == m.Ordinal && slices.Equal(other.Parameters, m.Parameters) {
				twins = append(twins, other)
			}
		}
	}
	return twins
}

// withTwins adds the other versions of methods, since the source does not tell which one runs.
func (x *Index) withTwins(methods []*Method) []*Method {
	for _, m := range methods {
		if m != nil {
			methods = append(methods, x.twins(m, "")...)
		}
	}
	return methods
}
