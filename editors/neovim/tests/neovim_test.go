// Package tests runs the Lua scripts beside it in real, headless Neovim.
package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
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
	t.Setenv("PATH", filepath.Dir(testenv.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { script(t, version, testenv.Shop(t), "shop.lua") })
	}
}

func TestPlugin(t *testing.T) {
	for _, version := range versions {
		t.Run(version, func(t *testing.T) { script(t, version, t.TempDir(), "plugin.lua") })
	}
}

// TestInstallWithVimPack runs the lines of the manual against a local repository.
func TestInstallWithVimPack(t *testing.T) {
	repository := filepath.Join(t.TempDir(), "agentfl-lsp")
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
	lines := regexp.MustCompile("(?s)```lua\n(vim.pack.add.*?)```").FindSubmatch(manual)
	if lines == nil {
		t.Fatal("docs/neovim.md has no lines for vim.pack")
	}
	init := filepath.Join(t.TempDir(), "init.lua")
	local := regexp.MustCompile(`https://[^"]+`).ReplaceAllLiteralString(string(lines[1]), "file://"+repository)
	if err := os.WriteFile(init, []byte(local+strings.Join([]string{
		`assert(vim.lsp.is_enabled("agentfl") and vim.lsp.config.agentfl.cmd[1] == "agentfl-lsp")`,
		`assert(vim.fn.exists(":AgentFL") == 2)`,
		`vim.cmd.help(":AgentFL")`,
	}, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
	nvim(t, "nvim-0.12", t.TempDir(), "--cmd", "lua vim.fn.confirm = function() return 1 end", "-l", init)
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
