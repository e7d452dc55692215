package kotlin

import (
	"path"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

// Resolve goes by the line, since the names of lambdas and their classes differ between compilers.
// The name tells the user's code from the compiler's, and declarations on one line apart.
func (kotlin) Resolve(x *jvm.Index, symbol code.Symbol, line int) []code.Place {
	// The compiler copies a lambda or an object out of an inline function into a class of the caller.
	// Such a class has the function's file for its own.
	isCopy := strings.Contains(symbol.Class, "$$inlined$")
	if isCopy {
		symbol.SourceFile = ""
	}
	for _, u := range filesOf(x, symbol) {
		var places []code.Place
		if isCopy || line > u.Own.(*compiledFile).lines {
			places = inlined(x, u, symbol, line, isCopy)
		} else if m, whole := methodAt(u, symbol, line); m != nil {
			places = []code.Place{{Element: &m.Element, Line: line, Whole: whole}}
			// An init block is copied into the primary constructor.
			if i := slices.IndexFunc(m.Owner.Methods, isPrimary); i >= 0 && m.Name == "<init>" {
				places = append(places, code.Place{Element: &m.Owner.Methods[i].Element, Line: m.Owner.Line, Whole: true})
			}
		}
		if places != nil {
			return places
		}
	}
	return nil
}

func isPrimary(m *jvm.Method) bool {
	return m.Kind == code.KindConstructor && m.Whole.End <= m.Owner.Body.Start
}

// filesOf returns the files that can hold the source of a class.
func filesOf(x *jvm.Index, symbol code.Symbol) (files []*jvm.Unit) {
	for name, end := symbol.Class, 0; end < len(name) && files == nil; {
		end = jvm.IndexFrom(name, end+1, "$")
		symbol.Class = name[:end]
		for _, c := range x.Compiled(symbol) {
			if c.Unit.Language == Language && (!strings.Contains(symbol.SourceFile, ".") || symbol.SourceFile == path.Base(c.Path)) {
				files = append(files, c.Unit)
			}
		}
	}
	return files
}

// inlined returns where a line was inlined from if that is in the project, and then the call.
func inlined(x *jvm.Index, u *jvm.Unit, symbol code.Symbol, line int, isCopy bool) (places []code.Place) {
	lines := u.Own.(*compiledFile).lineMap(x.Module(u), symbol)
	if from, ok := lines.origins.at(line); ok {
		origin := code.Symbol{Class: from.class, SourceFile: from.file, Near: symbol.Near}
		for _, file := range filesOf(x, origin) {
			if holders := holding(file, from.line); len(holders) > 0 {
				places = append(places, code.Place{Element: &holders[0].Element, Line: from.line})
				break
			}
		}
	}
	if call, ok := lines.calls.at(line); ok && !isCopy {
		m, whole := methodAt(u, symbol, call.line)
		if m == nil {
			return nil // The class file is of another version of the source.
		}
		places = append(places, code.Place{Element: &m.Element, Line: call.line, Whole: whole})
	}
	return places
}

// holding returns the elements with code that hold a line, innermost first. With no line it returns all.
func holding(u *jvm.Unit, line int) (methods []*jvm.Method) {
	for _, c := range u.Classes {
		for _, m := range c.Methods {
			if !m.Abstract && (line <= 0 || m.Holds(line)) {
				methods = append(methods, m)
			}
		}
	}
	slices.SortFunc(methods, func(a, b *jvm.Method) int { return int(b.Whole.Start - a.Whole.Start) })
	return methods
}

func isLocal(c *jvm.Class) bool {
	for ; c != nil; c = c.Outer {
		if c.Holder != nil {
			return true
		}
	}
	return false
}

// methodAt returns the element behind a line of a compiled method, and whether that is the element's own.
func methodAt(u *jvm.Unit, symbol code.Symbol, line int) (m *jvm.Method, whole bool) {
	if strings.HasPrefix(symbol.Name, "access$") {
		return nil, false
	}
	class, holders := strings.TrimSuffix(symbol.Class, "$DefaultImpls"), holding(u, line)
	isDeclared := slices.ContainsFunc(u.Classes, func(c *jvm.Class) bool { return c.Name == class && !isLocal(c) })
	if line <= 0 && !isDeclared {
		return nil, false
	}
	if strings.Contains(symbol.Name, "lambda$") || strings.Contains(symbol.Name, "lambda-") {
		return lambdaHolder(holders, symbol, line), false
	}
	own := slices.DeleteFunc(slices.Clone(holders), func(m *jvm.Method) bool {
		// The state of a companion lies in the class around it.
		inClass := m.Class.Name == class || symbol.Name == "<clinit>" && m.Owner.Outer != nil && m.Owner.Outer.Companion == m.Owner && m.Owner.Outer.Name == class
		return isDeclared && !inClass || !isDeclared && !isLocal(m.Owner) || !compilesTo(m, symbol.Name)
	})
	switch {
	case len(own) > 0 && line > 0, len(own) == 1 && (own[0].Kind == code.KindMethod || own[0].Kind == code.KindConstructor):
		return own[0], isWhole(own[0], symbol)
	case isDeclared || symbol.Name == "<clinit>":
		return nil, false
	}
	// The constructor of an object works out what its holder hands to the superclass.
	m = lambdaHolder(holders, symbol, line)
	if m != nil && symbol.Name != "<init>" && !strings.HasPrefix(symbol.Name, "invoke") && inLocalClass(u, m, line) {
		return nil, false // An accessor or a delegating method that the compiler gave an object.
	}
	return m, false
}

// compilesTo reports whether an element has code in a JVM method of that name.
func compilesTo(m *jvm.Method, name string) bool {
	switch {
	case name == "<clinit>":
		return m.Kind == code.KindStaticInitializer
	case name == "<init>" || strings.HasPrefix(name, "constructor-impl"):
		return m.Kind == code.KindConstructor || m.Kind == code.KindInitializer
	case m.Kind != code.KindMethod || partsOf(m).isBlock:
		return false
	case m.Holder != nil:
		return slices.Contains(words(name)[1:], m.Name)
	}
	// After the name come a hash for value classes, the module for what is internal, and such as "$default".
	rest, ok := strings.CutPrefix(name, m.CompiledName())
	return ok && (rest == "" || rest[0] == '-' || rest[0] == '$')
}

func isWhole(m *jvm.Method, symbol code.Symbol) bool {
	return (m.Kind == code.KindMethod || m.Kind == code.KindConstructor || m.Name == "<init>") &&
		!strings.HasSuffix(symbol.Name, "$default") && !strings.HasSuffix(symbol.Descriptor, "/DefaultConstructorMarker;)V")
}

// words splits a compiled name into those of the declarations that it was made from.
func words(name string) []string {
	all := strings.Split(name, "$")
	for i, word := range all {
		word, _, _ = strings.Cut(word, "-")
		all[i] = strings.TrimSuffix(word, "_delegate")
	}
	return all
}

// lambdaHolder prefers an element that the lambda is named after.
func lambdaHolder(holders []*jvm.Method, symbol code.Symbol, line int) *jvm.Method {
	// The line that starts a Kotest block also runs when the block is only registered.
	holders = slices.DeleteFunc(holders, func(m *jvm.Method) bool {
		return partsOf(m).isBlock && line == m.StartLine && (symbol.Name != "invokeSuspend" || partsOf(m.Holder).isBlock && m.EndLine > line)
	})
	names := words(symbol.Class + "$" + symbol.Name)[1:]
	named := slices.DeleteFunc(slices.Clone(holders), func(m *jvm.Method) bool {
		return m.Kind == code.KindConstructor || !slices.Contains(names, m.CompiledName())
	})
	switch {
	case len(named) == 1 || len(named) > 1 && line > 0:
		return named[0]
	case len(holders) > 0 && line > 0:
		return holders[0]
	}
	return nil
}

// inLocalClass reports whether a line of an element belongs to a local class, but to none of its functions.
func inLocalClass(u *jvm.Unit, m *jvm.Method, line int) bool {
	return m.Kind != code.KindMethod && isLocal(m.Owner) ||
		slices.ContainsFunc(u.Classes, func(c *jvm.Class) bool { return c.Holder == m && c.Line <= line && line <= c.EndLine })
}
