package trace

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// quick makes a short-lived JVM start sooner. The verifier stays on.
var quick = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"}

// classPath returns the libraries of a line of testdata/builds.txt.
func classPath(t testing.TB, build string) string {
	t.Helper()
	return strings.Join(testenv.Libraries(t, build), string(os.PathListSeparator))
}

func fetchFrom(t testing.TB, build string) Fetch {
	return func(context.Context, string, string, string) (string, error) { return classPath(t, build), nil }
}

func jdkTool(t testing.TB, jdk int, name string) string {
	t.Helper()
	return filepath.Join(testenv.Tool(t, fmt.Sprint("jdk-", jdk)), "bin", name)
}

var built struct {
	sync.Once
	jar []byte
	err error
}

// tracerJar builds the tracer once for all tests.
func tracerJar(t testing.TB) string {
	t.Helper()
	fetch := fetchFrom(t, "asm")
	built.Do(func() { built.jar, built.err = Build(context.Background(), fetch) })
	if built.err != nil {
		t.Fatal(built.err)
	}
	return write(t, filepath.Join(t.TempDir(), "agent.jar"), built.jar)
}

func write(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// fixture is a project made of archives in testdata.
type fixture struct {
	dir     string
	sources []string
	classes []string
	want    string
}

func unpack(t testing.TB, archives ...string) *fixture {
	t.Helper()
	f := &fixture{dir: t.TempDir()}
	for _, name := range archives {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			class, isJava := strings.CutSuffix(file.Name, ".java")
			switch {
			case file.Name == "want":
				f.want = string(file.Data)
			case isJava:
				f.sources = append(f.sources, write(t, filepath.Join(f.dir, "src/test/java", file.Name), file.Data))
				f.classes = append(f.classes, strings.ReplaceAll(class, "/", "."))
			default:
				write(t, filepath.Join(f.dir, "src/test/resources", file.Name), file.Data)
			}
		}
	}
	return f
}

// attach returns the tracer's option, and the folder of the traces.
func (f *fixture) attach(t testing.TB, jar string, detail bool) (option, out string) {
	t.Helper()
	out = filepath.Join(t.TempDir(), "my traces+%41~41") // The option must encode these.
	option, err := Config{Jar: jar, Out: out, Classes: f.classes, Detail: detail}.Option()
	if err != nil {
		t.Fatal(err)
	}
	return option, out
}

// compile returns a class path with the fixture and JUnit 4.
func (f *fixture) compile(t testing.TB, jdk int, flags ...string) string {
	t.Helper()
	classes, libraries := t.TempDir(), classPath(t, "junit4")
	args := slices.Concat([]string{"-J" + quick[0], "-encoding", "UTF-8", "-cp", libraries, "-d", classes}, flags, f.sources)
	if out, err := exec.Command(jdkTool(t, jdk, "javac"), args...).CombinedOutput(); err != nil {
		t.Fatalf("javac: %v\n%s", err, out)
	}
	return classes + string(os.PathListSeparator) + libraries
}

// junitCore is the command that runs a test class with no build tool.
func junitCore(t testing.TB, jdk int, path, class string, options ...string) *exec.Cmd {
	t.Helper()
	args := slices.Concat(quick, options, []string{"-cp", path, "org.junit.runner.JUnitCore", class})
	return exec.CommandContext(t.Context(), jdkTool(t, jdk, "java"), args...)
}

// pass runs tests that must all pass, and that print nothing but JUnit's summary.
func pass(t testing.TB, command *exec.Cmd) {
	t.Helper()
	out, err := command.CombinedOutput()
	if err != nil || len(strings.Split(strings.TrimSpace(string(out)), "\n")) != 5 {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
}

func mustRead(t testing.TB, out string) *Set {
	t.Helper()
	set, err := Read(t.Context(), out)
	if err != nil {
		t.Fatal(err)
	}
	if len(set.Warnings) > 0 {
		t.Errorf("warnings: %q", set.Warnings)
	}
	return set
}

// steps lists the methods of app.Steps that a test ran.
func steps(trace *Trace) []string {
	var names []string
	for _, run := range trace.Runs {
		if name := run.Method.Name; run.Method.Class == "app.Steps" && name != "take" && name != "failAfter" {
			if run.InitOnly {
				name += "(init)"
			}
			names = append(names, name)
		}
	}
	return names
}

// summary has a sorted line for each trace.
func summary(set *Set) string {
	var lines []string
	for _, trace := range set.Traces {
		words := []string{strings.TrimPrefix(trace.Class, "app.") + "." + trace.Method}
		if trace.SetUp {
			words = append(words, "set-up")
		}
		words = append(append(words, trace.Outcome.String()+":"), steps(trace)...)
		lines = append(lines, strings.Join(words, " ")+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// find returns a test's run of a method.
func find(t testing.TB, set *Set, test, method string) Run {
	t.Helper()
	for _, trace := range set.Traces {
		for _, run := range trace.Runs {
			if trace.Method == test && run.Method.Name == method {
				return run
			}
		}
	}
	t.Fatalf("%s did not run %s", test, method)
	return Run{}
}

func reportedTests(t *testing.T, dir string) []testrun.Test {
	t.Helper()
	set, err := new(junit.Loader).Load(t.Context(), junit.Discover(t.Context(), dir))
	if err != nil {
		t.Fatal(err)
	}
	return set.Tests
}

func mustMatch(t testing.TB, set *Set, tests []testrun.Test) []*Trace {
	t.Helper()
	matches, err := set.Match(t.Context(), tests)
	if err != nil {
		t.Fatal(err)
	}
	return matches
}
