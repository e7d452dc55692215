package tests

import (
	"path/filepath"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func TestRunsOfOtherPlugins(t *testing.T) {
	testenv.Isolate(t)
	installServer(t)
	t.Setenv("RUNNER_CONSOLE", testenv.Libraries(t, "console")[0])
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			// The option then needs quotes, as it does on macOS.
			t.Setenv("AGENTFL_CONFIG_DIR", filepath.Join(t.TempDir(), "Application Support"))
			gutter := testenv.Gutter{T: t, Dir: testenv.Shop(t)}
			gutter.Compile()
			t.Setenv("RUNNER_CLASS_PATH", gutter.ClassPath())
			script(t, version, gutter.Dir, "runners.lua")
		})
	}
}
