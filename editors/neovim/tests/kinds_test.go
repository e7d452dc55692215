package tests

import (
	"os"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func TestATemplateAndAnAnnotation(t *testing.T) {
	testenv.Isolate(t)
	installServer(t)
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
