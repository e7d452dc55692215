package localizer

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// TestFrameworks runs testdata/frameworks with the real tools. In it the tests that fail, and no
// others, run Fare.extra, which shows whether each got its own trace.
func TestFrameworks(t *testing.T) {
	testenv.Isolate(t)
	const mavenRunners = "junit4.BusTest junit4.FareChecks junit4.RunCucumberTest junit4.SoftTest nameless.RowsTest " +
		"platform.FareChecks platform.LongNamesTest platform.NightTariffTest platform.RowsOfClassTest platform.RunCucumberTest " +
		"platform.SameNameTest platform.SoftTest platform.SurefireNamesTest testng.SoftTest"
	for _, tool := range []struct {
		name    string
		command []string
		want    TestCounts
		// soft counts the failed soft assertions whose place the reports give. 0 leaves them unchecked.
		soft    int
		runners string
	}{
		{"maven", []string{"mvn", "--batch-mode", "test"}, TestCounts{Total: 48, Failed: 24}, 5, mavenRunners},
		// This one spells names in other ways, and trims the place of assertAll's failures away.
		{"surefire2", []string{"mvn", "--batch-mode", "test"}, TestCounts{Total: 48, Failed: 24}, 0, mavenRunners},
		// Gradle names no suite and no heir, so each that the source allows is asked for.
		{"gradle", []string{"gradle", "--no-daemon", "test"}, TestCounts{Total: 44, Failed: 22}, 5,
			"junit4.AllTest junit4.BusTest junit4.FareChecks junit4.RunCucumberTest junit4.SoftTest " +
				"platform.AllTest platform.DayTariffTest platform.FareChecks platform.LongNamesTest platform.NightTariffTest platform.RowsOfClassTest " +
				"platform.RunCucumberTest platform.SameNameTest platform.SoftTest platform.SundayTariffTest platform.SurefireNamesTest"},
	} {
		t.Run(tool.name, func(t *testing.T) {
			dir := testenv.Project(t, "testdata/frameworks")
			if tool.name == "surefire2" {
				testenv.Slow(t)
				testenv.Replace(t, filepath.Join(dir, "pom.xml"), "3.5.4", "2.22.2")
			}
			check := func(t *testing.T, result *Result, err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
				if result.Tests != tool.want || len(result.Warnings) > 0 {
					t.Errorf("%v with the warnings %q, want %v and none", result.Tests, result.Warnings, tool.want)
				}
				if tool.soft == 0 {
					return
				}
				if placed := checkSoftPlaces(t, dir, result); placed != tool.soft {
					t.Errorf("%d soft failures are on their lines, want %d", placed, tool.soft)
				}
			}

			t.Run("traced as it runs", func(t *testing.T) {
				var log bytes.Buffer
				exit, result, err := Run(t.Context(), dir, Command{Args: tool.command, Stdout: &log, Stderr: &log}, Options{}, nil)
				if exit != 0 {
					t.Fatalf("exit code %d, %v\n%s", exit, err, &log)
				}
				check(t, result, err)
				s := kept(t, dir)
				checkOwnTraces(t, s.evidence)
				if whole := s.suite.Tests[0].Run.Whole; whole != (tool.name != "gradle") {
					t.Errorf("the run is known to be whole: %v", whole)
				}
				if got, want := len(s.evidence.Passing), tool.want.Total-tool.want.Failed; got != want {
					t.Errorf("%d passing tests have a trace, want %d", got, want)
				}
			})

			// In another place the project has its reports and no traces.
			if err := os.Rename(dir, dir+"-moved"); err != nil {
				t.Fatal(err)
			}
			dir += "-moved"
			t.Run("from the reports", func(t *testing.T) {
				result, err := Localize(t.Context(), dir, Options{}, nil)
				check(t, result, err)
				if got := failedRunners(kept(t, dir)); got != tool.runners {
					t.Errorf("would re-run\n%s\nwant\n%s", got, tool.runners)
				}
			})
			t.Run("re-run", func(t *testing.T) {
				result, err := Localize(t.Context(), dir, Options{Rerun: true}, nil)
				check(t, result, err)
				checkOwnTraces(t, kept(t, dir).evidence)
			})
			t.Run("re-run after the fix", func(t *testing.T) {
				if tool.name == "gradle" {
					testenv.Slow(t)
				}
				for _, module := range []string{"platform", "junit4", "testng", "nameless"} {
					testenv.Replace(t, filepath.Join(dir, module, "src/main/java", module, "Fare.java"), "100 - km", "100 + km")
				}
				result, err := Localize(t.Context(), dir, Options{Rerun: true}, nil)
				if err != nil {
					t.Fatal(err)
				}
				if want := (TestCounts{Total: tool.want.Total}); result.Tests != want || result.Status != StatusPassing {
					t.Errorf("%v, %v with the warnings %q, want %v", result.Status, result.Tests, result.Warnings, want)
				}
			})
		})
	}
}

// kept returns the snapshot that the reports and the kept traces give.
func kept(t *testing.T, dir string) *Snapshot {
	t.Helper()
	w, err := openWorkspace(dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	done, err := w.newEngine(Options{}, nil).localize(t.Context(), prelude{})
	if err != nil {
		t.Fatal(err)
	}
	return done.Snapshot
}

func checkOwnTraces(t *testing.T, e *evidence.Evidence) {
	t.Helper()
	ran := func(trace *evidence.Trace, method string) bool {
		return trace != nil && slices.ContainsFunc(trace.Runs, func(r *evidence.Run) bool { return r.Element.Name == method })
	}
	for _, f := range e.Failures {
		if !ran(f.Trace, "extra") {
			t.Errorf("%s / %s failed, and has no trace that ran the fault (traced: %v)", f.Class, f.Name, f.Trace != nil)
		}
	}
	for _, trace := range e.Passing {
		if !ran(trace, "total") || ran(trace, "extra") {
			t.Errorf("a passing test has a trace of %d methods that is not its own", len(trace.Runs))
		}
	}
}

// checkSoftPlaces counts the failures that are placed on the line which the fixture marks for them.
func checkSoftPlaces(t *testing.T, dir string, result *Result) (placed int) {
	t.Helper()
	for _, fault := range result.Faults {
		for _, test := range fault.FailedTests {
			if !strings.HasSuffix(test.Class, ".SoftTest") {
				continue
			}
			text, err := os.ReadFile(filepath.Join(dir, test.Path))
			if err != nil {
				t.Fatal(err)
			}
			method, _, _ := strings.Cut(test.Name, "(")
			line := strings.Split(string(text), "\n")[test.Line-1]
			switch {
			case strings.HasSuffix(line, fmt.Sprintf("// %s fails here", method)):
				placed++
			case !strings.HasSuffix(line, "// TestNG tells only of this line."):
				t.Errorf("%s / %s is placed on %q", test.Class, test.Name, line)
			}
		}
	}
	return placed
}

func failedRunners(s *Snapshot) string {
	var names []string
	planned, named := s.suite.Classes(s.records)
	for _, c := range planned {
		if c.Failed {
			names = append(names, named[c.ID].Name)
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}
