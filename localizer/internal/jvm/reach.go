package jvm

import (
	"slices"
	"strings"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Bounds on Reach. docs/sources.md states them.
const (
	maxReachDepth = 8
	maxReached    = 300
	// maxGuesses bounds the overrides that one call leads to when the test creates none of them.
	maxGuesses    = 8
	maxSubclasses = 500
)

// Reach follows the calls in source from a test and from its class's set-up, nearest first. Calls
// made by the set-up come after the test's own. With a nil test it follows the set-up alone.
func (x *Index) Reach(testClass *code.Class, test *code.Element) []code.Reach {
	c, m := x.class(testClass), x.method(test)
	if c == nil && m == nil {
		return nil
	}
	if c == nil {
		c = m.Owner
	}
	s := search{x: x, Hierarchy: x.hierarchy(), created: map[*Class][]*Class{}}
	var roots []*Method
	if m != nil {
		roots = append(roots, m)
		// c may have inherited the inner class that holds the test.
		for inner, held := m.Owner, !m.Owner.Static; held && !s.extends(c, inner); inner, held = inner.Outer, !inner.Static {
			s.create(inner)
			roots = append(roots, s.setUp(inner, m)...)
		}
	}
	for ; c != nil; c = c.Outer {
		s.create(c)
		roots = append(roots, s.setUp(c, m)...)
		if c.Static {
			break
		}
	}
	// An object is often created deep in a factory and used by the test itself. The first search
	// finds what is created, so that the second knows which overrides run.
	s.searchMemory = searchMemories.Get().(*searchMemory)
	defer s.release()
	if s.run(roots); s.guessed {
		s.run(roots)
	}
	return append([]code.Reach(nil), s.reached...)
}

// searchMemory serves one search after another, since a run may have thousands of failed tests.
type searchMemory struct {
	reached []code.Reach
	seen    map[*Method]bool
}

var searchMemories = sync.Pool{New: func() any { return &searchMemory{seen: map[*Method]bool{}} }}

func (m *searchMemory) reset() {
	clear(m.reached)
	clear(m.seen)
	m.reached = m.reached[:0]
}

func (m *searchMemory) release() {
	m.reset()
	searchMemories.Put(m)
}

type search struct {
	*Hierarchy
	*searchMemory
	x *Index
	// created holds, for each class, the kinds of it that the reached code creates.
	created map[*Class][]*Class
	// guessed is set once a call had more than one possible target.
	guessed bool
}

func (s *search) create(c *Class) {
	if !slices.Contains(s.created[c], c) {
		for _, ancestor := range s.Lineage(c) {
			s.created[ancestor] = append(s.created[ancestor], c)
		}
	}
}

// setUp returns what runs before a test: set-up methods, providers of its arguments, constructors
// and initializers.
func (s *search) setUp(c *Class, test *Method) []*Method {
	var providers []string
	if test != nil {
		if a, ok := Annotated(test.Annotations, "MethodSource", "Test"); ok {
			providers = a.Values
			if len(providers) == 0 && a.Name == "MethodSource" {
				providers = []string{test.Name}
			}
		}
	}
	r := s.roster(c)
	methods := r.setUps
	if len(providers) > 0 {
		methods = r.methods
	}
	var roots []*Method
	for _, m := range methods {
		provider, _ := Annotated(m.Annotations, "DataProvider")
		provides := slices.ContainsFunc(providers, func(name string) bool {
			return leadingName(name[strings.IndexByte(name, '#')+1:]) == m.Name || slices.Contains(provider.Values, name)
		})
		if m != test && (provides || m.setsUp()) {
			roots = append(roots, m)
		}
	}
	return append(roots, r.builders...)
}

func (s *search) run(roots []*Method) {
	s.reset()
	for _, m := range roots {
		s.seen[m] = true
	}
	level := roots
	for depth := 1; depth <= maxReachDepth && len(level) > 0; depth++ {
		bodies := make([]*body, len(level))
		for i, m := range level {
			bodies[i] = s.x.body(m)
			for _, c := range bodies[i].creates {
				s.create(c)
			}
		}
		var next []*Method
		for i, caller := range level {
			for _, call := range bodies[i].calls {
				for _, m := range s.x.withTwins(s.targets(call)) {
					if m == nil || m.Abstract || s.seen[m] {
						continue
					}
					s.seen[m] = true
					next = append(next, m)
					s.reached = append(s.reached, code.Reach{Element: &m.Element, Caller: &caller.Element, Line: call.line})
					if len(s.reached) == maxReached {
						return
					}
				}
			}
		}
		level = next
	}
}

// targets returns the methods that a call can run. It may hold nils.
func (s *search) targets(c call) []*Method {
	if c.receiver == nil || len(s.subs[c.receiver]) == 0 {
		return []*Method{c.method}
	}
	s.guessed = true
	var targets []*Method
	for _, created := range s.created[c.receiver] {
		targets = append(targets, s.implementation(created, c.method))
	}
	if len(targets) > 0 {
		return targets
	}
	// Nothing in reach creates the receiver, so a framework may: any production class will do.
	targets = append(targets, c.method)
	subs := slices.Clone(s.subs[c.receiver])
	for i := 0; i < len(subs) && i < maxSubclasses && len(targets) <= maxGuesses; i++ {
		if subs[i].Test {
			continue
		}
		if m := s.implementation(subs[i], c.method); m != nil && !slices.Contains(targets, m) {
			targets = append(targets, m)
		}
		subs = append(subs, s.subs[subs[i]]...)
	}
	return targets
}
