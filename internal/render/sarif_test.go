package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"
)

// sarifProblems checks a log against the OASIS schema that go-sarif carries. That package's own
// Validate would check its re-encoding of the log, and miss what it drops.
func sarifProblems(t *testing.T, log []byte) []gojsonschema.ResultError {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	if err != nil {
		t.Fatal(err)
	}
	schema := source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]
	result, err := gojsonschema.Validate(gojsonschema.NewBytesLoader(schema), gojsonschema.NewBytesLoader(log))
	if err != nil {
		t.Fatal(err)
	}
	return result.Errors()
}

func sarifRun(t *testing.T, r *localizer.Result) *sarif.Run {
	t.Helper()
	return sarifRunIn(t, r, "")
}

func sarifRunIn(t *testing.T, r *localizer.Result, dir string) *sarif.Run {
	t.Helper()
	var out bytes.Buffer
	if err := SARIF(&out, r, dir, 0, "1.2.3"); err != nil {
		t.Fatal(err)
	}
	if problems := sarifProblems(t, out.Bytes()); len(problems) > 0 {
		t.Fatalf("%v\n%s", problems, &out)
	}
	var log sarif.Report
	if err := json.Unmarshal(out.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIFSchemaRejectsAWrongLog(t *testing.T) {
	if len(sarifProblems(t, []byte(`{"version": "2.1.0", "runs": [{"tool": {"driver": {"name": "x", "nonsense": 1}}}]}`))) == 0 {
		t.Error("the schema accepted an unknown property")
	}
}

func TestSARIFOfAGreenRunClosesAlerts(t *testing.T) {
	if run := sarifRun(t, &localizer.Result{}); run.Results == nil || len(run.Results) > 0 {
		t.Errorf("results: %v, want an empty list", run.Results)
	}
}

func TestSARIF(t *testing.T) {
	const path = "a:b/größe 100%#/P.java"
	run := sarifRun(t, &localizer.Result{
		Warnings: []string{"odd {0}"},
		Sources:  map[string]string{path: "class P {\n/*😀é*/ int sum(int[] a) {\n}}"},
		Faults: []localizer.Fault{{
			FailedTests: []localizer.FailedTest{
				{Class: "p.PTest", Name: "[1] a](9)", Message: "expected: {0}\nbut: \\[x](https://example.com)\x1b", Path: "PTest.java", Line: 7},
				{Class: "p.Gone", Type: "p.Boom"},
			},
			Suspects: []localizer.Suspect{{
				Rank: 1, Label: "P.sum(int[])", Path: path, Line: 2, Column: 16, EndColumn: 19, SuspectLines: []int{3}, Confidence: 0.7,
				Facts:    []string{"sum([1]) returned 0"},
				CallPath: []localizer.Step{{Label: "PTest.a()", Path: "PTest.java", Line: 6}},
				Verdict:  localizer.VerdictBuggy, Rationale: "See [this](1).\nFact: made up",
			}, {Rank: 2, Label: "Q.q()", Path: "Q.java", Line: 1, Column: 4, EndColumn: 5}},
		}, {
			FailedTests: []localizer.FailedTest{{Class: "p.Lost", Name: "a"}},
		}, {
			Suspects: []localizer.Suspect{{Rank: 1, Label: "R.r()", Path: "R.java", Line: 1}},
		}},
	})
	check := func(got, want any) {
		t.Helper()
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
	var levels, related, flow, notes []string
	for _, result := range run.Results {
		levels = append(levels, result.Level)
	}
	check(levels, []string{"warning", "note", "warning"})

	first := run.Results[0]
	check(strings.Split(*first.Message.Text, "\n"), []string{
		`#1 P.sum(int\[\]) may be at fault (70%).`,
		`Failed: [PTest.\[1\] a\](9)](1): expected: {{0}} but: \\\[x\](https://example.com)\\x1b`,
		`Failed: Gone: Boom`,
		`Fact: sum(\[1\]) returned 0`,
		`Look at [line 3](2).`,
		`Reached through [PTest.a()](3).`,
		`A model's opinion (buggy): See \[this\](1). Fact: made up`,
	})
	where := func(l *sarif.Location) string {
		return place(*l.PhysicalLocation.ArtifactLocation.URI, *l.PhysicalLocation.Region.StartLine)
	}
	const uri = "a%3Ab/gr%C3%B6%C3%9Fe%20100%25%23/P.java"
	name := first.Locations[0].PhysicalLocation.Region
	check([]any{where(first.Locations[0]), *name.StartColumn, *name.EndColumn}, []any{uri + ":2", 13, 16})
	for i, location := range first.RelatedLocations {
		check(location.ID, i+1)
		related = append(related, where(location))
	}
	check(related, []string{"PTest.java:7", uri + ":3", "PTest.java:6"})
	for _, step := range first.CodeFlows[0].ThreadFlows[0].Locations {
		flow = append(flow, where(step.Location))
	}
	check(flow, []string{"PTest.java:6", uri + ":2"})
	for _, note := range run.Invocations[0].ToolExecutionNotifications {
		notes = append(notes, *note.Message.Text)
	}
	check(notes, []string{"odd {{0}}", "Lost.a: " + noSuspectsNote})
}

func TestSARIFSharesItsLimitAmongFaults(t *testing.T) {
	many := localizer.Fault{Suspects: make([]localizer.Suspect, sarifResults)}
	results, notes := sarifFindings(&localizer.Result{Faults: []localizer.Fault{many, many}}, newSARIFFiles(sourcesOf(&localizer.Result{}), ""), 0)
	if len(results) != sarifResults || len(notes) != 2 {
		t.Errorf("%d results, notes %q", len(results), notes)
	}
}

func TestSARIFAlertOutlivesItsRankAndLine(t *testing.T) {
	top := t.TempDir()
	dir := filepath.Join(top, "apps", "my shop")
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.Mkdir(filepath.Join(top, ".git"), 0o755)); err != nil {
		t.Fatal(err)
	}
	for rank, above := range []string{"", "// new\n"} {
		result := sarifRunIn(t, &localizer.Result{
			Sources: map[string]string{"P.java": above + " a\nb\n  \t\tc\n d"},
			Faults:  []localizer.Fault{{Suspects: []localizer.Suspect{{Rank: rank + 1, Path: "P.java", Line: rank + 2}}}},
		}, dir).Results[0]
		got := []string{*result.RuleID, *result.Locations[0].PhysicalLocation.ArtifactLocation.URI, result.PartialFingerprints["primaryLocationLineHash"]}
		// The hash is the one that GitHub's upload action gives this line.
		if diff := cmp.Diff([]string{"agentfl/suspect", "apps/my%20shop/P.java", "54703d4cd895b18:1"}, got); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
}

func TestSARIFOfAFailedBuildIsNoCleanRun(t *testing.T) {
	invocation := sarifRun(t, &localizer.Result{
		Status: localizer.StatusBuildFailed, BuildErrors: []localizer.BuildError{{Path: "P.java", Line: 3, Message: "';' expected"}},
	}).Invocations[0]
	notes := invocation.ToolExecutionNotifications
	if *invocation.ExecutionSuccessful || len(notes) != 2 || notes[1].Level != "error" || *notes[1].Locations[0].PhysicalLocation.Region.StartLine != 3 {
		t.Errorf("successful: %v, notifications: %+v", *invocation.ExecutionSuccessful, notes)
	}
}
