package e2e

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

const (
	module = "github.com/agentfl/agentfl-lsp"
	// outsider is a module of someone else's, which cannot import our internal packages.
	outsider = "example.com/outsider"
)

// releases returns the released commits.
func releases(t *testing.T) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", "releases.txt"))
	must(t, err)
	return strings.Fields(string(data))
}

// unpack returns a folder with these paths of a commit, or with all of it.
func unpack(t *testing.T, commit string, paths ...string) string {
	t.Helper()
	if exec.Command("git", "cat-file", "-e", commit).Run() != nil {
		t.Skipf("the release %s is not in this clone: run git fetch --unshallow", commit)
	}
	dir, archive := t.TempDir(), filepath.Join(t.TempDir(), "release.tar")
	run(t, testenv.Repo(), "git", append([]string{"archive", "--output", archive, commit}, paths...)...)
	run(t, dir, "tar", "-xf", archive)
	return dir
}

// buildCommand builds cmd/agentfl-lsp of the source in dir.
func buildCommand(t *testing.T, dir string) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "agentfl-lsp")
	run(t, dir, "go", "build", "-buildvcs=false", "-o", binary, "./cmd/agentfl-lsp")
	return binary
}

// buildAgainstToday builds the release's command as an outsider's program. It brings the release's
// internal packages along, and takes the public ones from the working tree.
func buildAgainstToday(t *testing.T, commit string) string {
	t.Helper()
	dir := unpack(t, commit, "cmd/agentfl-lsp", "internal")
	moved := strings.NewReplacer(`"`+module+"/internal/", `"`+outsider+"/internal/")
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, []byte(moved.Replace(string(data))), 0o644)
	}))
	// Today's versions of the libraries are those that an upgrade would select.
	run(t, testenv.Repo(), "cp", "go.mod", "go.sum", dir)
	run(t, dir, "go", "mod", "edit", "-module", outsider, "-require", module+"@v0.0.0", "-replace", module+"="+testenv.Repo())
	return buildCommand(t, dir)
}

// offline keeps Go from fetching. scripts/setup has fetched the modules of each release.
func offline() []string { return append(os.Environ(), "GOPROXY=off") }

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = dir, offline()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, bytes.TrimSpace(out))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
