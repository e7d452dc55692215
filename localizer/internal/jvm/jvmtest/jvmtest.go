// Package jvmtest has what the tests of the languages share.
package jvmtest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

// Same fails the test if two values differ.
func Same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// Write writes files under root, and returns root.
func Write(t testing.TB, root string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// Resolve returns the element of a line, or nil.
func Resolve(x *jvm.Index, symbol code.Symbol, line int) *code.Element {
	if places := x.Resolve(symbol, line); places != nil {
		return places[0].Element
	}
	return nil
}

// Load indexes the source under root.
func Load(t testing.TB, root string, previous *jvm.Index, languages ...jvm.Language) *jvm.Index {
	t.Helper()
	x, err := jvm.Languages(languages).Load(t.Context(), root, previous)
	if err != nil {
		t.Fatal(err)
	}
	return x
}
