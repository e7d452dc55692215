package release

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// install is an unpacked program, with a cache that starts empty.
type install struct {
	*testing.T
	program, cache, project string
}

func (i install) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(i.Context(), i.program, args...)
	cmd.Dir = i.project
	cmd.Env = append(cmd.Environ(), "AGENTFL_CACHE_DIR="+i.cache, "AGENTFL_CONFIG_DIR="+filepath.Join(i.cache, "settings"), "AGENTFL_MODEL=")
	return cmd
}

func (i install) run(code int, args ...string) []byte {
	i.Helper()
	cmd, problems := i.command(args...), &bytes.Buffer{}
	cmd.Stderr = problems
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != code {
		i.Fatalf("%q: %v\n%s\n%s", args, err, out, problems)
	}
	return out
}

type result struct {
	Evidence, Warnings []string
	BuildErrors        []struct{ Path string }
	Faults             []struct {
		Proof    struct{ Kind string }
		Suspects []struct{ Label, Path string }
	}
}

func (i install) locate(first, proof string) {
	i.Helper()
	var r result
	out := i.run(0, "locate", "--format", "json", "--budget", "3m")
	check(i.T, json.Unmarshal(out, &r))
	if len(r.Faults) != 1 || len(r.Warnings) > 0 || !slices.Contains(r.Evidence, "trace") || r.Faults[0].Proof.Kind != proof ||
		r.Faults[0].Suspects[0].Label != first || r.Faults[0].Suspects[0].Path != pricing {
		i.Fatalf("want %s first, traced, with the proof %q:\n%s", first, proof, out)
	}
}

const pricing = "src/main/java/shop/Pricing.java"

// withoutGo takes Go off PATH. Where it shares a folder with the system's tools, it is left with no root.
func withoutGo(t *testing.T) {
	holds := func(dir, name string) bool {
		_, err := exec.LookPath(filepath.Join(dir, name))
		return err == nil
	}
	dirs := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return holds(dir, "go") && !holds(dir, "sh") && !holds(dir, "mvn") })
	t.Setenv("PATH", strings.Join(dirs, string(os.PathListSeparator)))
	t.Setenv("GOROOT", filepath.Join(t.TempDir(), "none"))
}

// TestExample is a newcomer's first minutes, with the archive in a terminal and the .vsix's server in an editor.
func TestExample(t *testing.T) {
	platform := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(runtime.GOOS + "-" + runtime.GOARCH)
	archive := unpack(t, files(t, "agentfl-lsp-*-"+runtime.GOOS+"-"+runtime.GOARCH+".*")[0])
	archive = must(filepath.Glob(filepath.Join(archive, "*")))[0]
	vsix := unpack(t, files(t, "agentfl-*-"+platform+".vsix")[0])
	home := filepath.Join(t.TempDir(), "Zoë Müller")
	shop := filepath.Join(home, "my shop")
	check(t, os.CopyFS(shop, os.DirFS(filepath.Join(archive, "examples", "shop"))))
	check(t, os.Mkdir(filepath.Join(shop, ".mvn"), 0o755))
	check(t, os.WriteFile(filepath.Join(shop, ".mvn", "maven.config"), []byte("--offline\n"), 0o644))
	source := filepath.Join(shop, pricing)
	check(t, os.WriteFile(source, bytes.ReplaceAll(must(os.ReadFile(source)), []byte("\n"), []byte("\r\n")), 0o644))
	withoutGo(t)
	terminal := install{t, must(exec.LookPath(filepath.Join(archive, "agentfl-lsp"))), filepath.Join(home, "cache"), shop}
	server := install{t, must(exec.LookPath(filepath.Join(vsix, "extension", "dist", "agentfl-lsp"))), filepath.Join(home, "editor's cache"), shop}

	var manifest struct{ Version string }
	check(t, json.Unmarshal(must(os.ReadFile(filepath.Join(vsix, "extension", "package.json"))), &manifest))
	if version := string(terminal.run(0, "--version")); version != "agentfl-lsp version "+manifest.Version+"\n" {
		t.Errorf("the extension is %s, beside %s", manifest.Version, version)
	}
	bare := terminal.command("doctor")
	bare.Env = append(bare.Env, "PATH=", "JAVA_HOME=")
	if out, _ := bare.Output(); !bytes.Contains(out, []byte("ok    tracer")) {
		t.Errorf("with no javac there is no tracer, so the program does not hold it:\n%s", out)
	}

	terminal.locate("Pricing.discounted(int, Coupon)", "")
	editor := openEditor(server)
	editor.await("a traced mark in "+pricing, func() bool { return editor.traced && slices.Contains(editor.marks[uriOf(source)], 12) })

	terminal.run(0, "fix", "--apply", "--budget", "3m")
	terminal.run(0, "run", "--", "mvn", "-q", "test")
	editor.await("no mark after a green run", func() bool { return len(editor.marks[uriOf(source)]) == 0 })
	editor.close()

	testenv.Replace(t, source, ">= FREE", "> FREE")
	terminal.run(1, "run", "--", "mvn", "-q", "test")
	terminal.locate("Pricing.shipping(int)", "undo")

	testenv.Replace(t, source, "> FREE", "> UNKNOWN")
	var broken result
	if out := terminal.run(0, "locate", "--format", "json"); json.Unmarshal(out, &broken) != nil || len(broken.BuildErrors) != 1 || broken.BuildErrors[0].Path != pricing {
		t.Errorf("want a compile error in %s:\n%s", pricing, out)
	}
}
