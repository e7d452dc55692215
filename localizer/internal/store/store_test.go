package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

const pricing = "src/main/java/shop/Pricing.java"

var languages = jvm.Join(java.Language)

func scan(t *testing.T, root string) (code.Index, *inputs.Project) {
	t.Helper()
	index, err := languages.Load(t.Context(), root, nil)
	if err != nil {
		t.Fatal(err)
	}
	project, err := inputs.Scan(t.Context(), root, index, languages)
	if err != nil {
		t.Fatal(err)
	}
	return index, project
}

func load(t *testing.T, root string, args ...string) Records {
	t.Helper()
	index, project := scan(t, root)
	return Load(root, index, project, ArgsOf(args))
}

const rates, base = "src/main/java/shop/Rates.java", "src/main/java/shop/Base.java"

var grade = evidence.Grade{Edited: true, Text: "return 0;", Kept: 2, Broken: 1}

// saved returns a workspace with a kept trace of Pricing.shipping, which fails on line 25.
func saved(t *testing.T) string {
	t.Helper()
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	root := testenv.Shop(t)
	testenv.Replace(t, filepath.Join(root, pricing), "495", "495 + Rates.EXTRA")
	for path, text := range map[string]string{
		rates: "package shop; interface Rates { int EXTRA = Base.STEP * 2; }",
		base:  "package shop; class Base {\nstatic final int STEP = 3;\nstatic final int UNUSED = 4;\n}",
	} {
		if err := os.WriteFile(filepath.Join(root, path), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	index, project := scan(t, root)
	m := index.Lookup(code.Key{Path: pricing, Class: "shop.Pricing", Signature: "shipping(int)"})
	run := &evidence.Run{Element: m, Lines: []int32{22, 25}, Detail: &evidence.Detail{Count: 3}}
	record := Record{Trace: &evidence.Trace{Runs: []*evidence.Run{run}}, Frames: [][]evidence.Frame{{{Element: m, Line: 25}}}, Failure: 7, Args: ArgsOf(nil)}
	record.Cures = []evidence.Cure{{Frame: record.Frames[0][0], Grade: grade}}
	if err := Save(root, index, project, Records{TestID{Name: "a"}: record}); err != nil {
		t.Fatal(err)
	}
	return root
}

func TestTracesLastAsLongAsTheirCode(t *testing.T) {
	for name, test := range map[string]struct {
		path, old, replacement string
		lines                  []int32
	}{
		"no edit":                         {pricing, "class", "class", []int32{22, 25}},
		"another method":                  {pricing, "int discount = 0;", "int discount =\n1;", []int32{23, 26}},
		"a comment in the method":         {pricing, "return 495", "// Cents.\n\nreturn 495", []int32{22, 27}},
		"the method":                      {pricing, "495", "496", nil},
		"a constant":                      {pricing, "5000", "6000", nil},
		"a constant of another file":      {rates, "* 2", "* 3", nil},
		"a constant behind that one":      {base, "= 3", "= 5", nil},
		"a constant that it does not use": {base, "= 4", "= 5", []int32{22, 25}},
		"the build file":                  {"pom.xml", "<project", "<project ", nil},
	} {
		t.Run(name, func(t *testing.T) {
			root := saved(t)
			testenv.Replace(t, filepath.Join(root, test.path), test.old, test.replacement)
			record, kept := load(t, root)[TestID{Name: "a"}]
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
			if want := []evidence.Cure{{Frame: record.Frames[0][0], Grade: grade}}; !slices.Equal(record.Cures, want) {
				t.Errorf("the cures are %+v", record.Cures)
			}
		})
	}
}

func TestATraceHoldsOnlyForItsBuildArguments(t *testing.T) {
	if records := load(t, saved(t), "-Dregion=eu"); len(records) > 0 {
		t.Errorf("kept %v", records)
	}
}

func TestTheJournalKeepsFailuresWhole(t *testing.T) {
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	root, frames := t.TempDir(), []testrun.Frame{{Class: "A", Line: 1}, {Class: "B", Line: 2}}
	failure := func(message string, chain ...testrun.Throwable) testrun.Test {
		return testrun.Test{Name: message, Status: testrun.Failed, Failure: &testrun.Failure{Message: message, Stack: "at A", Output: message, Chain: chain}}
	}
	want := Journal{Results: map[ClassID]Results{{Class: "T"}: {State: 1, Tests: []testrun.Test{
		failure("a", testrun.Throwable{Type: "X", Frames: frames}, testrun.Throwable{Type: "Y", Frames: frames[:1]}),
		{Name: "passes"},
		failure("b", testrun.Throwable{Type: "X", Frames: frames}, testrun.Throwable{}),
	}}}}
	if err := SaveJournal(root, want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, LoadJournal(root), cmpopts.EquateEmpty()); diff != "" || want.Results[ClassID{Class: "T"}].Tests[0].Failure.Stack == "" {
		t.Errorf("the journal differs, or saving changed it:\n%s", diff)
	}
}

func TestADamagedStoreIsEmpty(t *testing.T) {
	root := saved(t)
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
		if records := load(t, root); len(records) > 0 {
			t.Errorf("got %v from %d damaged bytes", records, len(data))
		}
	}
}
