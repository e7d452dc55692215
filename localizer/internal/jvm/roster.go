package jvm

import (
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// roster sorts the methods of a test class by what they do for its tests.
type roster struct {
	// methods have a body. Inherited ones count, unless they are overridden.
	methods               []*Method
	byName, byDisplayName map[string][]*Method
	// repeated are the parameterized and repeated tests, and setUps run before each test.
	repeated, setUps []*Method
	// sentences have names with blanks or marks in them.
	sentences []*Method
	// builders are the constructors and initializers, those of superclasses in test code too.
	builders []*Method
}

// Cucumber's Given and When steps lead up to the one that fails.
var setUpAnnotations = []string{"BeforeEach", "BeforeAll", "Before", "BeforeClass", "BeforeMethod", "BeforeTest", "Parameters", "Given", "When"}

func (h *Hierarchy) roster(c *Class) *roster { return h.rosters.get(c, h.newRoster) }

func (h *Hierarchy) newRoster(c *Class) *roster {
	r := &roster{byName: map[string][]*Method{}, byDisplayName: map[string][]*Method{}}
	seen := map[string]bool{}
	for _, ancestor := range withCompanions(h.Lineage(c)) {
		for _, m := range ancestor.Methods {
			if m.Kind != code.KindMethod && ancestor.Test {
				r.builders = append(r.builders, m)
			}
			if m.Kind != code.KindMethod || m.Abstract {
				continue
			}
			if signature := m.Signature(); !seen[signature] || m.Private {
				seen[signature] = true
				r.add(m)
			}
		}
	}
	return r
}

// withCompanions adds the objects that hold what would be static members.
func withCompanions(classes []*Class) []*Class {
	for _, c := range classes {
		if c.Companion != nil {
			classes = append(classes, c.Companion)
		}
	}
	return classes
}

func (r *roster) add(m *Method) {
	r.methods = append(r.methods, m)
	r.byName[m.Name] = append(r.byName[m.Name], m)
	r.byDisplayName[m.displayName()] = append(r.byDisplayName[m.displayName()], m)
	if _, ok := Annotated(m.Annotations, "ParameterizedTest", "RepeatedTest"); ok {
		r.repeated = append(r.repeated, m)
	}
	if leadingName(m.Name) != m.Name {
		r.sentences = append(r.sentences, m)
	}
	if m.setsUp() {
		r.setUps = append(r.setUps, m)
	}
}

func (m *Method) setsUp() bool {
	_, ok := Annotated(m.Annotations, setUpAnnotations...)
	return ok || m.Name == "setUp" && len(m.Params) == 0
}

// memo remembers what a function gave. Its zero value is ready for concurrent use.
type memo[K comparable, V any] struct{ known sync.Map }

func (m *memo[K, V]) get(key K, compute func(K) V) V {
	value, ok := m.known.Load(key)
	if !ok {
		value, _ = m.known.LoadOrStore(key, compute(key))
	}
	return value.(V)
}
