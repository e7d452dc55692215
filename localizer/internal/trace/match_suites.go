package trace

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// group is the tests that a run puts under one class and, where that can tell them apart, one suite.
type group struct{ class, suite string }

func groupOf(test testrun.Test) group {
	if testrun.MayBeShared(test.Class) {
		return group{test.Class, test.Suite}
	}
	return group{class: test.Class}
}

// candidates returns the group's traces in an index by class.
func (g group) candidates(index map[string][]*Trace) []*Trace {
	found := index[g.class]
	if bare, _, suffixed := strings.Cut(g.class, "("); found == nil && suffixed {
		found = index[bare] // Surefire's reportNameSuffix
	}
	suite, _, _ := strings.Cut(g.suite, "(")
	if suite == "" || topLevel(suite) == topLevel(g.class) {
		return found
	}
	// Two classes can inherit one nested test, and two runners can run one scenario.
	own := slices.DeleteFunc(slices.Clone(found), func(t *Trace) bool { return !t.ranUnder(suite) })
	if len(own) > 0 {
		return own
	}
	if !testrun.IsClassName(suite) {
		return found
	}
	return slices.DeleteFunc(slices.Clone(found), (*Trace).isHosted)
}

// namedBySuite returns the traces of a group whose class is made up by the build tool, as Gradle's
// for a Cucumber feature is. Its suite then has the name that the framework gave.
func (g group) namedBySuite(index map[string][]*Trace) []*Trace {
	if testrun.IsClassName(g.class) {
		return nil
	}
	return index[g.suite]
}

func topLevel(class string) string {
	outer, _, _ := strings.Cut(class, "$")
	return outer
}

func (t *Trace) ranUnder(suite string) bool {
	for s := t.names(); s != nil; s = s.parent {
		if s.class == suite || s.display == suite {
			return true
		}
	}
	return false
}

// isHosted reports whether the test ran under another top-level class than its own.
func (t *Trace) isHosted() bool {
	for s := t.names().parent; s != nil; s = s.parent {
		if s.class != "" && topLevel(s.class) != topLevel(t.Class) {
			return true
		}
	}
	return false
}
