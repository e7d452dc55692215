package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func TestATemplateAndAnAnnotation(t *testing.T) {
	testenv.Isolate(t)
	t.Setenv("PATH", filepath.Dir(testenv.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(testenv.Repo("editors", "testdata", "pages"))); err != nil {
				t.Fatal(err)
			}
			script(t, version, dir, "kinds.lua")
		})
	}
}
