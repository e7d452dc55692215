// Package tests runs the Lua scripts beside it in real, headless Neovim.
package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

var (
	versions = []string{"nvim-0.11", "nvim-0.12"}
	plugin   = testenv.Repo("editors", "neovim")
)

func TestFromFailureToFix(t *testing.T) {
	testenv.Isolate(t)
	model := fakemodel.Start(fakemodel.Knows(fakemodel.Method{Label: "Pricing.discounted(int, Coupon)"}))
	t.Cleanup(model.Close)
	t.Setenv("AGENTFL_MODEL", "scripted")
	t.Setenv("AGENTFL_BASE_URL", model.URL)
	installServer(t)
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { script(t, version, testenv.Shop(t), "shop.lua") })
	}
}

func TestFromProofToFix(t *testing.T) {
	testenv.Isolate(t)
	installServer(t)
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { script(t, version, testenv.Shop(t), "proof.lua") })
	}
}

func TestManyFaults(t *testing.T) {
	testenv.Isolate(t)
	installServer(t)
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { script(t, version, testenv.ManyFaults(t, 12), "faults.lua") })
	}
}

func TestChoicesAndFilesOnDisk(t *testing.T) {
	testenv.Isolate(t)
	installServer(t)
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { script(t, version, testenv.Shop(t), "choices.lua") })
	}
}

func TestPlugin(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { script(t, version, t.TempDir(), "plugin.lua") })
	}
}

// TestInstall runs the lines of the manual against a clone in a new home folder.
func TestInstall(t *testing.T) {
	home := t.TempDir()
	repository := filepath.Join(home, "agentfl-lsp")
	if err := os.CopyFS(filepath.Join(repository, "editors", "neovim"), os.DirFS(plugin)); err != nil {
		t.Fatal(err)
	}
	run(t, repository, "git", "init")
	run(t, repository, "git", "add", ".")
	run(t, repository, "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgSign=false", "commit", "-m", "test")

	manual, err := os.ReadFile(testenv.Repo("docs", "neovim.md"))
	if err != nil {
		t.Fatal(err)
	}
	const loaded, hasHelp = `assert(vim.fn.exists(":AgentFL") == 2);`, `vim.cmd.help(":AgentFL")`
	for start, script := range map[string]string{
		"vim.opt":  "%s" + loaded,
		"vim.pack": "%s" + loaded + hasHelp,
		// lazy.nvim is in no registry that we install from, so its call of config is made here.
		`\{`: "local spec = %s spec.config({ dir = vim.fs.normalize(spec.dir) })" + loaded + hasHelp,
	} {
		lines := regexp.MustCompile("(?s)```lua\n(" + start + ".*?)```").FindSubmatch(manual)
		if lines == nil {
			t.Fatalf("docs/neovim.md has no lines that start with %s", start)
		}
		init := filepath.Join(home, "init.lua")
		if err := os.WriteFile(init, fmt.Appendf(nil, script, lines[1]), 0o644); err != nil {
			t.Fatal(err)
		}
		nvim(t, "nvim-0.12", home, "--cmd", "lua vim.env.HOME = [["+home+"]]; vim.fn.confirm = function() return 1 end", "-l", init)
	}
}

// installServer puts the server on PATH, where the plugin looks for it.
func installServer(t *testing.T) {
	t.Helper()
	t.Setenv("PATH", filepath.Dir(testenv.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func script(t *testing.T, version, dir, name string) {
	t.Helper()
	nvim(t, version, dir, "--cmd", "lua vim.opt.runtimepath:append([["+filepath.Clean(plugin)+"]])", "-l", filepath.Join(plugin, "tests", name))
}

func nvim(t *testing.T, version, dir string, args ...string) {
	t.Helper()
	program := filepath.Join(testenv.Tool(t, version), "bin", "nvim")
	for _, name := range []string{"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	run(t, dir, program, append([]string{"--headless", "-u", "NORC", "-i", "NONE", "-n"}, args...)...)
}

func run(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", filepath.Base(program), err, output)
	}
}
