package java

import (
	"path"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

// Resolve gives a lambda's holder, and for a constructor's line in a field initializer the initializer.
// A body that a weaver moved gives the method that it came from. Implicit, bridge, generated and
// foreign code gives nothing.
func (java) Resolve(x *jvm.Index, symbol code.Symbol, line int) []code.Place {
	classes := x.Compiled(symbol)
	// Compilers number local classes in different orders, so the line has the last word.
	for _, exact := range []bool{true, false} {
		for _, c := range classes {
			if (c.Name == symbol.Class) != exact || !exact && line <= 0 || !compiledFrom(symbol.SourceFile, c) {
				continue
			}
			if m := methodAt(c, symbol, line); m != nil {
				whole := symbol.Name == m.Name || m.Kind == code.KindConstructor && symbol.Name == "<init>"
				return []code.Place{{Element: &m.Element, Line: line, Whole: whole}}
			}
		}
	}
	return nil
}

func compiledFrom(sourceFile string, c *jvm.Class) bool {
	return c.Unit.Language == java{} && (!strings.Contains(sourceFile, ".") || sourceFile == path.Base(c.Path))
}

func methodAt(c *jvm.Class, symbol code.Symbol, line int) *jvm.Method {
	switch {
	case symbol.Name == "<clinit>":
		return holding(c, line, func(m *jvm.Method) bool { return m.Kind == code.KindStaticInitializer })
	case symbol.Name == "<init>":
		m := overload(c, symbol, line, func(m *jvm.Method) bool { return m.Kind == code.KindConstructor })
		if m != nil || line <= 0 {
			return m
		}
		return holding(c, line, func(m *jvm.Method) bool { return m.Kind == code.KindInitializer })
	case strings.HasPrefix(symbol.Name, "lambda$"):
		return lambdaHolder(c, symbol.Name[len("lambda$"):], line)
	}
	named := func(m *jvm.Method) bool { return m.Kind == code.KindMethod && m.Name == symbol.Name }
	if !slices.ContainsFunc(c.Methods, named) {
		return movedFrom(c, symbol.Name, line)
	}
	m := overload(c, symbol, line, named)
	if m == nil && line == 1 && symbol.Descriptor != "" {
		return overload(c, symbol, 0, named) // AspectJ puts what it leaves of a method on line 1.
	}
	return m
}

// movedFrom takes a name that the source lacks. If a tool made the name, the line tells whose code it is.
func movedFrom(c *jvm.Class, name string, line int) *jvm.Method {
	// An accessor may have the line of its member, and inlined advice has those of its aspect's file.
	if line <= 0 || strings.HasPrefix(name, "access$") || strings.HasSuffix(name, "$advice") {
		return nil
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '$' || r == '_' })
	return holding(c, line, func(m *jvm.Method) bool {

		return strings.Contains(name, "_aroundBody") || strings.Contains(name, "$") && line > c.Line ||
			m.Kind == code.KindMethod && slices.Contains(parts, m.Name)
	})

}

// holding returns the first accepted method that holds the line, or with no line the only one.
func holding(c *jvm.Class, line int, accept func(*jvm.Method) bool) *jvm.Method {
	var only *jvm.Method
	for _, m := range c.Methods {
		switch {
		case m.Abstract || line > 0 && !m.Holds(line) || !accept(m):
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
func lambdaHolder(c *jvm.Class, name string, line int) *jvm.Method {
	named := holding(c, line, func(m *jvm.Method) bool {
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
	return holding(c, line, func(*jvm.Method) bool { return true })
}

func overload(c *jvm.Class, symbol code.Symbol, line int, accept func(*jvm.Method) bool) *jvm.Method {
	if symbol.Descriptor == "" {
		return holding(c, line, accept)
	}
	params, result := parseDescriptor(symbol.Descriptor)
	var best *jvm.Method
	most := -1
	for _, m := range c.Methods {
		if m.Abstract || line > 0 && !m.Holds(line) || !accept(m) {
			continue
		}
		if score := match(m, params, result); score > most {
			best, most = m, score
		}
	}
	// Bridges and other synthetic methods lie on the class's first line. Further down, a tool such
	// as Lombok has changed the signature.
	if best == nil && line > c.Line {
		return holding(c, line, accept)
	}
	return best
}
