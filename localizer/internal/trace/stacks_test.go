package trace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestStacksLoadersAndOldJUnit(t *testing.T) {
	t.Parallel()
	f, jar := unpack(t, "app", "stacks"), tracerJar(t)
	path := f.compile(t, 8)

	t.Run("stacks", func(t *testing.T) {
		option, out := f.attach(t, jar, true)
		_ = junitCore(t, 17, path, "app.StackTest", option).Run() // It fails.
		set := mustRead(t, out)
		for method, want := range map[string]string{
			"fails":             "",
			"afterCatch":        " fails:27",
			"afterLibraryCatch": "", // Nothing told the tracer that the constructor had ended.
			"size":              " <init>:13 fails:29",
			"hot":               " loop:22 fails:30",
			"cold":              " loop:22 fails:30",
			"bottom":            " down:23 fails:32",
			"down":              " fails:32",
			"init":              " <clinit>:7 fails:0",
		} {
			got := ""
			for frame := find(t, set, "fails", method).Detail.Stack; frame != nil; frame = frame.Caller {
				got += fmt.Sprintf(" %s:%d", frame.Method.Name, frame.Line)
			}
			if got != want {
				t.Errorf("%s: want the callers %q, got %q", method, want, got)
			}
		}
	})

	for _, jdk := range []int{8, 25} {
		t.Run(fmt.Sprint("a loader like OSGi's on jdk", jdk), func(t *testing.T) {
			option, out := f.attach(t, jar, true)
			pass(t, junitCore(t, jdk, path, "app.LoaderTest", option))
			if want, got := "LoaderTest.bundle passed: b\n", summary(mustRead(t, out)); got != want {
				t.Errorf("want %q, got %q", want, got)
			}
		})
	}

	for _, version := range []string{"junit4.5", "junit4.6"} {
		t.Run(version, func(t *testing.T) {
			option, out := f.attach(t, jar, true)
			old := strings.Join([]string{filepath.SplitList(path)[0], classPath(t, version)}, string(os.PathListSeparator))
			_ = junitCore(t, 8, old, "app.EarlyTest", option).Run() // It fails.
			if want, got := "EarlyTest.fails failed: a beforeClass\nEarlyTest.passes passed: b beforeClass\n", summary(mustRead(t, out)); got != want {
				t.Errorf("want %q, got %q", want, got)
			}
		})
	}
}
