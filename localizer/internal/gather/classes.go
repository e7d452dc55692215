package gather

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/plan"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// classOverhead stands for the loading and set-up of a class, which reports leave out.
const classOverhead = 100 * time.Millisecond

// Class names a test class in one run. Two modules may have classes of one name.
type Class struct {
	Name string
	Run  *testrun.Run
}

// Classes returns the test classes that could be run again, as a plan sees them and, by their IDs,
// as a build does.
func (s *Suite) Classes(records store.Records) (planned []*plan.Class, named []Class) {
	// One class's results can be in several files of a folder.
	type place struct{ name, folder string }
	byPlace := map[place]*plan.Class{}
	for _, t := range s.Tests {
		if t.Status != testrun.Failed && t.Status != testrun.Passed {
			continue
		}
		runners := t.runners
		if t.Source == nil && t.onOwnStack() {
			runners = []*code.Class{nil}
		}
		record, traced := t.record(records)
		for _, runner := range runners {
			name := t.class()
			if runner != nil {
				name.Name = runner.Name
			}
			at := place{name.Name, filepath.Dir(t.Run.Report)}
			c := byPlace[at]
			if c == nil {
				c = &plan.Class{ID: len(named), Source: runner, Cost: classOverhead, Integration: t.Run.Integration()}
				byPlace[at], planned, named = c, append(planned, c), append(named, name)
			}
			c.Cost += t.Duration
			failed := t.Status == testrun.Failed
			if !failed && !t.MayBeOutdated {
				c.Passing += t.Duration
			}
			if failed && !c.Failed {
				c.Failed, c.Untraced = true, false
			}
			c.Untraced = c.Untraced || !traced && failed == c.Failed
			c.Untried = c.Untried || traced && failed && record.Doubt.Kind == store.NoDoubt && !record.Experimented
		}
	}
	return planned, named
}

// onOwnStack reports whether a failed test's stack holds its class. With no source, it is then in a
// language that is not indexed, and can still lead into code that is.
func (t *Test) onOwnStack() bool {
	return t.Failure != nil && slices.ContainsFunc(t.Failure.Chain, func(th testrun.Throwable) bool {
		return slices.ContainsFunc(th.Frames, func(f testrun.Frame) bool { return f.Class == t.Class })
	})
}

// WithDeclaring adds to the classes those that declare the nested tests which they inherit.
// Surefire 2 runs such a test only if it is asked for both.
func (s *Suite) WithDeclaring(classes []Class) []Class {
	asked := map[string]bool{}
	for _, c := range classes {
		asked[c.Name] = true
	}
	classes = slices.Clip(classes)
	for _, t := range s.Tests {
		if t.Run.Tool != testrun.Maven || t.Source == nil || asked[t.Source.Name] || !strings.Contains(t.Source.Name, "$") {
			continue
		}
		if slices.ContainsFunc(t.runners, func(runner *code.Class) bool { return asked[runner.Name] }) {
			asked[t.Source.Name], classes = true, append(classes, Class{t.Source.Name, t.Run})
		}
	}
	return classes
}
