package java

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Resolve returns the source method that holds this line of a JVM method; line is 0 if unknown.
// A lambda gives its holder, and a constructor's line in a field initializer gives the initializer.
// A body that a weaver moved gives the method that it came from. Implicit, bridge, generated and
// foreign code gives nil.
func (x *Index) Resolve(jvm code.Symbol, line int) *code.Element {
	classes := x.classes[shape(jvm.Class)]
	if len(classes) == 0 {
		return nil
	}
	classes = x.nearest(x.loadable(classes, jvm.Origin), jvm.Near)
	// Compilers number local classes in different orders, so the line has the last word.
	for _, exact := range []bool{true, false} {
		for _, c := range classes {
			if (c.Name == jvm.Class) != exact || !exact && line <= 0 || !compiledFrom(jvm.SourceFile, c) {
				continue
			}
			if m := c.resolve(jvm, line); m != nil {
				return &m.Element
			}
		}
	}
	return nil
}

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

func compiledFrom(sourceFile string, c *class) bool {
	return !strings.Contains(sourceFile, ".") || sourceFile == path.Base(c.Path)
}

// nearest keeps the classes of the module that holds near, or else of those closest to it.
func (x *Index) nearest(classes []*class, near string) []*class {
	if near == "" || len(classes) < 2 || classes[0].unit == classes[len(classes)-1].unit {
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
	named := slices.DeleteFunc(slices.Clone(classes), func(c *class) bool {
		return path.Base(moduleOf(c.Path)) != filepath.Base(filepath.Dir(filepath.Dir(near)))
	})
	if len(named) > 0 {
		return named
	}
	return classes
}

// closest keeps the classes whose paths share the most folders with a path in the workspace. Among
// those it prefers a module that holds the path, which matters when one module lies inside another.
func closest(classes []*class, to string) []*class {
	var best []*class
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

func (c *class) resolve(jvm code.Symbol, line int) *method {
	switch {
	case jvm.Name == "<clinit>":
		return c.holding(line, func(m *method) bool { return m.Kind == code.KindStaticInitializer })
	case jvm.Name == "<init>":
		m := c.overload(jvm, line, func(m *method) bool { return m.Kind == code.KindConstructor })
		if m != nil || line <= 0 {
			return m
		}
		return c.holding(line, func(m *method) bool { return m.Kind == code.KindInitializer })
	case strings.HasPrefix(jvm.Name, "lambda$"):
		return c.lambdaHolder(jvm.Name[len("lambda$"):], line)
	}
	named := func(m *method) bool { return m.Kind == code.KindMethod && m.Name == jvm.Name }
	if !slices.ContainsFunc(c.methods, named) {
		return c.movedFrom(jvm.Name, line)
	}
	m := c.overload(jvm, line, named)
	if m == nil && line == 1 && jvm.Descriptor != "" {
		return c.overload(jvm, 0, named) // AspectJ puts what it leaves of a method on line 1.
	}
	return m
}

// movedFrom takes a name that the source lacks. If a tool made the name, the line tells whose code it is.
func (c *class) movedFrom(name string, line int) *method {
	// An accessor may have the line of its member, and inlined advice has those of its aspect's file.
	if line <= 0 || strings.HasPrefix(name, "access$") || strings.HasSuffix(name, "$advice") {
		return nil
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '$' || r == '_' })
	return c.holding(line, func(m *method) bool {
		// A compiler's own methods lie on the line of their class.
		return strings.Contains(name, "_aroundBody") || strings.Contains(name, "$") && line > c.Line ||
			m.Kind == code.KindMethod && slices.Contains(parts, m.Name)
	})
}

// holding returns the first accepted method that holds the line, or with no line the only one.
func (c *class) holding(line int, accept func(*method) bool) *method {
	var only *method
	for _, m := range c.methods {
		switch {
		case m.abstract || line > 0 && !m.Holds(line) || !accept(m):
		case line > 0:
			return m
		case only != nil:
			return nil
		default:
			only = m
		}
	}
	return only
}

// lambdaHolder takes a name such as "total$0". Some compilers leave the holder out of it.
func (c *class) lambdaHolder(name string, line int) *method {
	named := c.holding(line, func(m *method) bool {
		switch m.Kind {
		case code.KindMethod:
			return strings.HasPrefix(name, m.Name+"$")
		case code.KindStaticInitializer:
			return strings.HasPrefix(name, "static$")
		}
		return strings.HasPrefix(name, "new$")
	})
	if named != nil || line <= 0 {
		return named
	}
	return c.holding(line, func(*method) bool { return true })
}

func (c *class) overload(jvm code.Symbol, line int, accept func(*method) bool) *method {
	if jvm.Descriptor == "" {
		return c.holding(line, accept)
	}
	params, result := parseDescriptor(jvm.Descriptor)
	var best *method
	most := -1
	for _, m := range c.methods {
		if m.abstract || line > 0 && !m.Holds(line) || !accept(m) {
			continue
		}
		if score := m.match(params, result); score > most {
			best, most = m, score
		}
	}
	// Bridges and other synthetic methods lie on the class's first line. Further down, a tool such
	// as Lombok has changed the signature.
	if best == nil && line > c.Line {
		return c.holding(line, accept)
	}
	return best
}
