package e2e

import (
	"path/filepath"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// TestPromises checks that what worked with a release works today: its names and its stored files.
func TestPromises(t *testing.T) {
	for _, commit := range releases(t) {
		t.Run(commit[:7], func(t *testing.T) {
			source := unpack(t, commit)
			t.Run("go-api", func(t *testing.T) { checkGoAPI(t, source) })
			today := binaryUnderTest(t)
			runScripts(t, "testdata/promises", today, false,
				"TODAY="+today,
				"TODAY_SOURCE="+testenv.Repo(),
				"RELEASE="+buildCommand(t, source),
				"RELEASE_SOURCE="+source,
				"RELEASE_ON_TODAYS_API="+buildAgainstToday(t, commit),
				"NEOVIM="+filepath.Join(testenv.Tool(t, "nvim-0.11"), "bin", "nvim"),
			)
		})
	}
}

func checkGoAPI(t *testing.T, release string) {
	for _, change := range apidiff.ModuleChanges(publicAPI(t, release), publicAPI(t, testenv.Repo())).Changes {
		if !change.Compatible {
			t.Error(change.Message)
		}
	}
}

func publicAPI(t *testing.T, dir string) *apidiff.Module {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: dir, Env: offline(), Mode: packages.NeedName | packages.NeedTypes}, "./localizer", "./server")
	must(t, err)
	api := &apidiff.Module{Path: module}
	for _, p := range loaded {
		if len(p.Errors) > 0 || p.Types.Scope().Len() == 0 {
			t.Fatalf("cannot load %s in %s: %v", p.PkgPath, dir, p.Errors)
		}
		api.Packages = append(api.Packages, p.Types)
	}
	return api
}
