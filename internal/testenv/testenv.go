// Package testenv gives tests the real tools that scripts/setup installs.
package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Repo returns the path of a file in this repository.
func Repo(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, elem...)...)
}

// Tool returns the folder of a tool of scripts/setup, such as "nvim-0.12", and fails the test if
// it is missing.
func Tool(t testing.TB, name string) string {
	t.Helper()
	tools := os.Getenv("AGENTFL_TOOLS")
	if tools == "" {
		home, _ := os.UserHomeDir()
		tools = filepath.Join(home, ".cache", "agentfl-tools")
	}
	dir := filepath.Join(tools, name)
	if _, err := os.Stat(dir); err != nil {
		t.Fatalf("%s is not installed: run scripts/setup", name)
	}
	return dir
}

// Slow skips the test unless it runs under scripts/test --slow.
func Slow(t testing.TB) {
	t.Helper()
	if os.Getenv("AGENTFL_SLOW_TESTS") == "" {
		t.Skip("slow: run scripts/test --slow")
	}
}

// Isolate gives the test its own cache and settings, no model, and a Maven and Gradle that stay
// offline.
func Isolate(t testing.TB) {
	t.Helper()
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	t.Setenv("AGENTFL_CONFIG_DIR", t.TempDir())
	for _, name := range []string{"AGENTFL_MODEL", "AGENTFL_BASE_URL", "AGENTFL_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_KEY"} {
		t.Setenv(name, "")
	}
	// A JVM that lives for seconds starts sooner without the optimizing compiler.
	t.Setenv("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	shims := t.TempDir()
	if mvn, err := exec.LookPath("mvn"); err == nil {
		offlineShim(t, shims, mvn)
	}
	offlineShim(t, shims, filepath.Join(Tool(t, "gradle-9"), "bin", "gradle"))
	t.Setenv("PATH", shims+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func offlineShim(t testing.TB, dir, program string) {
	t.Helper()
	script := "#!/bin/sh\nexec '" + program + "' --offline \"$@\"\n"
	if err := os.WriteFile(filepath.Join(dir, filepath.Base(program)), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
}

// Project copies the project at src, less its build output, to a temporary folder.
func Project(t testing.TB, src string) string {
	t.Helper()
	dst := filepath.Join(t.TempDir(), filepath.Base(src))
	if err := os.CopyFS(dst, os.DirFS(src)); err != nil {
		t.Fatal(err)
	}
	err := filepath.WalkDir(dst, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || entry.Name() != "target" {
			return err
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
		return fs.SkipDir
	})
	if err != nil {
		t.Fatal(err)
	}
	return dst
}

// Shop returns a copy of examples/shop.
func Shop(t testing.TB) string {
	t.Helper()
	return Project(t, Repo("examples", "shop"))
}

// Replace edits a file, and fails the test if old is not in it.
func Replace(t testing.TB, path, old, replacement string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(data), old) {
		t.Fatalf("%s does not hold %q", path, old)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(data), old, replacement, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
}

// Binary builds agentfl-lsp and returns its path.
func Binary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "agentfl-lsp")
	build := exec.Command("go", "build", "-o", path, "./cmd/agentfl-lsp")
	build.Dir = Repo()
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return path
}
