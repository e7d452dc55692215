package render

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	// sarifSteps bounds a call path.
	sarifSteps = 50
	sarifHelp  = "Tests failed, and the evidence points to this place. The suspects of each fault are ranked, " +
		"so start with #1. Facts are measured; a model's opinion is marked as such."
)

// object is a JSON object. Its keys are written in sorted order.
type object = map[string]any

// sarifRule is the one rule of all suspects: GitHub would take a suspect under another rule for a new alert.
const sarifRule = "agentfl/suspect"

// SARIF writes r as SARIF 2.1.0 for code scanning. dir is the workspace, faults is the limit of
// [ShownFaults], and version is the program's.
func SARIF(w io.Writer, r *localizer.Result, dir string, faults int, version string) error {
	rules := []object{{
		"id": sarifRule, "name": "Suspect",
		"shortDescription":     object{"text": "Possible cause of failing tests"},
		"fullDescription":      object{"text": sarifHelp},
		"help":                 object{"text": sarifHelp},
		"defaultConfiguration": object{"level": "note"},
		"properties":           object{"tags": []string{"reliability", "correctness"}},
	}}
	files := newSARIFFiles(sourcesOf(r), dir)
	results, notes := sarifFindings(r, files, faults)
	notifications := sarifErrors(r, files)
	successful := len(notifications) == 0
	for _, note := range slices.Concat(firstNotes(r.Warnings, "warning"), notes) {
		notifications = append(notifications, object{"level": "warning", "message": sarifMessage(note)})
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": object{"name": "agentfl-lsp", "version": version, "rules": rules}},
		"columnKind":  "utf16CodeUnits",
		"invocations": []object{{"executionSuccessful": successful, "toolExecutionNotifications": notifications}},
		"results":     results,
	}}})
}

// sarifErrors tells why the tests did not all run, so that a log with few results does not pass for a clean one.
func sarifErrors(r *localizer.Result, files *sarifFiles) []object {
	notifications := []object{}
	if r.Status == localizer.StatusBuildFailed || r.Status == localizer.StatusCrashed {
		notifications = append(notifications, object{"level": "error", "message": sarifMessage(r.Headline() + ".")})
	}
	for _, e := range r.BuildErrors {
		notification := object{"level": "error", "message": sarifMessage(e.Message)}
		if e.Path != "" {
			notification["locations"] = []object{{"physicalLocation": files.place(e.Path, object{"startLine": max(e.Line, 1)})}}
		}
		notifications = append(notifications, notification)
	}
	return notifications
}

func sarifResult(r *localizer.Result, files *sarifFiles, fault int, s localizer.Suspect) object {
	f := r.Faults[fault]
	level := "note"
	if s.Rank <= 1 {
		level = "warning"
	}
	related := sarifRelated{files: files}
	// GitHub's lists show the first sentence alone.
	lines := []string{fmt.Sprintf("#%d %s may be at fault (%s).", s.Rank, sarifText(s.Label), strength(f, s))}
	if r.Status == localizer.StatusBuildFailed {
		lines = append(lines, "This is from an earlier run: the latest build failed.")
	}
	if s.Rank <= 1 && f.Guess {
		lines = append(lines, guessNote)
	}
	lines = append(lines, sarifCause(files.sources, &f, &s)...)
	for i, test := range f.FailedTests[:min(len(f.FailedTests), listedTests)] {
		line := "Failed: " + related.link(TestLabel(test), test.Path, test.Line)
		if why := failureMessage(test); why != "" {
			line += ": " + sarifText(why)
		}
		if test.DidNotReproduce {
			line += " (" + notReproducedNote + ")"
		}
		if i < shownTests {
			lines = append(lines, line)
		}
	}
	if more := len(f.FailedTests) - shownTests; more > 0 {
		lines = append(lines, fmt.Sprintf("Failed: %d more.", more))
	}
	for _, fact := range s.Facts {
		lines = append(lines, "Fact: "+sarifText(fact))
	}
	var links []string
	for _, n := range s.SuspectLines[:min(len(s.SuspectLines), shownLines)] {
		links = append(links, related.link(fmt.Sprint("line ", n), s.Path, n))
	}
	if len(links) > 0 {
		lines = append(lines, "Look at "+strings.Join(links, ", ")+".")
	}
	steps, flow := sarifCallPath(s, &related)
	if len(steps) > 0 {
		lines = append(lines, "Reached through "+strings.Join(steps, " → ")+".")
	}
	if s.Rationale != "" {
		lines = append(lines, fmt.Sprintf("A model's opinion (%s): %s", s.Verdict, sarifEscape(safe.Line(s.Rationale, 4*messageLimit))))
	}
	if s.Fix != "" {
		lines = append(lines, "A model's fix"+fixEnds[s.FixVerdict]+": "+sarifText(s.Fix))
	}

	signature := sarifSignature(&s)
	result := object{
		"ruleId": sarifRule, "ruleIndex": 0, "level": level,
		"message": object{"text": strings.Join(lines, "\n")},
		"locations": []object{{
			"physicalLocation": files.place(s.Path, sarifName(files.lines(s.Path), s)),
			"logicalLocations": []object{sarifLogical(&s)},
		}},
		"partialFingerprints": files.withLineHash(object{"suspect/v1": s.Path + "#" + signature}, s.Path, s.Line),
		"properties":          object{"fault": fault + 1, "rank": s.Rank, "confidence": s.Confidence},
	}
	if len(related.locations) > 0 {
		result["relatedLocations"] = related.locations
	}
	if len(flow) > 0 {
		result["codeFlows"] = []object{{"threadFlows": []object{{"locations": flow}}}}
	}
	return result
}

// sarifCallPath returns the way to a suspect as links, and as the steps of a code flow.
func sarifCallPath(s localizer.Suspect, related *sarifRelated) (links []string, flow []object) {
	add := func(label, path string, line int) {
		if path != "" {
			flow = append(flow, object{"location": related.files.location(label, path, line)})
		}
	}
	for _, step := range s.CallPath[:min(len(s.CallPath), sarifSteps)] {
		links = append(links, related.link(step.Label, step.Path, step.Line))
		add(step.Label, step.Path, step.Line)
	}
	if len(flow) > 0 {
		add(s.Label, s.Path, s.Line)
	}
	return links, flow
}

// sarifRelated holds the related locations of a result. GitHub shows those that its message links to.
type sarifRelated struct {
	files     *sarifFiles
	locations []object
}

// link adds a location and returns a link to it, or just the label if there is no path.
func (l *sarifRelated) link(label, path string, line int) string {
	if path == "" {
		return sarifText(label)
	}
	location := l.files.location(label, path, line)
	location["id"] = len(l.locations) + 1
	l.locations = append(l.locations, location)
	return fmt.Sprintf("[%s](%d)", sarifText(label), len(l.locations))
}

func (f *sarifFiles) location(label, path string, line int) object {
	return object{"physicalLocation": f.place(path, object{"startLine": max(line, 1)}), "message": sarifMessage(label)}
}

// sarifName returns the region of a suspect's name, or its whole line if the source is not at hand.
func sarifName(lines []string, s localizer.Suspect) object {
	region := object{"startLine": max(s.Line, 1)}
	if 1 <= s.Line && s.Line <= len(lines) {
		if line := lines[s.Line-1]; 1 <= s.Column && s.Column < s.EndColumn && s.EndColumn <= len(line)+1 {
			region["startColumn"] = 1 + len(utf16.Encode([]rune(line[:s.Column-1])))
			region["endColumn"] = 1 + len(utf16.Encode([]rune(line[:s.EndColumn-1])))
		}
	}
	return region
}

// In a SARIF message brackets make links, and braces placeholders.
var sarifEscape = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}").Replace

func sarifText(s string) string { return sarifEscape(safe.Line(s, messageLimit)) }

func sarifMessage(s string) object { return object{"text": sarifEscape(safe.Line(s, 4*messageLimit))} }
