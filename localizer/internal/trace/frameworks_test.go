package trace

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

const phrased = `<statelessTestsetReporter implementation="org.apache.maven.plugin.surefire.extensions.junit5.JUnit5Xml30StatelessReporter">
<usePhrasedTestSuiteClassName>true</usePhrasedTestSuiteClassName>
<usePhrasedTestCaseClassName>true</usePhrasedTestCaseClassName>
<usePhrasedTestCaseMethodName>true</usePhrasedTestCaseMethodName>
</statelessTestsetReporter>`

// TestFrameworks runs each fixture with a real build tool, and checks what each test is said to
// have run, and that the report's tests find their traces.
func TestFrameworks(t *testing.T) {
	tests := []struct {
		name, fixture, build string
		jdk                  int
		detail, slow         bool
		surefire             string // its configuration
		gradle               string // how Gradle's test task picks the framework; "" for Maven
	}{
		{name: "junit3", fixture: "junit3", build: "junit3", jdk: 8},
		{name: "junit4.12", fixture: "junit4", build: "junit4-old", jdk: 8, detail: true},
		{name: "junit4.13", fixture: "junit4", build: "junit4", jdk: 25, slow: true},
		{name: "junit4 parallel", fixture: "junit4-parallel", build: "junit4", jdk: 17, slow: true,
			surefire: "<parallel>methods</parallel><threadCount>2</threadCount>"},
		{name: "vintage", fixture: "junit4", build: "vintage", jdk: 17},
		{name: "junit5.9", fixture: "jupiter", build: "junit5-old", jdk: 8},
		{name: "junit5.14", fixture: "jupiter", build: "junit5", jdk: 17, detail: true},
		{name: "junit5 phrased", fixture: "jupiter", build: "junit5", jdk: 17, surefire: phrased, slow: true},
		{name: "junit5 parallel", fixture: "parallel", build: "junit5", jdk: 17},
		{name: "junit6", fixture: "jupiter", build: "junit6", jdk: 25},
		{name: "junit6 parallel", fixture: "parallel", build: "junit6", jdk: 25, detail: true, slow: true},
		{name: "testng6", fixture: "testng", build: "testng6", jdk: 8, slow: true},
		{name: "testng7", fixture: "testng", build: "testng7", jdk: 17, detail: true},
		{name: "spring and mockito", fixture: "spring", build: "spring", jdk: 17, detail: true},
		{name: "powermock", fixture: "powermock", build: "powermock", jdk: 8, detail: true},
		{name: "gradle junit5", fixture: "jupiter", build: "junit5", gradle: "useJUnitPlatform()"},
		{name: "gradle junit4", fixture: "junit4", build: "junit4", gradle: "useJUnit()", slow: true},
		{name: "gradle testng", fixture: "testng", build: "testng7", gradle: "useTestNG()", slow: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.slow {
				testenv.Slow(t)
			}
			t.Parallel()
			f := unpack(t, "app", test.fixture)
			out := filepath.Join(t.TempDir(), "traces")
			option, err := Config{Jar: tracerJar(t), Out: out, Classes: f.classes, Detail: test.detail, Results: true}.Option()
			if err != nil {
				t.Fatal(err)
			}
			var command *exec.Cmd
			if test.gradle != "" {
				command = gradle(t, f.dir, test.build, test.gradle, option)
			} else {
				command = maven(t, f.dir, test.build, test.surefire, test.jdk, option)
			}
			command.Dir = f.dir
			log, err := command.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, log)
			}
			set := mustRead(t, out)
			if test.build == "testng6" {
				f.want = strings.Replace(f.want, "SetUpTest.never skipped: a\n", "", 1)
			}
			if diff := cmp.Diff(strings.Split(f.want, "\n"), strings.Split(summary(set), "\n")); diff != "" {
				t.Errorf("traces (-want +got):\n%s", diff)
			}
			reported := reportedTests(t, f.dir)
			checkMatches(t, set, reported)
			if test.surefire != phrased {
				checkNames(t, set, reported)
			}
		})
	}
}

func maven(t *testing.T, dir, build, configuration string, jdk int, option string) *exec.Cmd {
	pom, err := os.ReadFile(filepath.Join(testenv.Tool(t, "tracer"), build, "pom.xml"))
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "pom.xml"), []byte(strings.Replace(string(pom), "<configuration>", "<configuration>"+configuration, 1)))
	command := exec.CommandContext(t.Context(), "mvn", "--offline", "--batch-mode", "--quiet", "test", "-Dmaven.test.failure.ignore",
		"-Djvm="+jdkTool(t, jdk, "java"), "-DargLine="+strings.Join(quick, " ")+" "+option)
	command.Env = append(os.Environ(), "MAVEN_OPTS="+strings.Join(quick, " "))
	return command
}

func gradle(t *testing.T, dir, build, framework, option string) *exec.Cmd {
	write(t, filepath.Join(dir, "settings.gradle"), nil)
	write(t, filepath.Join(dir, "build.gradle"), fmt.Appendf(nil, `plugins { id 'java' }
dependencies { testImplementation files(%q.split(File.pathSeparator)) }
compileTestJava.options.encoding = 'UTF-8'
test { %s; ignoreFailures = true; jvmArgs %q, %q }
`, classPath(t, build), framework, quick[0], option))
	return exec.CommandContext(t.Context(), filepath.Join(testenv.Tool(t, "gradle-9"), "bin", "gradle"),
		"--offline", "--no-daemon", "--quiet", "-Dorg.gradle.jvmargs="+strings.Join(quick, " "), "test")
}

// checkNames checks that a plain test has one name, whether a report or the tracer tells of it.
func checkNames(t *testing.T, set *Set, tests []testrun.Test) {
	t.Helper()
	for i, trace := range mustMatch(t, set, tests) {
		if trace == nil || trace.SetUp {
			continue
		}
		if isRow, _ := trace.Row(); !isRow && trace.Name(tests[i].Run.Tool) != tests[i].Name {
			t.Errorf("%s / %q is called %q", tests[i].Class, tests[i].Name, trace.Name(tests[i].Run.Tool))
		}
	}
}

// checkThrown holds the tracer's account of a failure against the report's.
func checkThrown(t *testing.T, trace *Trace, test testrun.Test) {
	t.Helper()
	if trace.Thrown == nil {
		t.Errorf("%s / %q has no exception", test.Class, test.Name)
		return
	}
	told := new(junit.Printed).Failure(trace.Class, trace.Thrown.Type, trace.Thrown.Message, trace.Thrown.Stack)
	// A runner may unwrap an exception.
	if !slices.ContainsFunc(told.Chain, func(e testrun.Throwable) bool {
		return e.Type == test.Failure.Type && e.Message == test.Failure.Message
	}) {
		t.Errorf("%s / %q threw %s: %q, but the tracer says %s: %q", test.Class, test.Name, test.Failure.Type, test.Failure.Message, told.Type, told.Message)
	}
}

func checkMatches(t *testing.T, set *Set, tests []testrun.Test) {
	t.Helper()
	matches := mustMatch(t, set, tests)
	for i, test := range tests {
		trace := matches[i]
		switch {
		case trace == nil && test.Status == testrun.Skipped:
		case trace == nil:
			t.Errorf("%s / %q of %s has no trace", test.Class, test.Name, test.Run.Report)
		case !slices.Contains(outcomesLike(test.Status), trace.Outcome):
			t.Errorf("%s / %q is %v, but its trace %s is %v", test.Class, test.Name, test.Status, trace.Display, trace.Outcome)
		case test.Failure != nil:
			checkThrown(t, trace, test)
			if step, ok := strings.CutPrefix(test.Failure.Message, "took "); ok && !slices.Contains(steps(trace), step) {
				t.Errorf("%s / %q took step %s, but its trace %s has %v", test.Class, test.Name, step, trace.Display, steps(trace))
			}
		}
	}
	for _, trace := range set.Traces {
		if !slices.Contains(matches, trace) {
			t.Errorf("no test of the reports has the trace %s.%s (%s)", trace.Class, trace.Method, trace.Display)
		}
	}
}
