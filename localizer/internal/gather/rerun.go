package gather

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// OwnRun is a run of tests that we started or traced, on the source of a suite.
type OwnRun struct {
	// Began is when it did, and Args is 0 if it wrote the project's reports.
	Began time.Time
	Args  store.Args
	Tool  testrun.Tool
	// Results are those of a re-run's own reports.
	Results []testrun.Test
	Traces  *trace.Set
}

// Renewed returns the journal with a re-run's results for the classes whose reports are older than
// an edit. Where nothing has changed, the user's own run has the last word.
func (s *Suite) Renewed(run OwnRun, matches []*trace.Trace) (j store.Journal, changed bool) {
	j = s.Journal.Clone()
	again := map[string][]testrun.Test{}
	for _, t := range s.settleRetries(run.Results) {
		again[t.Class] = append(again[t.Class], t)
	}
	passed := map[*Test]bool{}
	for i, traced := range matches {
		passed[s.Tests[i]] = traced != nil && traced.Outcome == trace.Passed
	}
	for id, tests := range byClass(s.Tests) {
		if run.Args == 0 || !slices.ContainsFunc(tests, func(t *Test) bool { return t.MayBeOutdated }) {
			continue
		}
		results := underSameHost(inModule(again[id.Class], id.Module), tests)
		if len(results) == 0 && !slices.ContainsFunc(tests, func(t *Test) bool { return t.Status != testrun.Skipped && !passed[t] }) {
			// The re-run may have been unable to write reports.
			for _, t := range tests {
				if passed[t] {
					results = append(results, testrun.Test{Class: t.Class, Name: t.Name, Duration: t.Duration})
				}
			}
		}
		if len(results) > 0 && s.repeats(results, failed(tests)) && !s.needsItsSuite(results) {
			j.Results[id], changed = s.results(run, tests[0].Run, results), true
		}
	}
	return j, changed
}

func (s *Suite) results(run OwnRun, origin *testrun.Run, tests []testrun.Test) store.Results {
	tests = slices.Clone(tests)
	for i := range tests {
		tests[i].Run = nil
	}
	return store.Results{Run: *origin, At: run.Began, State: s.Project.State, Args: run.Args, Tests: tests}
}

// inModule keeps the results of one module, if they are of several.
func inModule(results []testrun.Test, module string) []testrun.Test {
	if !slices.ContainsFunc(results, func(t testrun.Test) bool { return t.Run.Module != results[0].Run.Module }) {
		return results
	}
	return slices.DeleteFunc(slices.Clone(results), func(t testrun.Test) bool { return build.Original(t.Run.Module) != module })
}

// repeats reports whether the results tell how each of the failures ends now. A test that was
// skipped or left out, as for want of a profile, has not been shown to pass.
func (s *Suite) repeats(results []testrun.Test, failures []*Test) bool {
	names, methods := map[string]bool{}, map[*code.Element]bool{}
	for _, t := range results {
		names[t.Name] = names[t.Name] || t.Status != testrun.Skipped
	}
	return !slices.ContainsFunc(failures, func(f *Test) bool {
		if ran, listed := names[f.Name]; listed || f.Method == nil {
			return listed && !ran
		}
		// An edit may have renamed the rows of a parameterized test.
		if len(methods) == 0 {
			for _, t := range results {
				_, method := s.Index.Test(t.Class, t.Name, near(f.Run))
				methods[method] = methods[method] || t.Status != testrun.Skipped
			}
		}
		return !methods[f.Method]
	})
}

// needsItsSuite reports whether the runner refused a nested class before any of the project's code
// ran. A re-run asks for such a class by name, where the user's build reaches it through a suite.
func (s *Suite) needsItsSuite(results []testrun.Test) bool {
	t := results[0]
	return len(results) == 1 && t.Name == "" && strings.Contains(t.Class, "$") &&
		t.Failure != nil && len(slices.Concat(s.chain(t.Failure, t.Run)...)) == 0
}

// FailOtherwise names the tests that fail here and in an earlier suite, but with another exception. It is
// "" if there are none.
func (s *Suite) FailOtherwise(earlier *Suite) string {
	now := map[store.TestID]*Test{}
	for _, t := range s.Failed() {
		now[t.ID] = t
	}
	names := map[string]bool{}
	for _, was := range earlier.Failed() {
		if t := now[was.ID]; t != nil && t.Failure != was.Failure && t.Failure.Type != was.Failure.Type {
			names[t.Class+"."+t.Name] = true
		}
	}
	return some(names)
}

// sameFailure reports whether a test failed again as its report says.
func (s *Suite) sameFailure(t *Test, again *testrun.Failure) bool {
	if t.Failure.Type != "" && again.Type != "" && t.Failure.Type != again.Type {
		return false
	}
	if anywhere.MatchString(again.Type) {
		return true
	}
	if t.Failure.Message != "" && !slices.Equal(steadyWords(t.Failure.Message), steadyWords(again.Message)) {
		return false
	}
	// Old versions of Surefire trim the production frames from a report, so it may have fewer.
	rest := slices.Concat(s.chain(again, t.Run)...)
	for _, frame := range slices.Concat(s.chain(t.Failure, t.Run)...) {
		i := slices.IndexFunc(rest, func(f evidence.Frame) bool {
			return f.Element == frame.Element && (f.Line == frame.Line || frame.Line == 0 || t.Outdated)
		})
		if i < 0 {
			return false
		}
		rest = rest[i+1:]
	}
	return true
}

var (
	// anywhere matches the exceptions that strike at another place each time.
	anywhere = regexp.MustCompile(`Timeout|TimedOut|StackOverflow|OutOfMemory`)
	// unsteady matches what differs between two runs of one failure: paths, hashes, identifiers,
	// times, ports and other long numbers.
	unsteady = regexp.MustCompile(`\S*[/\\]\S*[/\\]\S*|[@$][0-9a-fx]+\b|(?i:\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b)|\b[0-9a-f]{12,}\b|\d+:\d\d(:\d\d)?([.,]\d+)?|:\d{4,5}\b|[\d.,]+ ?(?:[mnµ]?s|\w*seconds)\b|-?\d{8,}`)
	word     = regexp.MustCompile(`-?[\pL\pN]+`)
)

// steadyWords returns the words of a message that two runs should share. They are sorted, since the
// order of a set may differ.
func steadyWords(message string) []string {
	words := word.FindAllString(unsteady.ReplaceAllString(message, " "), -1)
	slices.Sort(words)
	return words
}

// describe gives a failure in a line.
func describe(f *testrun.Failure) string {
	const limit = 200
	message, _, _ := strings.Cut(f.Message, "\n")
	text := []rune(strings.Trim(f.Type[strings.LastIndexByte(f.Type, '.')+1:]+": "+message, ": "))
	return string(text[:min(len(text), limit)])
}
