package trace

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// TestAgent runs the shapes of code.txtar on each JDK, as that JDK compiles them.
func TestAgent(t *testing.T) {
	for _, jdk := range []int{8, 17, 25} {
		t.Run(fmt.Sprint("jdk", jdk), func(t *testing.T) {
			t.Parallel()
			f, jar := unpack(t, "app", "code"), tracerJar(t)
			path := f.compile(t, jdk)
			for _, detail := range []bool{false, true} {
				option, out := f.attach(t, jar, detail)
				pass(t, junitCore(t, jdk, path, "app.CodeTest", option, option))
				checkLines(t, f, path, mustRead(t, out))
			}
			option, out := f.attach(t, jar, true)
			_ = junitCore(t, jdk, path, "app.ValuesTest", option).Run() // It fails.
			checkValues(t, mustRead(t, out))
		})
	}
}

func checkLines(t *testing.T, f *fixture, path string, set *Set) {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(f.dir, "src/test/java/app/Lines.java"))
	if err != nil {
		t.Fatal(err)
	}
	var want, got []int32
	for i, line := range strings.Split(string(source), "\n") {
		if strings.HasSuffix(line, "//ran") {
			want = append(want, int32(i+1))
		}
	}
	for _, trace := range set.Traces {
		for _, run := range trace.Runs {
			if run.Method.SourceFile == "Lines.java" {
				got = append(got, run.Lines...)
			}
		}
	}
	if got = slices.Compact(slices.Sorted(slices.Values(got))); !slices.Equal(want, got) {
		t.Errorf("lines: want %v, got %v", want, got)
	}
	method := Method{"app.Steps", "a", "()V", "Steps.java", filepath.SplitList(path)[0], ""}
	if got := *find(t, set, "isolatedLoader", "a").Method; got != method {
		t.Errorf("want %v, got %v", method, got)
	}
}

// calls spells out a run's detail.
func calls(run Run) []string {
	if run.Detail == nil {
		return nil
	}
	head := fmt.Sprint(run.Method.Name, " x", run.Detail.Count, " from")
	for _, caller := range run.Detail.Callers {
		head += " " + caller.Name
	}
	lines := []string{head}
	for _, call := range run.Detail.Calls {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("(%s) %s%s", strings.Join(call.Arguments, ", "), call.Returned, call.Threw)))
	}
	return lines
}

func checkValues(t *testing.T, set *Set) {
	t.Helper()
	long := `"` + strings.Repeat("x", 60) + `"...(length 100)`
	want := []string{
		"<init> x2 from fails", "(1)", "(-1) java.lang.IllegalArgumentException",
		"grow x1 from fails", "(List(size 0)) List(size 1)",
		"objects x2 from fails", "(null, 7, Size.SMALL, int[3][], UnmodifiableRandomAccessList, lambda)", "(Map(size 0), Touchy, String[1], 'c', 1.5, false)",
		"primitives x1 from fails", `(true, -1, '\n', 3, 4, 1099511627776, 0.1, 2.5) 2.5`,
		"same x2 from fails", `("say \"é\"\u001b\ud800") "say \"é\"\u001b\ud800"`, "(" + long + ") " + long,
		"square x6 from viaHelper fails", "(4) 16", "(5) 25", "(9) 81",
		"viaHelper x1 from fails", "() 81",
	}
	var got []string
	for _, trace := range set.Traces { // The passing test has no detail to add.
		for _, run := range trace.Runs {
			if run.Method.Class == "app.Values" {
				got = append(got, calls(run)...)
			}
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("calls (-want +got):\n%s", diff)
	}
	square, helper := find(t, set, "fails", "square").Detail, find(t, set, "fails", "viaHelper").Detail
	order := []int64{square.First, square.Calls[1].End, helper.First, square.Last, square.Calls[2].End, helper.Calls[0].End}
	if !slices.IsSorted(order) || len(slices.Compact(slices.Clone(order))) != len(order) {
		t.Errorf("events are out of order: %v", order)
	}
}

func TestHardCases(t *testing.T) {
	t.Parallel()
	f, jar := unpack(t, "app", "code"), tracerJar(t)
	path := f.compile(t, 17)

	for _, detail := range []bool{false, true} {
		t.Run(fmt.Sprint("100 million calls in 16 MB, detail ", detail), func(t *testing.T) {
			option, out := f.attach(t, jar, detail)
			if log, _ := junitCore(t, 17, path, "app.HotTest", "-Xmx16m", option).CombinedOutput(); !strings.Contains(string(log), "sum 350000000") {
				t.Fatalf("the test did not reach its end:\n%s", log)
			}
			set := mustRead(t, out)
			if d := find(t, set, "hot", "square").Detail; detail && (d.Count < 1_000_000 || len(d.Calls) > 0) {
				t.Errorf("want a large count and no values, got %+v", d)
			}
			if got := find(t, set, "hot", "rarely").Lines; len(got) != 3 {
				t.Errorf("want the line too that ran only when the method had long been hot, got %v", got)
			}
			if got := calls(find(t, set, "later", "square")); detail && !slices.ContainsFunc(got, func(call string) bool { return strings.Contains(call, "49") }) {
				t.Errorf("want the values of the next test, got %q", got)
			}
			files, _ := filepath.Glob(filepath.Join(out, "*.trace"))
			if info, err := os.Stat(files[0]); err != nil || info.Size() > 20_000 {
				t.Errorf("the trace file is too large: %v, %v", info, err)
			}
		})
	}

	t.Run("System.exit", func(t *testing.T) {
		option, out := f.attach(t, jar, true)
		command := junitCore(t, 17, path, "app.EndTest", "-Dstatus=7", option)
		if _ = command.Run(); command.ProcessState.ExitCode() != 7 {
			t.Errorf("the JVM ended with %v", command.ProcessState)
		}
		set := mustRead(t, out)
		if want := "EndTest.a_before passed: a\nEndTest.b_ends unfinished: b\n"; summary(set) != want {
			t.Errorf("want %q, got %q", want, summary(set))
		}
		if want, got := []string{"end x1 from b_ends", "(7)"}, calls(find(t, set, "b_ends", "end")); !slices.Equal(want, got) {
			t.Errorf("want %q, got %q", want, got)
		}
	})

	for _, signal := range []os.Signal{syscall.SIGTERM, os.Kill} {
		t.Run(fmt.Sprint("endless loop ", signal), func(t *testing.T) {
			option, out := f.attach(t, jar, true)
			command := junitCore(t, 17, path, "app.EndTest", option)
			awaitHang(t, command, out, signal == os.Kill)
			if err := command.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			_ = command.Wait()
			set := mustRead(t, out)
			if want := "EndTest.a_before passed: a\nEndTest.b_ends unfinished: b"; !strings.HasPrefix(summary(set), want) {
				t.Errorf("want %q, got %q", want, summary(set))
			}
			if exit := set.Traces[1].Exit; exit != nil {
				t.Errorf("a signal is taken for a call: %v", exit)
			}
			if saved := find(t, set, "b_ends", "b").Detail != nil; saved != (signal != os.Kill) {
				t.Errorf("detail saved: %v", saved)
			}
		})
	}

	t.Run("a worker that outlives many tests", func(t *testing.T) {
		option, out := f.attach(t, jar, false)
		pass(t, junitCore(t, 17, path, "app.WorkerTest", option))
		traces := mustRead(t, out).Traces
		for i, want := range map[int]bool{198: false, 199: true} {
			put := slices.ContainsFunc(traces[i].Runs, func(r Run) bool { return r.Method.Name == "work" && slices.Contains(r.Lines, 18) })
			if put != want {
				t.Errorf("%s has the worker's line: %v", traces[i].Display, put)
			}
		}
	})

	t.Run("a JVM without tests", func(t *testing.T) {
		option, out := f.attach(t, jar, true)
		log, err := exec.Command(jdkTool(t, 17, "java"), option, "-cp", path, "app.Main").CombinedOutput()
		if files, _ := filepath.Glob(filepath.Join(out, "*.trace")); string(log) != "4" || err != nil || files != nil {
			t.Errorf("printed %q, ended with %v, and wrote %v", log, err, files)
		}
	})

	t.Run("before JaCoCo", func(t *testing.T) {
		option, out := f.attach(t, jar, true)
		dump := t.TempDir()
		jacoco := "-javaagent:" + classPath(t, "jacoco") + "=includes=app.*,output=none,classdumpdir=" + dump
		_ = junitCore(t, 17, path, "app.ValuesTest", option, jacoco).Run()
		checkValues(t, mustRead(t, out))
		// JaCoCo's report knows a class by the checksum of the bytes that its agent was given.
		dumped, _ := filepath.Glob(filepath.Join(dump, "app", "Values.*.class"))
		if len(dumped) != 1 || exec.Command("cmp", dumped[0], filepath.Join(filepath.SplitList(path)[0], "app", "Values.class")).Run() != nil {
			t.Errorf("JaCoCo did not see the class file as it is on disk: %v", dumped)
		}
	})
}

// awaitHang starts EndTest and waits until it hangs; if saved, until that is in the trace file.
func awaitHang(t *testing.T, command *exec.Cmd, out string, saved bool) {
	t.Helper()
	stdout, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	for lines.Scan() && !strings.HasSuffix(lines.Text(), "hanging") {
		t.Log(lines.Text())
	}
	poll, timeout := time.Tick(50*time.Millisecond), time.After(time.Minute)
	for saved {
		select {
		case <-poll:
			if set, err := Read(t.Context(), out); err == nil && strings.Contains(summary(set), "spin") {
				return
			}
		case <-timeout:
			t.Fatal("the hanging test's trace was never saved")
		}
	}
}

func TestNamedModule(t *testing.T) {
	t.Parallel()
	f := unpack(t, "app", "code")
	libraries, classes := classPath(t, "junit4"), t.TempDir()
	module := write(t, filepath.Join(f.dir, "module-info.java"), []byte("open module app { requires junit; }"))
	javac := exec.Command(jdkTool(t, 17, "javac"), append([]string{"-J" + quick[0], "-encoding", "UTF-8", "-p", libraries, "-d", classes, module}, f.sources...)...)
	if log, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	option, out := f.attach(t, tracerJar(t), true)
	_ = exec.Command(jdkTool(t, 17, "java"), option, "-p", classes+string(os.PathListSeparator)+libraries,
		"--add-modules", "app", "-m", "junit/org.junit.runner.JUnitCore", "app.ValuesTest").Run()
	checkValues(t, mustRead(t, out))
}

// TestLeftAlone wants code that cannot be traced to run as it is, with a warning.
func TestLeftAlone(t *testing.T) {
	t.Parallel()
	f := unpack(t, "app")
	f.sources = append(f.sources, write(t, filepath.Join(f.dir, "BigTest.java"), []byte(`package app;
public class BigTest {
  static int big(int n) {`+strings.Repeat("\nn++;", 15_000)+` return n; }
  @org.junit.Test public void big() { Steps.a(); org.junit.Assert.assertEquals(15000, big(0)); }
  @org.junit.Test public void hidden() throws Exception {
    new java.net.URLClassLoader(new java.net.URL[] {getClass().getResource("/")}, null) {
      @Override public Class<?> loadClass(String name) throws ClassNotFoundException {
        if (name.startsWith("java.") && !name.startsWith("java.lang.") && !name.startsWith("java.util.")) throw new ClassNotFoundException(name);
        return name.startsWith("java.") ? super.loadClass(name) : findClass(name);
      }
    }.loadClass("app.Steps").getMethod("b").invoke(null);
  }
}`)))
	f.classes = append(f.classes, "app.BigTest")
	oldJar, err := Build(context.Background(), fetchFrom(t, "asm-old"))
	if err != nil {
		t.Fatal(err)
	}
	const hidden = "Classes were not traced, because their class loader hides the tracer: app.Steps."
	path := f.compile(t, 25)
	for jar, want := range map[string][]string{
		tracerJar(t): {
			"BigTest.big passed: a\nBigTest.hidden passed:\n", "app.BigTest app.Steps", hidden,
			"Methods were not traced, because probes would make them too large for the JVM: app.BigTest.big.",
		},
		write(t, filepath.Join(f.dir, "old.jar"), oldJar): {
			"BigTest.big passed:\nBigTest.hidden passed:\n", "app.BigTest app.BigTest$1 app.Steps", hidden,
			"Classes were not traced, because they are compiled for Java 25, which is newer than this tracer knows (update agentfl-lsp): app.BigTest, app.BigTest$1, app.Steps.",
		},
	} {
		option, out := f.attach(t, jar, false)
		pass(t, junitCore(t, 25, path, "app.BigTest", option))
		set, err := Read(t.Context(), out)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, append([]string{summary(set), strings.Join(set.Untraced, " ")}, set.Warnings...)); diff != "" {
			t.Errorf("traces and warnings (-want +got):\n%s", diff)
		}
	}
}

// TestOldClassFile runs a class with no lines, no source name and no stack map frames.
func TestOldClassFile(t *testing.T) {
	t.Parallel()
	f := unpack(t)
	f.classes = []string{"OldTest"}
	f.sources = []string{write(t, filepath.Join(f.dir, "OldTest.java"), []byte(`public class OldTest {
  static int limit = 3;
  @org.junit.Test public void old() { try { for (int i = 0; i < limit; i++) {} } finally { limit = 0; } }
}`))}
	option, out := f.attach(t, tracerJar(t), true)
	pass(t, junitCore(t, 25, f.compile(t, 8, "-g:none", "-source", "5", "-target", "5"), "OldTest", option))
	if run := find(t, mustRead(t, out), "old", "old"); len(run.Lines) != 0 || run.Method.SourceFile != "" {
		t.Errorf("got %+v of %+v", run, run.Method)
	}
}
