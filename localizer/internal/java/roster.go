package java

import (
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// roster sorts the methods of a test class by what they do for its tests.
type roster struct {
	// methods have a body. Inherited ones count, unless they are overridden.
	methods               []*method
	byName, byDisplayName map[string][]*method
	// repeated are the parameterized and repeated tests, and setUps run before each test.
	repeated, setUps []*method
	// builders are the constructors and initializers, those of superclasses in test code too.
	builders []*method
}

// Cucumber's Given and When steps lead up to the one that fails.
var setUpAnnotations = []string{"BeforeEach", "BeforeAll", "Before", "BeforeClass", "BeforeMethod", "BeforeTest", "Parameters", "Given", "When"}

func (h *hierarchy) roster(c *class) *roster { return h.rosters.get(c, h.newRoster) }

func (h *hierarchy) newRoster(c *class) *roster {
	r := &roster{byName: map[string][]*method{}, byDisplayName: map[string][]*method{}}
	seen := map[string]bool{}
	for _, ancestor := range h.lineage(c) {
		for _, m := range ancestor.methods {
			if m.Kind != code.KindMethod && ancestor.Test {
				r.builders = append(r.builders, m)
			}
			if m.Kind != code.KindMethod || m.abstract {
				continue
			}
			if signature := m.Signature(); !seen[signature] || m.private {
				seen[signature] = true
				r.add(m)
			}
		}
	}
	return r
}

func (r *roster) add(m *method) {
	r.methods = append(r.methods, m)
	r.byName[m.Name] = append(r.byName[m.Name], m)
	r.byDisplayName[m.displayName()] = append(r.byDisplayName[m.displayName()], m)
	if _, ok := annotated(m.annotations, "ParameterizedTest", "RepeatedTest"); ok {
		r.repeated = append(r.repeated, m)
	}
	if m.setsUp() {
		r.setUps = append(r.setUps, m)
	}
}

func (m *method) setsUp() bool {
	_, ok := annotated(m.annotations, setUpAnnotations...)
	return ok || m.Name == "setUp" && len(m.params) == 0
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
