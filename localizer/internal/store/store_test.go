package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
)

const pricing = "src/main/java/shop/Pricing.java"

func load(t *testing.T, root string) *java.Index {
	t.Helper()
	index, err := java.Load(t.Context(), root, nil)
	if err != nil {
		t.Fatal(err)
	}
	return index
}

// saved returns a workspace with a kept trace of Pricing.shipping, which fails on line 25.
func saved(t *testing.T) string {
	t.Helper()
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	root := testenv.Shop(t)
	index := load(t, root)
	m := index.Lookup(code.Key{Path: pricing, Class: "shop.Pricing", Signature: "shipping(int)"})
	run := &evidence.Run{Element: m, Lines: []int32{22, 25}, Detail: &evidence.Detail{Count: 3}}
	record := Record{Trace: &evidence.Trace{Runs: []*evidence.Run{run}}, Frames: [][]evidence.Frame{{{Element: m, Line: 25}}}, Failure: 7}
	if err := Save(root, index, Records{TestID{Name: "a"}: record}); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestTracesLastAsLongAsTheirCode(t *testing.T) {
	for name, test := range map[string]struct {
		old, replacement string
		lines            []int32
	}{
		"no edit":        {"class", "class", []int32{22, 25}},
		"another method": {"int discount = 0;", "int discount =\n1;", []int32{23, 26}},
		"the method":     {"495", "496", nil},
		"a constant":     {"5000", "6000", nil},
	} {
		t.Run(name, func(t *testing.T) {
			root := saved(t)
			testenv.Replace(t, filepath.Join(root, pricing), test.old, test.replacement)
			record, kept := Load(root, load(t, root))[TestID{Name: "a"}]
			if kept != (test.lines != nil) {
				t.Fatalf("kept = %v", kept)
			}
			if !kept {
				return
			}
			run := record.Trace.Runs[0]
			if !slices.Equal(run.Lines, test.lines) || record.Frames[0][0].Line != int(test.lines[1]) || run.Detail.Count != 3 || record.Failure != 7 {
				t.Errorf("got %+v with %+v", record, run)
			}
		})
	}
}

func TestADamagedStoreIsEmpty(t *testing.T) {
	root := saved(t)
	index := load(t, root)
	dir, _ := cache.Workspace(root)
	path := filepath.Join(dir, fileName)
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	flipped := slices.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	for _, data := range [][]byte{nil, whole[:len(whole)/2], whole[:len(whole)-1], flipped} {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if records := Load(root, index); records == nil || len(records) > 0 {
			t.Errorf("got %v from %d damaged bytes", records, len(data))
		}
	}
}
