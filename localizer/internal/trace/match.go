package trace

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Match gives for each of tests its trace, or nil. No two tests get one trace, except that
// failures of a class's set-up share that set-up's. Pass all the tests that are known: where
// several have one name, that is what tells them apart. The only error is ctx's.
func (s *Set) Match(ctx context.Context, tests []testrun.Test) ([]*Trace, error) {
	m := matcher{tests: tests, matches: make([]*Trace, len(tests)), taken: map[*Trace]bool{}}
	members := map[group][]int{}
	var groups []group
	for i, test := range tests {
		g := groupOf(test)
		if members[g] == nil {
			groups = append(groups, g)
		}
		members[g] = append(members[g], i)
	}
	byAlias := sync.OnceValue(s.byAlias)
	for _, way := range []struct {
		index func() map[string][]*Trace
		find  func(group, map[string][]*Trace) []*Trace
	}{{s.byClass, group.candidates}, {byAlias, group.candidates}, {byAlias, group.namedBySuite}} {
		groups = slices.DeleteFunc(groups, func(g group) bool {
			return !slices.ContainsFunc(members[g], func(i int) bool { return m.matches[i] == nil })
		})
		if len(groups) == 0 {
			break
		}
		traces := way.index()
		for _, g := range groups {
			if m.matchClass(ctx, members[g], way.find(g, traces)); ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	return m.matches, ctx.Err()
}

func (s *Set) byClass() map[string][]*Trace {
	index := map[string][]*Trace{}
	for _, t := range s.Traces {
		index[t.Class] = append(index[t.Class], t)
	}
	return index
}

// byAlias indexes traces by what else reports call their classes.
func (s *Set) byAlias() map[string][]*Trace {
	type place struct {
		container *scope
		class     string
	}
	index := map[string][]*Trace{}
	aliases := map[place][]string{}
	for _, t := range s.Traces {
		at := place{t.names().parent, t.Class}
		if t.SetUp {
			at.container = t.scope
		}
		if aliases[at] == nil {
			aliases[at] = classAliases(t.Class, at.container)
		}
		for _, alias := range aliases[at] {
			index[alias] = append(index[alias], t)
		}
		// TestNG may report an inherited test under the class that declares it.
		if t.names().isTestNG() {
			for _, run := range t.Runs {
				if run.Method.Name == t.Method && run.Method.Class != t.Class {
					index[run.Method.Class] = append(index[run.Method.Class], t)
				}
			}
		}
	}
	return index
}

// names also serves a Trace that was not made by Read.
func (t *Trace) names() *scope {
	if t.scope == nil {
		return &scope{class: t.Class, method: t.Method, display: t.Display}
	}
	return t.scope
}

type matcher struct {
	tests   []testrun.Test
	matches []*Trace
	taken   map[*Trace]bool
}

// matchClass matches the tests of one class, given by index, module by module.
func (m *matcher) matchClass(ctx context.Context, tests []int, traces []*Trace) {
	byModule := map[string][]int{}
	var modules []string
	for _, i := range tests {
		module := m.tests[i].Run.ModuleKey()
		if byModule[module] == nil {
			modules = append(modules, module)
		}
		byModule[module] = append(byModule[module], i)
	}
	own, homes := map[string][]*Trace{}, map[string][]string{}
	for _, t := range traces {
		origin := t.origin()
		if homes[origin] == nil {
			homes[origin] = likeliestModules(modules, origin)
		}
		for _, module := range homes[origin] {
			own[module] = append(own[module], t)
		}
	}
	for _, module := range modules {
		m.matchModule(ctx, byModule[module], own[module])
	}
}

// origin is where the test's class was loaded from.
func (t *Trace) origin() string {
	i := sort.Search(len(t.Runs), func(i int) bool { return t.Runs[i].Method.Class >= t.Class })
	if i == len(t.Runs) || t.Runs[i].Method.Class != t.Class {
		return ""
	}
	return t.Runs[i].Method.Origin
}

// likeliestModules returns the modules that a class folder fits best: all, if it tells nothing.
func likeliestModules(modules []string, origin string) (likeliest []string) {
	best := 0
	for _, module := range modules {
		switch n := sharedEnd(module, origin); {
		case n > best:
			best, likeliest = n, []string{module}
		case n == best:
			likeliest = append(likeliest, module)
		}
	}
	return likeliest
}

// sharedEnd counts the last folders of module that lie on the way to origin. The first ones may
// differ, since tests can run in a copy of the project.
func sharedEnd(module, origin string) int {
	origin = filepath.ToSlash(origin) + "/"
	end, n := "/", 0
	for _, name := range slices.Backward(strings.Split(filepath.ToSlash(module), "/")) {
		if end = "/" + name + end; name == "" || !strings.Contains(origin, end) {
			break
		}
		n++
	}
	return n
}

func (m *matcher) matchModule(ctx context.Context, tests []int, traces []*Trace) {
	// Failures choose first, since their stacks say which method they are.
	slices.SortFunc(tests, func(a, b int) int { return cmp.Or(priority(m.tests[b])-priority(m.tests[a]), a-b) })
	unmatched := slices.Clone(tests)
	setUps := newSetUps(traces)
	ways := spellings
	if len(setUps.all) == 0 { // Otherwise a failure with no name is the set-up's.
		ways = append(slices.Clip(ways), nameless)
	}
	for _, way := range ways {
		unmatched = slices.DeleteFunc(unmatched, func(i int) bool { return m.matches[i] != nil })
		if len(unmatched) == 0 {
			return
		}
		m.matchSpelling(ctx, way, unmatched, traces)
	}
	for _, i := range unmatched {
		if m.matches[i] == nil && m.tests[i].Status == testrun.Failed && ctx.Err() == nil {
			m.matches[i] = setUps.of(m.tests[i])
		}
	}
}

func (m *matcher) matchSpelling(ctx context.Context, way spelling, tests []int, traces []*Trace) {
	byName := map[string][]*Trace{}
	for _, t := range traces {
		if !t.SetUp && !m.taken[t] && ctx.Err() == nil {
			for _, name := range way.ofTrace(t.names()) {
				if same := byName[name]; name != "" && (same == nil || same[len(same)-1] != t) {
					byName[name] = append(same, t)
				}
			}
		}
	}
	names, claims := make([]string, len(tests)), map[string]int{}
	for at, i := range tests {
		if ctx.Err() != nil {
			return
		}
		if names[at] = way.ofReport(m.tests[i].Name); byName[names[at]] != nil && m.tests[i].Status != testrun.Skipped {
			claims[names[at]]++
		}
	}
	indexed := map[string]*namesakes{}
	for at, i := range tests {
		if ctx.Err() != nil {
			return
		}
		name := names[at]
		if byName[name] == nil {
			continue
		}
		choice := indexed[name]
		if choice == nil {
			choice = newNamesakes(byName[name], m.taken)
		}
		if len(byName[name]) > 1 { // Most names are used once, and are not worth keeping.
			indexed[name] = choice
		}
		best := choice.best(m.tests[i])
		// Unless all tests of a name ran again, a pass may be another's and not this one's second try.
		unsure := claims[name] > len(byName[name]) || m.tests[i].Name == ""
		if best != nil && (!unsure || slices.Contains(outcomesLike(m.tests[i].Status), best.Outcome)) {
			m.matches[i], m.taken[best] = best, true
		}
	}
}

func priority(test testrun.Test) int {
	return [...]int{testrun.Failed: 2, testrun.Flaky: 1, testrun.Passed: 1, testrun.Skipped: 0}[test.Status]
}

// methodsOnStack yields the methods in a failure's stacks. A lambda stands for its method too.
func methodsOnStack(test testrun.Test) iter.Seq[string] {
	return func(yield func(string) bool) {
		if test.Failure == nil {
			return
		}
		for _, throwable := range test.Failure.Chain {
			for _, frame := range throwable.Frames {
				if !yield(frame.Method) {
					return
				}
				// The method's own name may hold a $.
				rest, isLambda := strings.CutPrefix(frame.Method, "lambda$")
				for end := 0; isLambda && end < len(rest); end++ {
					if rest[end] == '$' && !yield(rest[:end]) {
						return
					}
				}
			}
		}
	}
}
