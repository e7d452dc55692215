package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// program runs a program as cli runs the command line.
func program(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

func TestMishapsCostOnlyTheCache(t *testing.T) {
	testenv.Isolate(t)
	shop := testenv.Shop(t)
	mvnTest(t, shop)
	before := snapshot(t, shop)

	t.Run("no room to write", func(t *testing.T) {
		// A limit of 0 on the size of files fails each write as a full disk does, and needs no privilege.
		out := program(t, shop, "sh", "-c", `ulimit -f 0 && exec "$0" locate`, testenv.Binary(t))
		out.expect(t, 0, "1 of 18 tests failed", "#1 ", "could not be traced", "file too large")
	})
	whole := cli(t, "locate", "--format", "json", shop).expect(t, 0)
	expectTracedFault(t, whole.result(t))

	t.Run("every file cut short", func(t *testing.T) {
		cut := 0
		for path, data := range snapshot(t, os.Getenv("AGENTFL_CACHE_DIR")) {
			if err := os.WriteFile(path, []byte(data[:len(data)/2]), 0o600); err != nil {
				t.Fatal(err)
			}
			cut++
		}
		again := cli(t, "locate", "--format", "json", shop).expect(t, 0, "Tracing 1 failed test class")
		if diff := cmp.Diff(whole.stdout, again.stdout); diff != "" {
			t.Errorf("with %d files of the cache damaged, the result differs:\n%s", cut, diff)
		}
	})
	if diff := cmp.Diff(before, snapshot(t, shop)); diff != "" {
		t.Errorf("the project changed:\n%s", diff)
	}
}

// Lombok adds methods with no source, wraps bodies, and gives its code the lines of its annotations.
func TestLombok(t *testing.T) {
	testenv.Isolate(t)
	dir := testenv.Project(t, filepath.Join("testdata", "lombok"))
	out := cli(t, "locate", "--top", "0", "--format", "json", dir).expect(t, 0)
	result := out.result(t)
	var labels []string
	for _, s := range result.Faults[0].Suspects {
		labels = append(labels, s.Label)
	}
	if labels[0] != "Account.withdraw(Money)" || len(result.Warnings) > 0 {
		t.Errorf("suspects are %q and warnings %q", labels, result.Warnings)
	}
	for _, generated := range []string{"get", "builder", "build(", "equals", "toString"} {
		if all := strings.Join(labels, " "); strings.Contains(all, "."+generated) {
			t.Errorf("generated code is among the suspects: %s", all)
		}
	}
	out.expect(t, 0, "Line 28 is run by 1 of 1 failing and 0 of 1 passing tests")
}
