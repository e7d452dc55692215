package trace

import (
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Match gives for each of tests its trace, or nil. No two tests get one trace, except that
// failures of a class's set-up share that set-up's. Pass all the tests that are known: where
// several have one name, that is what tells them apart.
func (s *Set) Match(tests []testrun.Test) []*Trace {
	m := matcher{tests: tests, matches: make([]*Trace, len(tests)), taken: map[*Trace]bool{}}
	byClass := map[string][]int{}
	var classes []string
	for i, test := range tests {
		if byClass[test.Class] == nil {
			classes = append(classes, test.Class)
		}
		byClass[test.Class] = append(byClass[test.Class], i)
	}
	for _, index := range []func() map[string][]*Trace{s.byClass, s.byAlias} {
		classes = slices.DeleteFunc(classes, func(class string) bool {
			return !slices.ContainsFunc(byClass[class], func(i int) bool { return m.matches[i] == nil })
		})
		if len(classes) == 0 {
			break
		}
		traces := index()
		for _, class := range classes {
			found := traces[class]
			if bare, _, suffixed := strings.Cut(class, "("); found == nil && suffixed {
				found = traces[bare] // Surefire's reportNameSuffix
			}
			m.matchClass(byClass[class], found)
		}
	}
	return m.matches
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
func (m *matcher) matchClass(tests []int, traces []*Trace) {
	byFolder := map[string][]int{}
	var folders []string
	for _, i := range tests {
		folder := ""
		if run := m.tests[i].Run; run != nil {
			folder = filepath.Dir(run.Report)
		}
		if byFolder[folder] == nil {
			folders = append(folders, folder)
		}
		byFolder[folder] = append(byFolder[folder], i)
	}
	for _, folder := range folders {
		own := traces
		if len(folders) > 1 {
			own = slices.DeleteFunc(slices.Clone(traces), func(t *Trace) bool {
				origin := t.origin()
				return slices.ContainsFunc(folders, func(other string) bool { return shared(other, origin) > shared(folder, origin) })
			})
		}
		m.matchModule(byFolder[folder], own)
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

// shared counts the steps from one folder to the next that two paths have in common. Their roots
// may differ, since tests can run in a copy of the project.
func shared(a, b string) int {
	b = filepath.ToSlash(b) + "/"
	names := strings.Split(filepath.ToSlash(a), "/")
	n := 0
	for i := 1; i < len(names); i++ {
		if strings.Contains(b, "/"+names[i-1]+"/"+names[i]+"/") {
			n++
		}
	}
	return n
}

func (m *matcher) matchModule(tests []int, traces []*Trace) {
	// Failures choose first, since their stacks say which method they are.
	slices.SortStableFunc(tests, func(a, b int) int { return priority(m.tests[b]) - priority(m.tests[a]) })
	for _, way := range spellings {
		tests = slices.DeleteFunc(slices.Clone(tests), func(i int) bool { return m.matches[i] != nil })
		if len(tests) == 0 {
			return
		}
		byName := map[string][]*Trace{}
		for _, t := range traces {
			if !t.SetUp && !m.taken[t] {
				for _, name := range way.ofTrace(t.names()) {
					byName[name] = append(byName[name], t)
				}
			}
		}
		delete(byName, "")
		for _, i := range tests {
			name := way.ofReport(m.tests[i].Name)
			for len(byName[name]) > 0 && m.taken[byName[name][0]] {
				byName[name] = byName[name][1:]
			}
			if best := m.best(m.tests[i], byName[name]); best != nil {
				m.matches[i], m.taken[best] = best, true
			}
		}
	}
	for _, i := range tests {
		if m.matches[i] == nil && m.tests[i].Status == testrun.Failed {
			m.matches[i] = failedSetUp(m.tests[i], traces)
		}
	}
}

func priority(test testrun.Test) int {
	return [...]int{testrun.Failed: 2, testrun.Flaky: 1, testrun.Passed: 1, testrun.Skipped: 0}[test.Status]
}

// best picks, among traces of the test's name, the first that fits it most.
func (m *matcher) best(test testrun.Test, traces []*Trace) *Trace {
	var best *Trace
	bestScore := -1
	for _, t := range traces {
		if m.taken[t] || !fitsRow(test.Name, t.names()) {
			continue
		}
		score := 0
		if onStack(test, t.Method) {
			score += 2
		}
		if agrees(test.Status, t.Outcome) {
			score++
		}
		if score > bestScore {
			best, bestScore = t, score
		}
		if score > 0 && test.Failure == nil {
			break
		}
	}
	return best
}

func agrees(status testrun.Status, outcome Outcome) bool {
	switch status {
	case testrun.Failed:
		return outcome == Failed || outcome == Unfinished
	case testrun.Skipped:
		return outcome == Skipped
	default:
		return outcome == Passed
	}
}

func onStack(test testrun.Test, method string) bool {
	if test.Failure == nil {
		return false
	}
	for _, throwable := range test.Failure.Chain {
		for _, frame := range throwable.Frames {
			if frame.Method == method || strings.HasPrefix(frame.Method, "lambda$"+method+"$") {
				return true
			}
		}
	}
	return false
}

// failedSetUp finds the set-up that a failure stands for: the method that it names, such as a
// failed argument provider's test or TestNG's @BeforeClass, or else the class's.
func failedSetUp(test testrun.Test, traces []*Trace) *Trace {
	var class *Trace
	for _, t := range traces {
		switch {
		case !t.SetUp:
		case t.Method != "" && (t.Method == identifier(test.Name) || t.Display == test.Name || onStack(test, t.Method)):
			return t
		case class == nil && (t.Method == "" || test.Name == "" || test.Name == "initializationError"):
			class = t
		}
	}
	return class
}
