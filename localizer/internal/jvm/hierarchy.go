package jvm

import (
	"slices"
	"strings"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Hierarchy ties the files of an index together. It does not change once it is built.
type Hierarchy struct {
	classes map[string][]*Class
	// supers lines up with each class's own, and has nil for one outside the project.
	supers, subs map[*Class][]*Class
	// tests holds the named test classes by their simple names.
	tests map[string][]*Class
	// rosters and spelled spare each of a class's thousands of tests from searching it again.
	rosters   memo[*Class, *roster]
	spelled   memo[string, []*Class]
	annotated memo[*Class, []Annotation]

	// named holds the methods by their names. It is made when it is first needed.
	named func() map[string][]*Method

	findLaunchers  sync.Once
	foundLaunchers []*Class
}

func newHierarchy(files []file, classes map[string][]*Class) *Hierarchy {
	h := &Hierarchy{classes: classes, supers: map[*Class][]*Class{}, subs: map[*Class][]*Class{}, tests: map[string][]*Class{}}
	h.named = sync.OnceValue(func() map[string][]*Method {
		named := map[string][]*Method{}
		for _, f := range files {
			for _, c := range f.unit.Classes {
				for _, m := range c.Methods {
					named[m.Name] = append(named[m.Name], m)
				}
			}
		}
		return named
	})
	for _, f := range files {
		for _, c := range f.unit.Classes {
			for _, super := range h.SupersOf(c) {
				if super != nil {
					h.subs[super] = append(h.subs[super], c)
				}
			}
			if c.Test && c.Declared != "" {
				h.tests[c.Declared] = append(h.tests[c.Declared], c)
			}
		}
	}
	return h
}

// Named returns the project's methods and initializers of one name. The caller must not change the slice.
func (h *Hierarchy) Named(name string) []*Method { return h.named()[name] }

// SupersOf fills in h.supers while the hierarchy is built, as one class's depend on another's.
func (h *Hierarchy) SupersOf(c *Class) []*Class {
	supers, ok := h.supers[c]
	if ok || len(c.Supers) == 0 {
		return supers
	}
	supers = make([]*Class, len(c.Supers))
	h.supers[c] = supers
	for i, ref := range c.Supers {
		if super := h.Find(c.Unit, Scope{c.Outer, c.Holder}, ref.Name); super != c {
			supers[i] = super
		}
	}
	return supers
}

// Lineage returns c, its superclasses, and then all their interfaces.
func (h *Hierarchy) Lineage(c *Class) []*Class {
	all := []*Class{c}
	for _, interfaces := range []bool{false, true} {
		for i := 0; i < len(all); i++ {
			for _, super := range h.SupersOf(all[i]) {
				if super != nil && (super.Kind == InterfaceClass) == interfaces && !slices.Contains(all, super) {
					all = append(all, super)
				}
			}
		}
	}
	return all
}

// Superclass returns nil for one outside the project.
func (h *Hierarchy) Superclass(c *Class) *Class {
	if supers := h.SupersOf(c); len(supers) > 0 && supers[0] != nil && supers[0].Kind != InterfaceClass {
		return supers[0]
	}
	return nil
}

func (h *Hierarchy) extends(c, super *Class) bool {
	return c == super || slices.Contains(h.Lineage(c), super)
}

// Scope is a place in the source: a class, and maybe one of its methods.
type Scope struct {
	Class  *Class
	Method *Method
}

func (s Scope) outer() Scope { return Scope{s.Class.Outer, s.Class.Holder} }

// TypeParam returns the bound of a type variable.
func (s Scope) TypeParam(name string) (TypeRef, bool) {
	for ; s.Class != nil; s = s.outer() {
		if s.Method != nil {
			if i := indexOf(s.Method.TypeParams, name); i >= 0 {
				return s.Method.TypeParams[i].Type, true
			}
		}
		if i := indexOf(s.Class.TypeParams, name); i >= 0 {
			return s.Class.TypeParams[i].Type, true
		}
	}
	return TypeRef{}, false
}

func indexOf(list []Variable, name string) int {
	return slices.IndexFunc(list, func(v Variable) bool { return v.Name == name })
}

// Find returns the project's class that a simple or qualified name means at a place, or nil.
func (h *Hierarchy) Find(u *Unit, s Scope, name string) *Class {
	first, rest, _ := strings.Cut(name, ".")
	if first == "" || slices.Contains(primitiveNames, first) {
		return nil
	}
	if c := h.findSimple(u, s, first); c != nil {
		return h.descend(c, rest)
	}
	return h.FindQualified(u, name)
}

var primitiveNames = []string{"byte", "short", "char", "int", "long", "float", "double", "boolean", "void"}

func (h *Hierarchy) findSimple(u *Unit, s Scope, name string) *Class {
	for ; s.Class != nil; s = s.outer() {
		for _, c := range s.Class.Nested {
			if c.Declared == name && c.Holder != nil && c.Holder == s.Method {
				return c
			}
		}
		if c := h.Member(s.Class, name); c != nil {
			return c
		}
	}
	for _, i := range u.Imports {
		if i.Name == name {
			return h.FindQualified(u, Qualify(i.From, name))
		}
	}
	if c := h.topLevel(u, Qualify(u.Package, name)); c != nil {
		return c
	}
	for _, i := range u.Imports {
		if i.Name != "*" {
			continue
		}
		if c := h.FindQualified(u, Qualify(i.From, name)); c != nil {
			return c
		}
	}
	return nil
}

// FindQualified is [Hierarchy.Find] for a name that starts with its package.
func (h *Hierarchy) FindQualified(u *Unit, name string) *Class {
	for end := strings.IndexByte(name, '.'); end >= 0 && end < len(name); {
		end = IndexFrom(name, end+1, ".")
		if c := h.topLevel(u, name[:end]); c != nil {
			return h.descend(c, name[min(end+1, len(name)):])
		}
	}
	return nil
}

// topLevel prefers the class in the module of the file that names it.
func (h *Hierarchy) topLevel(u *Unit, name string) *Class {
	classes := h.classes[shape(name)]
	if len(classes) > 1 {
		classes = closest(classes, u.Path)
	}
	if len(classes) == 0 {
		return nil
	}
	return classes[0]
}

func (h *Hierarchy) descend(c *Class, names string) *Class {
	for c != nil && names != "" {
		var name string
		name, names, _ = strings.Cut(names, ".")
		c = h.Member(c, name)
	}
	return c
}

// Member returns the nested class that a class declares or inherits, or nil.
func (h *Hierarchy) Member(of *Class, name string) *Class {
	for _, ancestor := range h.Lineage(of) {
		for _, c := range ancestor.Nested {
			if c.Declared == name && c.Holder == nil {
				return c
			}
		}
	}
	return nil
}

// implementation returns the method that runs when m is called on an instance of c, or nil.
func (h *Hierarchy) implementation(c *Class, m *Method) *Method {
	for _, ancestor := range h.Lineage(c) {
		var loose *Method
		for _, candidate := range ancestor.Methods {
			switch {
			case candidate.Abstract || candidate.Name != m.Name || candidate.Kind != code.KindMethod:
			case slices.Equal(candidate.Parameters, m.Parameters):
				return candidate
			case loose == nil && candidate.Owner != m.Owner && overrides(candidate, m):
				loose = candidate
			}
		}
		if loose != nil {
			return loose
		}
	}
	return nil
}

// overrides compares parameters by name. One whose type is a variable matches any.
func overrides(m, super *Method) bool {
	return m.Name == super.Name && slices.EqualFunc(m.Params, super.Params, func(p, q Variable) bool {
		if _, generic := (Scope{super.Owner, super}).TypeParam(q.Type.Name); generic {
			return p.Type.Dims >= q.Type.Dims && (p.Type.Dims > 0 || !slices.Contains(primitiveNames, p.Type.Name))
		}
		return LastName(p.Type.Name) == LastName(q.Type.Name) && p.Type.Dims == q.Type.Dims
	})
}
