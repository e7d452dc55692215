package gather

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Crashed returns the journal with a failure for each test that was running when its JVM ended,
// which no report calls failed. told is the build tool's account, or nil.
func (s *Suite) Crashed(run OwnRun, matches []*trace.Trace, told *build.Crash) (j store.Journal, changed bool) {
	j = s.Journal.Clone()
	crashes := map[store.ClassID][]*Test{}
	for _, t := range s.crashes(run, matches, told) {
		crashes[t.classID()] = append(crashes[t.classID()], t)
	}
	classes := byClass(s.Tests)
	for id, crashed := range crashes {
		var results []testrun.Test
		for _, t := range classes[id] {
			_, method := s.Index.Test(t.Class, t.Name, near(t.Run))
			// A tool may list the test as skipped, or an older report as passed.
			replaced := slices.ContainsFunc(crashed, func(c *Test) bool {
				return c.Name == t.Name || c.Method != nil && c.Method == method && t.Status == testrun.Skipped
			})
			if !replaced && !t.MayBeOutdated && (t.Failure == nil || !t.Failure.Crashed) && (run.Args != 0 || t.At.After(run.Began)) {
				results = append(results, t.Test)
			}
		}
		for _, t := range crashed {
			results = append(results, t.Test)
		}
		j.Results[id] = s.results(run, crashed[0].Run, results)
	}
	return j, len(crashes) > 0
}

// crashes returns the tests that never ended, as failures.
func (s *Suite) crashes(run OwnRun, matches []*trace.Trace, told *build.Crash) (tests []*Test) {
	reported := map[*trace.Trace]*Test{}
	for i, traced := range matches {
		reported[traced] = s.Tests[i]
	}
	unfinished := slices.DeleteFunc(slices.Clone(run.Traces.Traces), func(t *trace.Trace) bool { return t.Outcome != trace.Unfinished })
	// Of tests that ran in parallel, the one that ended the JVM is to blame.
	if slices.ContainsFunc(unfinished, func(t *trace.Trace) bool { return t.Exit != nil }) {
		unfinished = slices.DeleteFunc(unfinished, func(t *trace.Trace) bool { return t.Exit == nil })
	}
	for _, traced := range unfinished {
		switch t := reported[traced]; {
		case t == nil:
			if s.believes(run, traced.Class) {
				tests = append(tests, s.crash(run, traced.Class, cmp.Or(traced.Method, traced.Display), traced.Exit))
			}
		case t.Status == testrun.Skipped || t.MayBeOutdated || run.Args == 0 && t.At.Before(run.Began):
			tests = append(tests, s.tie(testrun.Test{Class: t.Class, Name: t.Name, Suite: t.Suite, Run: t.Run, Status: testrun.Failed, Failure: crashFailure(traced.Exit)}))
		}
	}
	if len(unfinished) == 0 && told != nil {
		for _, class := range told.Classes {
			if s.believes(run, class) {
				tests = append(tests, s.crash(run, class, "", nil))
			}
		}
	}
	return tests
}

// believes reports whether a crash in a class counts. One that only our re-run has does not.
func (s *Suite) believes(run OwnRun, class string) bool {
	return run.Args == 0 || !slices.ContainsFunc(s.Tests, func(t *Test) bool { return t.Class == class && !t.MayBeOutdated })
}

// crash makes the failure of a test that has no result, in the run of its class's other tests if there are any.
func (s *Suite) crash(run OwnRun, class, name string, exit []testrun.Frame) *Test {
	t := testrun.Test{Class: class, Name: name, Status: testrun.Failed, Failure: crashFailure(exit), Run: &testrun.Run{Tool: run.Tool, Task: "test"}}
	if run.Tool == testrun.Maven {
		t.Run.Task = testrun.Surefire
	}
	source, _ := s.Index.Test(class, name, "")
	if i := slices.IndexFunc(s.Tests, func(other *Test) bool { return other.Class == class || source != nil && other.Source == source }); i >= 0 {
		t.Class, t.Suite, t.Run = s.Tests[i].Class, s.Tests[i].Suite, s.Tests[i].Run
	} else if source != nil {
		t.Run.Module = s.moduleOf(source)
	}
	return s.tie(t)
}

func crashFailure(exit []testrun.Frame) *testrun.Failure {
	f := &testrun.Failure{Crashed: true, Message: "The JVM ended while this test ran", Chain: []testrun.Throwable{{Frames: exit}}}
	if len(exit) > 0 {
		f.Message = "The test ended its JVM, by a call of " + strings.TrimPrefix(exit[0].Class, "java.lang.") + "." + exit[0].Method
	}
	return f
}

// moduleOf returns the folder whose src holds a class, or "".
func (s *Suite) moduleOf(class *code.Class) string {
	if i := strings.LastIndex("/"+class.Path, "/src/"); i >= 0 {
		return filepath.Join(s.Root, filepath.FromSlash(class.Path[:i]))
	}
	return ""
}

// surefireName matches the classes that Surefire runs unless it is told otherwise.
var surefireName = regexp.MustCompile(`^Test|(Test|Tests|TestCase)$`)

// MayHaveCrashed returns the classes whose reports look as they do when a JVM dies, which no report
// says. Surefire then writes none for the class and those after it, and Gradle calls the test skipped.
func (s *Suite) MayHaveCrashed() (classes []Class) {
	if slices.ContainsFunc(s.Failed(), func(t *Test) bool { return t.Failure.Crashed }) {
		return nil
	}
	suspected := map[store.ClassID]Class{}
	wholeRuns, current := map[string]*testrun.Run{}, map[string]bool{}
	for _, t := range s.Tests {
		if t.Outdated || t.Earlier {
			continue
		}
		if t.Source != nil {
			current[t.Source.Path] = true
		}
		for _, runner := range t.runners {
			current[runner.Path] = true
		}
		if t.Run.Whole && t.Run.Task == testrun.Surefire && !s.own[t.classID()] && !t.Direct {
			wholeRuns[t.Run.Module] = t.Run
		}
		if looksCutOff(t) {
			suspected[t.classID()] = t.class()
		}
	}
	for _, f := range s.Index.Files() {
		if len(wholeRuns) == 0 || !f.Test || current[f.Path] || !strings.Contains("/"+f.Path, "/src/test/") {
			continue
		}
		for _, c := range f.Classes {
			if run := wholeRuns[s.moduleOf(c)]; run != nil && surefireName.MatchString(c.Simple) && s.Index.HasTests(c) && build.RunsEveryTest(run.Module) {
				t := Test{Test: testrun.Test{Class: c.Name, Run: &testrun.Run{Module: run.Module, Tool: run.Tool, Task: run.Task}}}
				suspected[t.classID()] = t.class()
			}
		}
	}
	for _, id := range slices.SortedFunc(maps.Keys(suspected), compareClasses) {
		if !s.Journal.Unharmed[id] {
			classes = append(classes, suspected[id])
		}
	}
	return classes
}

// looksCutOff reports whether Gradle calls a test skipped although it ran. One that is disabled takes no time.
func looksCutOff(t *Test) bool {
	return t.Run.Tool == testrun.Gradle && !t.Direct && t.Status == testrun.Skipped && t.Duration > 2*time.Millisecond
}

// Unharmed returns the journal with a note that these classes ran and did not crash.
func (s *Suite) Unharmed(classes []Class) store.Journal {
	j := s.Journal.Clone()
	for _, c := range classes {
		j.Unharmed[store.ClassID{Module: c.Run.ModuleKey(), Task: c.Run.Task, Class: c.Name}] = true
	}
	return j
}
