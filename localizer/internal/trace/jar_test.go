package trace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func useJDK(t *testing.T, jdk int) {
	t.Setenv("JAVA_HOME", filepath.Dir(filepath.Dir(jdkTool(t, jdk, "javac"))))
}

func TestJar(t *testing.T) {
	t.Setenv("AGENTFL_CACHE_DIR", filepath.Join(t.TempDir(), "a cache"))
	useJDK(t, 25)
	var fetches atomic.Int32
	asm := classPath(t, "asm")
	var fetch Fetch = func(_ context.Context, _, _, version string) (string, error) {
		if fetches.Add(1); filepath.Base(asm) != "asm-"+version+".jar" {
			t.Errorf("testdata/builds.txt has %s, not version %s", asm, version)
		}
		return asm, nil
	}
	var paths [4]string
	var callers sync.WaitGroup
	for i := range paths {
		callers.Go(func() {
			var err error
			if paths[i], err = Jar(t.Context(), fetch); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	jar := paths[0]
	if fetches.Load() != 1 || paths != [4]string{jar, jar, jar, jar} {
		t.Fatalf("%d builds gave %q", fetches.Load(), paths)
	}

	// What the newest JDK built runs on the oldest, from a folder with awkward characters.
	f := unpack(t, "app", "code")
	out := filepath.Join(t.TempDir(), "a b%20,#c")
	option, err := Config{Jar: jar, Out: out, Classes: append(f.classes, "", "not a\nname"), Detail: true}.Option()
	if err != nil {
		t.Fatal(err)
	}
	_ = junitCore(t, 8, f.compile(t, 8), "app.ValuesTest", option).Run()
	checkValues(t, mustRead(t, out))

	write(t, jar, []byte("damaged"))
	useJDK(t, 8)
	if again, err := Jar(t.Context(), fetch); err != nil || again != jar || !usable(jar) {
		t.Errorf("a damaged jar was not built again: %q, %v", again, err)
	}
}

func TestPackagedJarNeedsNoTools(t *testing.T) {
	jar, err := os.ReadFile(tracerJar(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func(old []byte) { packaged = old }(packaged)
	packaged = jar
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", t.TempDir())
	if path, err := Jar(t.Context(), nil); err != nil || !usable(path) {
		t.Errorf("got %q, %v", path, err)
	}
}

func TestErrors(t *testing.T) {
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	check := func(want string) func(string, error) {
		return func(_ string, err error) {
			t.Helper()
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("want an error with %q, got %v", want, err)
			}
		}
	}
	fetch := func(jar string, err error) Fetch {
		return func(context.Context, string, string, string) (string, error) { return jar, err }
	}
	notJar := write(t, filepath.Join(t.TempDir(), "asm.jar"), []byte("<html>"))
	check("fetching org.ow2.asm:asm:" + ASMVersion + " to build the tracer: offline")(Jar(t.Context(), fetch("", errors.New("offline"))))
	check(notJar + " is damaged")(Jar(t.Context(), fetch(notJar, nil)))
	check("holds '='")(Config{Jar: notJar, Out: filepath.Join(t.TempDir(), "a=b")}.Option())
	t.Setenv("JAVA_HOME", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	check("set JAVA_HOME or put javac on PATH")(Jar(t.Context(), nil))
}
