package tests

import (
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func TestKotlinBesideJava(t *testing.T) {
	testenv.Isolate(t)
	installServer(t)
	t.Setenv("FAILURES", testenv.Repo("editors", "testdata", "parcels"))
	for _, version := range versions {
		t.Run(version, func(t *testing.T) {
			script(t, version, testenv.Project(t, testenv.Repo("e2e", "testdata", "parcels")), "mixed.lua")
		})
	}
}
