package java

import (
	"slices"
	"strings"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// hierarchy ties the files of an index together. It does not change once it is built.
type hierarchy struct {
	classes map[string][]*class
	// supers lines up with each class's own, and has nil for one outside the project.
	supers, subs map[*class][]*class
	// tests holds the named test classes by their simple names.
	tests map[string][]*class
	// rosters and spelled spare each of a class's thousands of tests from searching it again.
	rosters   memo[*class, *roster]
	spelled   memo[string, []*class]
	annotated memo[*class, []annotation]

	findLaunchers  sync.Once
	foundLaunchers []*class
}

func newHierarchy(files []file, classes map[string][]*class) *hierarchy {
	h := &hierarchy{classes: classes, supers: map[*class][]*class{}, subs: map[*class][]*class{}, tests: map[string][]*class{}}
	for _, f := range files {
		for _, c := range f.unit.classes {
			for _, super := range h.supersOf(c) {
				if super != nil {
					h.subs[super] = append(h.subs[super], c)
				}
			}
			if c.Test && c.name != "" {
				h.tests[c.name] = append(h.tests[c.name], c)
			}
		}
	}
	return h
}

// supersOf fills in h.supers while the hierarchy is built, as one class's depend on another's.
func (h *hierarchy) supersOf(c *class) []*class {
	supers, ok := h.supers[c]
	if ok || len(c.supers) == 0 {
		return supers
	}
	supers = make([]*class, len(c.supers))
	h.supers[c] = supers
	for i, ref := range c.supers {
		if super := h.find(c.unit, scope{c.outer, c.holder}, ref.name); super != c {
			supers[i] = super
		}
	}
	return supers
}

// lineage returns c, its superclasses, and then all their interfaces.
func (h *hierarchy) lineage(c *class) []*class {
	all := []*class{c}
	for _, interfaces := range []bool{false, true} {
		for i := 0; i < len(all); i++ {
			for _, super := range h.supersOf(all[i]) {
				if super != nil && (super.kind == interfaceClass) == interfaces && !slices.Contains(all, super) {
					all = append(all, super)
				}
			}
		}
	}
	return all
}

func (h *hierarchy) superclass(c *class) *class {
	if supers := h.supersOf(c); len(supers) > 0 && supers[0] != nil && supers[0].kind != interfaceClass {
		return supers[0]
	}
	return nil
}

func (h *hierarchy) extends(c, super *class) bool {
	return c == super || slices.Contains(h.lineage(c), super)
}

// scope is a place in the source: a class, and maybe one of its methods.
type scope struct {
	class  *class
	method *method
}

func (s scope) outer() scope { return scope{s.class.outer, s.class.holder} }

// typeParam returns the bound of a type variable.
func (s scope) typeParam(name string) (typeRef, bool) {
	for ; s.class != nil; s = s.outer() {
		if s.method != nil {
			if i := indexOf(s.method.typeParams, name); i >= 0 {
				return s.method.typeParams[i].typ, true
			}
		}
		if i := indexOf(s.class.typeParams, name); i >= 0 {
			return s.class.typeParams[i].typ, true
		}
	}
	return typeRef{}, false
}

func indexOf(list []variable, name string) int {
	return slices.IndexFunc(list, func(v variable) bool { return v.name == name })
}

// find returns the project's class that a simple or qualified name means at a place, or nil.
func (h *hierarchy) find(u *unit, s scope, name string) *class {
	first, rest, _ := strings.Cut(name, ".")
	if first == "" || slices.Contains(primitiveNames, first) {
		return nil
	}
	if c := h.findSimple(u, s, first); c != nil {
		return h.descend(c, rest)
	}
	return h.findQualified(u, name)
}

var primitiveNames = []string{"byte", "short", "char", "int", "long", "float", "double", "boolean", "void"}

func (h *hierarchy) findSimple(u *unit, s scope, name string) *class {
	for ; s.class != nil; s = s.outer() {
		for _, c := range s.class.nested {
			if c.name == name && c.holder != nil && c.holder == s.method {
				return c
			}
		}
		if c := h.member(s.class, name); c != nil {
			return c
		}
	}
	for _, i := range u.imports {
		if i.name == name {
			return h.findQualified(u, qualify(i.from, name))
		}
	}
	if c := h.topLevel(u, qualify(u.pkg, name)); c != nil {
		return c
	}
	for _, i := range u.imports {
		if i.name != "*" {
			continue
		}
		if c := h.findQualified(u, qualify(i.from, name)); c != nil {
			return c
		}
	}
	return nil
}

func (h *hierarchy) findQualified(u *unit, name string) *class {
	for end := strings.IndexByte(name, '.'); end >= 0 && end < len(name); {
		end = indexFrom(name, end+1, ".")
		if c := h.topLevel(u, name[:end]); c != nil {
			return h.descend(c, name[min(end+1, len(name)):])
		}
	}
	return nil
}

// topLevel prefers the class in the module of the file that names it.
func (h *hierarchy) topLevel(u *unit, name string) *class {
	classes := h.classes[shape(name)]
	if len(classes) > 1 {
		classes = closest(classes, u.path)
	}
	if len(classes) == 0 {
		return nil
	}
	return classes[0]
}

func (h *hierarchy) descend(c *class, names string) *class {
	for c != nil && names != "" {
		var name string
		name, names, _ = strings.Cut(names, ".")
		c = h.member(c, name)
	}
	return c
}

func (h *hierarchy) member(of *class, name string) *class {
	for _, ancestor := range h.lineage(of) {
		for _, c := range ancestor.nested {
			if c.name == name && c.holder == nil {
				return c
			}
		}
	}
	return nil
}

// implementation returns the method that runs when m is called on an instance of c, or nil.
func (h *hierarchy) implementation(c *class, m *method) *method {
	for _, ancestor := range h.lineage(c) {
		var loose *method
		for _, candidate := range ancestor.methods {
			switch {
			case candidate.abstract || candidate.Name != m.Name || candidate.Kind != code.KindMethod:
			case slices.Equal(candidate.Parameters, m.Parameters):
				return candidate
			case loose == nil && candidate.owner != m.owner && overrides(candidate, m):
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
func overrides(m, super *method) bool {
	return m.Name == super.Name && slices.EqualFunc(m.params, super.params, func(p, q variable) bool {
		if _, generic := (scope{super.owner, super}).typeParam(q.typ.name); generic {
			return p.typ.dims >= q.typ.dims && (p.typ.dims > 0 || !slices.Contains(primitiveNames, p.typ.name))
		}
		return lastName(p.typ.name) == lastName(q.typ.name) && p.typ.dims == q.typ.dims
	})
}
