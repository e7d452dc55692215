package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

const module = "github.com/agentfl/agentfl-lsp"

// TestInstall installs the last commit, and uses it far from the checkout with an empty cache.
func TestInstall(t *testing.T) {
	testenv.Slow(t)
	clone := filepath.Join(t.TempDir(), "clone")
	program(t, "", "git", "clone", "--quiet", testenv.Repo(), clone).expect(t, 0)
	downloads := strings.TrimSpace(program(t, "", "go", "env", "GOMODCACHE").stdout) + "/cache/download"

	for name, args := range map[string][]string{
		"from a clone": {"go", "-C", clone, "install", "-buildvcs=true", "./cmd/agentfl-lsp"},
		"from a git URL": {
			"env", "GOPRIVATE=" + module, "GOPROXY=file://" + downloads, "GOSUMDB=off", "GOMODCACHE=" + t.TempDir(), "GOFLAGS=-modcacherw -trimpath",
			"GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + clone + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
			"go", "install", module + "/cmd/agentfl-lsp@HEAD",
		},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.Isolate(t)
			t.Setenv("GOBIN", t.TempDir())
			program(t, t.TempDir(), args...).expect(t, 0)
			binary, shop := filepath.Join(os.Getenv("GOBIN"), "agentfl-lsp"), testenv.Shop(t)
			program(t, shop, binary, "--version").expect(t, 0, "agentfl-lsp version v")
			program(t, shop, binary, "completion", "bash").expect(t, 0, "__start_agentfl-lsp")
			expectTracedFault(t, program(t, shop, binary, "locate", "--format", "json").expect(t, 0).result(t))
		})
	}
}
