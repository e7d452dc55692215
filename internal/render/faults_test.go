package render

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// manyFaults gives each fault one failed test, but the last has three. text is in every text field.
func manyFaults(faults, suspects int, text string) *localizer.Result {
	r := &localizer.Result{Evidence: []string{"report"}, Model: "small"}
	test := localizer.FailedTest{Class: "ATest", Name: "t", Message: text}
	for range faults {
		f := localizer.Fault{FailedTests: []localizer.FailedTest{test}, Behavior: text, Causes: []string{text}}
		for j := range suspects {
			f.Suspects = append(f.Suspects, localizer.Suspect{
				Rank: j + 1, Label: "A.f()", Path: "A.java", Line: 1, Confidence: 0.5, Facts: []string{text},
				Verdict: localizer.VerdictBuggy, Rationale: text, Fix: text,
			})
		}
		r.Faults = append(r.Faults, f)
	}
	r.Faults[faults-1].FailedTests = []localizer.FailedTest{test, test, test}
	return r
}

func TestTheLargestFaultsAreShown(t *testing.T) {
	heading := regexp.MustCompile(`Fault (\d+) of`)
	for _, c := range []struct {
		faults, limit int
		want, note    string
	}{
		{4, 4, "1 2 3 4", ""},
		{4, 0, "1 2 3 4", ""},
		{4, 3, "4 1 2", "Not shown: 1 more fault, with 1 failed test."},
		{300, DefaultFaults, "300 1 2 3 4 5 6 7 8 9", "Not shown: 290 more faults, with 290 failed tests."},
	} {
		r := manyFaults(c.faults, 1, "x")
		for _, text := range []string{Text(r, c.limit, false), Markdown(r, c.limit)} {
			var numbers []string
			for _, match := range heading.FindAllStringSubmatch(text, -1) {
				numbers = append(numbers, match[1])
			}
			if diff := cmp.Diff(c.want, strings.Join(numbers, " ")); diff != "" {
				t.Error(diff)
			}
			if !strings.Contains(text, c.note) || strings.Contains(text, "--faults 0") != (c.note != "") {
				t.Errorf("want the note %q in:\n%s", c.note, text)
			}
		}
	}
}

type noEditor struct{}

func (noEditor) Link(string, int) string         { return "file:///A.java" }
func (noEditor) Changed(*localizer.Suspect) bool { return false }

func TestMarkdownFitsAJobSummary(t *testing.T) {
	warned := manyFaults(1, 1, "x")
	for i := range 5000 {
		warned.Warnings = append(warned.Warnings, fmt.Sprint(i, strings.Repeat("w", 300)))
	}
	for name, c := range map[string]struct {
		result *localizer.Result
		want   []string
	}{
		"faults":     {manyFaults(20_000, 1, "x"), []string{"Fault 20000 of", "more faults, with", sizeNote}},
		"suspects":   {manyFaults(2, 20_000, "x"), []string{"Fault 1 of", "Fault 2 of", "more suspects, " + sizeNote}},
		"long texts": {manyFaults(1, 12, strings.Repeat("\x1b", 100_000)), []string{"# 1. `A.f()`", "(cut short)", sizeNote}},
		"warnings":   {warned, []string{"# 1. `A.f()`", "- 0www", " more\n"}},
	} {
		summary, account := Markdown(c.result, 0), Explain(c.result, 0, noEditor{})
		if len(summary) >= 1<<20 || len(account) >= 1<<20 || !strings.Contains(account, "# 1. `A.f()`") {
			t.Errorf("%s: the summary has %d bytes, and the account %d", name, len(summary), len(account))
		}
		for _, want := range append(c.want, "Evidence: test reports.") {
			if !strings.Contains(summary, want) {
				t.Errorf("%s: the summary lacks %q", name, want)
			}
		}
	}
}

func TestSARIFKeepsTheLargestOfTooManyFaults(t *testing.T) {
	results, notes := sarifFindings(manyFaults(sarifResults+2, 1, "x"), newSARIFFiles(sourcesOf(&localizer.Result{}), ""), 0)
	if len(results) != sarifResults || results[len(results)-1]["properties"].(object)["fault"] != sarifResults+2 {
		t.Errorf("%d results, the last %v", len(results), results[len(results)-1])
	}
	if diff := cmp.Diff([]string{"Not listed: 2 more faults, with 2 failed tests. --format json gives all."}, notes); diff != "" {
		t.Error(diff)
	}
}

func TestSARIFFitsAnUpload(t *testing.T) {
	r, random := manyFaults(1, 500, "x"), rand.New(rand.NewPCG(1, 2))
	noise := make([]byte, messageLimit)
	for i := range r.Faults[0].Suspects {
		s := &r.Faults[0].Suspects[i]
		for range 100 {
			for j := range noise {
				noise[j] = byte('!' + random.IntN(90))
			}
			s.Facts = append(s.Facts, string(noise))
		}
	}
	var log bytes.Buffer
	if err := SARIF(&log, r, "", 0, "1"); err != nil {
		t.Fatal(err)
	}
	var size byteCount
	zipped := gzip.NewWriter(&size)
	if _, err := zipped.Write(log.Bytes()); err != nil || zipped.Close() != nil {
		t.Fatal("cannot compress the log")
	}
	if size > 10_000_000 || !strings.Contains(log.String(), "Only the first") {
		t.Errorf("the log takes %d bytes gzipped, or does not say what it left out", size)
	}
}
