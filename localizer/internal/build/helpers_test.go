//go:build linux

package build

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// TestMain lets a test start this binary as a second process of the product.
func TestMain(m *testing.M) {
	ctx, root := context.Background(), os.Getenv("LEDGER_ROOT")
	switch os.Getenv("LEDGER_ROLE") {
	case "rerun":
		p, _ := Detect(root)
		fmt.Println(errorOf(p.RerunReports(ctx, "", []Class{{Name: "ledger.app.WaitTest"}}, 0, ignoreReports)))
	case "hold":
		_, err := Hold(root)
		fmt.Println(err)
		_, _ = os.Stdin.Read(make([]byte, 1))
	case "command":
		code, _, _ := Command{Args: os.Args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}.Run(ctx, "-Dx")
		os.Exit(code)
	default:
		m.Run()
	}
}

func inRole(role, root string, args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), "LEDGER_ROLE="+role, "LEDGER_ROOT="+root)
	return cmd
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf(_ Outcome, err error) error { return err }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func mentions(t testing.TB, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", words)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("the error lacks %q: %v", word, err)
		}
	}
	if len(err.Error()) > 900 || strings.Contains(err.Error(), "\n") {
		t.Errorf("the error is not one short line: %v", err)
	}
}

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	tick, deadline := time.Tick(20*time.Millisecond), time.After(5*time.Minute)
	for !condition() {
		select {
		case <-tick:
		case <-deadline:
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// write creates files from pairs of a path and its content.
func write(t testing.TB, dir string, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(dir, pair[0])
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(pair[1]), 0o755))
	}
}

// snapshot describes every file under root, so that even rewriting equal bytes shows.
func snapshot(root string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".gradle" {
			return fs.SkipDir // the user's daemon tidies up here in its own time
		}
		if info, err := os.Lstat(path); err == nil {
			files[path[len(root):]] = fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
		}
		return nil
	})
	return files
}

// ledger is a project of two modules: a test in app fails through a fault in core.
type ledger struct {
	*testing.T
	*Project
	tool string // mvn or gradle
}

const feesSource = "core/src/main/java/ledger/core/Fees.java"

// newLedger lays the overlays of testdata over the sources. The paths of the project and of the cache
// hold spaces and other letters than English ones.
func newLedger(t *testing.T, overlays ...string) *ledger {
	t.Helper()
	testenv.Isolate(t)
	base := t.TempDir()
	root := filepath.Join(base, "my bücher", "ledger")
	for _, overlay := range append(overlays, "ledger") {
		check(t, os.CopyFS(root, os.DirFS(filepath.Join("testdata", overlay))))
	}
	check(t, os.Unsetenv("AGENTFL_API_KEY"))
	t.Setenv("LC_ALL", "C.UTF-8")
	t.Setenv("LEDGER_TEST", root)
	t.Setenv("AGENTFL_CACHE_DIR", filepath.Join(base, "caché dir"))
	l := &ledger{t, must(Detect(root)), "mvn"}
	if l.Tool == testrun.Gradle {
		l.tool = "gradle"
		// The home is kept, as Gradle takes long to fill it. The daemons are this test's alone.
		t.Setenv("GRADLE_USER_HOME", filepath.Join(testenv.Tool(t, "gradle-9"), "..", "gradle-home"))
		t.Setenv("GRADLE_OPTS", "-XX:TieredStopAtLevel=1 -Dorg.gradle.daemon.registry.base="+filepath.Join(base, "daemons"))
	}
	t.Cleanup(func() {
		for _, p := range l.running() {
			_ = p.Kill()
		}
		eventually(t, "the test's processes are gone", func() bool { return len(l.running()) == 0 })
	})
	return l
}

func (l *ledger) path(name string) string { return filepath.Join(l.Root, name) }

func (l *ledger) edit(name, old, replacement string) {
	l.Helper()
	testenv.Replace(l, l.path(name), old, replacement)
}

// running returns the processes that this test has started, directly or not.
func (l *ledger) running() []*process.Process {
	return slices.DeleteFunc(processes(), func(p *process.Process) bool {
		env, _ := p.Environ()
		return !slices.Contains(env, "LEDGER_TEST="+l.Root)
	})
}

func (l *ledger) pids() (ids []int32) {
	for _, p := range l.running() {
		ids = append(ids, p.Pid)
	}
	return ids
}

// build is the user's own run, whose tests may fail.
func (l *ledger) build(args ...string) string {
	l.Helper()
	cmd := exec.Command(l.tool, append(args, l.Args...)...)
	cmd.Dir = l.Root
	out, _ := cmd.CombinedOutput()
	if len(l.tests()) == 0 {
		l.Fatalf("the build left no report:\n%s", out)
	}
	return string(out)
}

func (l *ledger) tests() []testrun.Test {
	return must(new(junit.Loader).Load(l.Context(), junit.Discover(l.Context(), l.Root))).Tests
}

func ignoreReports([]string) {}

// runAt returns the run of the report at path, or of one that could be there.
func runAt(t testing.TB, path string) *testrun.Run {
	t.Helper()
	if !holds(path, "") {
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(`<testsuite><testcase name="a"/></testsuite>`), 0o644))
		defer os.Remove(path)
	}
	return must(new(junit.Loader).Load(t.Context(), []string{path})).Tests[0].Run
}

func (l *ledger) failed() (classes []Class) {
	for _, test := range l.tests() {
		if test.Status == testrun.Failed {
			classes = append(classes, Class{Name: test.Class, Run: test.Run})
		}
	}
	return classes
}

func (l *ledger) lastLog() string {
	logs, _ := filepath.Glob(filepath.Join(os.Getenv("AGENTFL_CACHE_DIR"), slotsDir, "*", "last-run.log"))
	return readText(logs[0])
}

var tracerJar = sync.OnceValues(func() ([]byte, error) {
	return trace.Build(context.Background(), (&Project{}).Fetch)
})

// tracer returns the tracer's option, and the folder for its traces.
func (l *ledger) tracer() (option, out string) {
	l.Helper()
	data, err := tracerJar()
	check(l, err)
	dir := l.TempDir()
	write(l, dir, "agent.jar", string(data))
	out = filepath.Join(dir, "trâce out")
	check(l, os.Mkdir(out, 0o755))
	return must(trace.Config{Jar: filepath.Join(dir, "agent.jar"), Out: out, Classes: []string{
		"ledger.core.Fees", "ledger.core.FeesTest",
		"ledger.app.Account", "ledger.app.AccountTest", "ledger.app.AccountIT", "ledger.app.WaitTest",
	}}.Option()), out
}

// traced says, for each test in the user's reports that has a trace, how it ended and what it ran of Fees.
func (l *ledger) traced(out string) map[string]string {
	l.Helper()
	set := must(trace.Read(l.Context(), out))
	got := map[string]string{}
	for _, match := range must(set.Match(l.Context(), l.tests())) {
		if match == nil {
			continue
		}
		var ran []string
		for _, run := range match.Runs {
			if run.Method.Class == "ledger.core.Fees" {
				ran = append(ran, fmt.Sprint(run.Method.Name, run.Lines))
				if !within(l.path("core"), Original(run.Method.Origin)) {
					l.Errorf("Fees came from %s, which does not map to the module core", run.Method.Origin)
				}
			}
		}
		slices.Sort(ran)
		got[match.Method] = strings.Join(append([]string{strings.ToLower(match.Outcome.String())}, ran...), " ")
	}
	for _, t := range set.Traces {
		if got[t.Method] == "" {
			l.Errorf("%s ran, but no trace of it matches the reports", t.Method)
		}
	}
	return got
}

// The traces of AccountTest, of AccountIT and of all unit tests.
var (
	accountTraces = map[string]string{
		"chargesFee": "failed fee[8]", "hasTheBuildsOwnFlags": "passed", "splitsAmongNobody": "failed fee[8] share[12]",
	}
	integrationTraces = map[string]string{"chargesLargeFee": "failed fee[8]"}
	allTraces         = map[string]string{
		"chargesFee": "failed fee[8]", "hasTheBuildsOwnFlags": "passed", "splitsAmongNobody": "failed fee[8] share[12]",
		"isFreeForNothing": "passed fee[8]", "waits": "passed fee[8]",
	}
)

// harmless checks that do changes no file of the project, and leaves no new process.
func (l *ledger) harmless(do func()) {
	l.Helper()
	files, pids := snapshot(filepath.Dir(l.Root)), l.pids()
	do()
	same(l, "the project's files", snapshot(filepath.Dir(l.Root)), files)
	same(l, "running processes", l.pids(), pids)
}

// rerun checks a harmless re-run's traces, and returns the text of its own reports.
func (l *ledger) rerun(classes []Class, want map[string]string) (reports string) {
	l.Helper()
	option, out := l.tracer()
	l.Setenv("AGENTFL_API_KEY", "secret")
	defer func() {
		if l.Failed() {
			l.Log(l.lastLog())
		}
	}()
	defer os.Unsetenv("AGENTFL_API_KEY")
	l.harmless(func() {
		check(l, errorOf(l.RerunReports(l.Context(), option, classes, 0, func(paths []string) {
			for _, path := range paths {
				reports += readText(path)
			}
		})))
	})
	same(l, "traces", l.traced(out), want)
	if l.Failed() {
		l.FailNow()
	}
	return reports
}

// command runs the user's command with the tracer.
func (l *ledger) command(args ...string) (code int, output, traces string) {
	l.Helper()
	option, out := l.tracer()
	var text bytes.Buffer
	code, _, err := Command{Args: args, Dir: l.Root, Stdout: &text, Stderr: &text}.Run(l.Context(), option)
	check(l, err)
	if strings.Contains(text.String(), "Picked up") || strings.Contains(text.String(), "agentfl") {
		l.Errorf("the output shows the tracer:\n%s", &text)
	}
	return code, text.String(), out
}

// hang makes WaitTest hang, and returns a function that waits until it does.
func (l *ledger) hang() (wait func()) {
	dir := l.TempDir()
	l.Setenv("LEDGER_HANG", filepath.Join(dir, "hanging"))
	return func() {
		l.Helper()
		eventually(l, "the test hangs", func() bool { return holds(dir, "hanging") })
		check(l, os.Unsetenv("LEDGER_HANG"))
	}
}

// cancelHanging checks that a re-run that is out of time leaves a trace and nothing else.
func (l *ledger) cancelHanging() {
	l.Helper()
	option, out := l.tracer()
	wait := l.hang()
	l.harmless(func() {
		ctx, cancel := context.WithCancelCause(l.Context())
		done := make(chan error)
		go func() {
			done <- errorOf(l.RerunReports(ctx, option, []Class{{Name: "ledger.app.WaitTest"}}, 0, ignoreReports))
		}()
		wait()
		same(l, "Busy during our own run", Busy(l.Root), false)
		cancel(context.DeadlineExceeded)
		same(l, "the error", fmt.Sprint(<-done), context.Canceled.Error())
	})
	if got := l.traced(out)["waits"]; !strings.HasPrefix(got, "unfinished") || !strings.Contains(got, "fee[8]") {
		l.Errorf("the hanging test's trace is %q", got)
	}
}

// killHanging checks that nothing outlives a process that is killed during a re-run.
func (l *ledger) killHanging() {
	l.Helper()
	before, wait := l.pids(), l.hang()
	cmd := inRole("rerun", l.Root)
	check(l, cmd.Start())
	wait()
	check(l, cmd.Process.Kill())
	_ = cmd.Wait()
	eventually(l, "the killed process's build is gone", func() bool {
		return slices.Equal(l.pids(), before) && !slices.ContainsFunc(processes(), func(p *process.Process) bool {
			dir, _ := p.Cwd()
			return within(l.Root, Original(dir))
		})
	})
}

// rerunBesideUser checks that Busy sees the user's build, and that a re-run leaves it alone.
func (l *ledger) rerunBesideUser(classes []Class, args ...string) {
	l.Helper()
	wait := l.hang()
	ctx, cancel := context.WithCancel(l.Context())
	done := make(chan error)
	go func() {
		_, _, err := Command{Args: append([]string{l.tool}, args...), Dir: l.Root}.Run(ctx, "")
		done <- err
	}()
	wait()
	same(l, "Busy in the project, a module and elsewhere",
		[]bool{Busy(l.Root), Busy(l.path("core")), Busy(l.TempDir())}, []bool{true, true, false})
	pids := l.pids()
	check(l, errorOf(l.RerunReports(l.Context(), "", classes, 0, ignoreReports)))
	same(l, "the user's processes", l.pids(), pids)
	cancel()
	same(l, "the command's error", fmt.Sprint(<-done), context.Canceled.Error())
	eventually(l, "the project is not busy", func() bool { return !Busy(l.Root) })
}
