package gather

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// findRunners finds the classes that run each test. That need not be the class that it is reported under.
func (s *Suite) findRunners() {
	known := map[code.Launch][]*code.Class{}
	firstRun, scattered := map[string]*testrun.Run{}, map[string]bool{}
	for _, t := range s.Tests {
		if firstRun[t.Class] = cmp.Or(firstRun[t.Class], t.Run); !sameFile(firstRun[t.Class], t.Run) {
			scattered[t.Class] = true
		}
	}
	for _, t := range s.Tests {
		launch := code.Launch{Class: t.Source, Suite: t.Suite, Near: near(t.Run), Narrowed: t.Run.Tool == testrun.Gradle}
		switch {
		case t.Failure != nil && t.Failure.Feature != "":
			// A feature may be named like a class, and a runner's source says nothing of its scenarios.
			launch.Class, launch.Suite, t.Source, t.Method = nil, cmp.Or(t.Suite, t.Class), nil, nil
			// Scenarios of several features under one name can be told apart only if all run again.
			if !scattered[t.Class] {
				launch.Feature = t.Failure.Feature
			}
		case t.Source == nil && !s.mayBeScenario(t):
			continue
		}
		runners, ok := known[launch]
		if !ok {
			runners = s.Index.Runners(launch)
			known[launch] = runners
		}
		t.runners = runners
		// The calls of an inherited nested test lead through its heir.
		if len(runners) == 1 && t.Method != nil && runners[0] != t.Source && strings.Contains(t.Class, "$") {
			t.heir = runners[0]
		}
	}
}

// sameFile takes the runs of two modules for one, since their classes have nothing to do with each other.
func sameFile(a, b *testrun.Run) bool { return a == b || a.ModuleKey() != b.ModuleKey() }

// mayBeScenario tells, of a test with no source, whether it can be Cucumber's and not another language's.
func (s *Suite) mayBeScenario(t *Test) bool {
	if testrun.IsQualifiedName(t.Class) || t.onOwnStack() {
		return false
	}
	// Old versions of Surefire trim a scenario's stack to nothing.
	return t.Failure == nil || t.Host() != "" || strings.Contains(t.Failure.Type, "cucumber.") || outermostTest(s.chain(t.Failure, t.Run)) != nil
}

// deletedSuites returns a check for whether the class that a test ran under has neither source nor
// a class file any more. Its report stays, and no later run replaces those results.
func (s *Suite) deletedSuites() func(*Test) bool {
	known := map[Class]bool{}
	return func(t *Test) bool {
		host := Class{t.Host(), t.Run}
		gone, ok := known[host]
		if !ok && testrun.IsQualifiedName(host.Name) {
			source, _ := s.Index.Test(host.Name, "", near(t.Run))
			gone = source == nil && uncompiled(host.Name, t.Run.Report)
			known[host] = gone
		}
		return gone
	}
}

// underSameHost keeps, of a re-run's results for a class, those that stand for these tests of it. What
// one heir or runner shows says nothing of another.
func underSameHost(results []testrun.Test, tests []*Test) []testrun.Test {
	first := tests[0]
	if first.Run.Tool == testrun.Gradle {
		// Gradle names no host, but gives each a file.
		if len(results) < len(tests) && slices.ContainsFunc(tests, func(t *Test) bool { return t.Run != first.Run }) {
			return nil
		}
		return results
	}
	ranAlone := len(first.runners) == 1 && first.runners[0] == first.Source
	var own []testrun.Test
	for _, t := range results {
		if t.Host() == first.Host() || ranAlone && t.Host() == "" {
			t.Suite = first.Suite
			own = append(own, t)
		}
	}
	return own
}
