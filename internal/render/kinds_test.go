package render

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func settingsResult() *localizer.Result {
	const path = "app.properties"
	setting := func(rank int, key string, line int) localizer.Suspect {
		return localizer.Suspect{
			Rank: rank, Kind: localizer.KindResource, Label: path + ": " + key, Path: path, Line: line, SuspectLines: []int{line}, Confidence: 0.3,
		}
	}
	r := &localizer.Result{
		Tests: localizer.TestCounts{Total: 1, Failed: 1}, Evidence: []string{"report"},
		Sources: map[string]string{path: "size=ten\ndb.password=hunter2\n"},
		Faults: []localizer.Fault{{
			RootCause: &localizer.RootCause{Type: "java.lang.NumberFormatException", Message: "ten"}, Unexplained: 0.25,
			FailedTests: []localizer.FailedTest{{Class: "ATest", Name: "starts", Message: "no context"}},
			Suspects:    []localizer.Suspect{setting(1, "size", 1), setting(2, "db.password", 2)},
		}},
		AlsoChanged: []localizer.Step{{Label: "Old.kt", Path: "Old.kt"}, {Label: "a.xml: <password>[masked]</password>", Path: "a.xml", Line: 3}},
	}
	r.Faults[0].Suspects[0].Edit = "--- a/app.properties\n+++ b/app.properties\n@@ -1,2 +1,2 @@\n-size=10\n+size=ten\n db.password=[masked]\n"
	for i := range 5 {
		r.AlsoChanged = append(r.AlsoChanged, localizer.Step{Label: fmt.Sprint("A.f", i), Path: "A.java", Line: i + 1})
	}
	return r
}

func TestTextOfSettings(t *testing.T) {
	want := `1 of 1 test failed.

Root cause: NumberFormatException: ten
FAILED ATest.starts
    no context

The cause may be none of these suspects (a 25% chance).

#1  app.properties: size  app.properties:1  30%
    Edit: - size=10
          + size=ten

#2  app.properties: db.password  app.properties:2  30%
    2 | db.password=[masked]

Also changed, with nothing to tie it to a failure:
    Old.kt
    a.xml: <password>[masked]</password>  a.xml:3
    A.f0  A.java:1
    A.f1  A.java:2
    A.f2  A.java:3
    and 2 more

Evidence: test reports.
`
	r := settingsResult()
	if diff := cmp.Diff(want, Text(r, 0, false)); diff != "" {
		t.Error(diff)
	}
	r.Faults[0].Unexplained = 0.24
	if text := Text(r, 0, false); strings.Contains(text, "none of these") {
		t.Errorf("a small doubt is told:\n%s", text)
	}
}

func holdsInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("no %q at its place in:\n%s", part, text)
		}
	}
	if strings.Contains(text, "hunter2") || strings.Contains(text, "1 | size") {
		t.Errorf("a secret, or a line twice, in:\n%s", text)
	}
}

func TestMarkdownOfSettings(t *testing.T) {
	r := settingsResult()
	holdsInOrder(t, Markdown(r, 0), "**Root cause:** `NumberFormatException: ten`", "ATest.starts", "(a 25% chance)",
		"```diff\n@@ -1,2 +1,2 @@\n-size=10\n+size=ten\n db.password=[masked]\n```", "```properties\n2 | ", "Also changed", "- and 2 more")

	r.Faults[0].Suspects[0].Edit = "@@ -0,0 +1,9001 @@\n+```\x1b[2J\n" + strings.Repeat("+x=1\n", 9000)
	r.Faults[0].Suspects[0].SuspectLines = nil
	holdsInOrder(t, Markdown(r, 0), "````diff\n+ ```\\x1b[2J\n", "… and 8961 more changed lines\n````")
	holdsInOrder(t, Text(r, 0, false), "Edit: + ```\\x1b[2J\n", "… and 8997 more changed lines")
}

func TestSARIFOfSettings(t *testing.T) {
	r := settingsResult()
	f := &r.Faults[0]
	holdsInOrder(t, strings.Join(sarifCause(sourcesOf(r), f, &f.Suspects[0]), "\n"), "Root cause: Number", "25%", "Edit: - size=10\nEdit: + size=ten")
	want := object{"name": "app.properties: size", "fullyQualifiedName": "app.properties#app.properties: size", "kind": "resource"}
	if diff := cmp.Diff(want, sarifLogical(&f.Suspects[0])); diff != "" {
		t.Error(diff)
	}
	if sarifSignature(&f.Suspects[0]) == sarifSignature(&f.Suspects[1]) {
		t.Error("two settings have one fingerprint")
	}
}

func TestABriefQuoteShowsWhatMatters(t *testing.T) {
	long := strings.Repeat("a.", 50)
	for name, test := range map[string]struct {
		edit, line string
		want       []string
	}{
		"its own of a hunk": {"-a=1\n-b=1\n+a=2\n+b=2\n", "b=2", []string{"- b=1", "+ b=2", "… and 2 more changed lines"}},
		"a removal":         {"--- a comment\n\\ No newline at end of file\n", "", []string{"- -- a comment"}},
		"a late difference": {"-" + long + "1\n+" + long + "2\n", "", []string{"- …" + long[64:] + "1", "+ …" + long[64:] + "2"}},
	} {
		s := &localizer.Suspect{Kind: localizer.KindResource, Edit: "--- a/x\n+++ b/x\n@@ -1 +1 @@\n" + test.edit, SuspectLines: []int{1}}
		if diff := cmp.Diff(test.want, BriefQuote(s, func(int) string { return test.line }, 2, 40).Diff()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}
