package e2e

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
)

// outputs is what one check can see.
type outputs struct {
	ts    *testscript.TestScript
	flags []string
	// These are of the first run of the CLI. Later ones find its traces and answers in the cache.
	json, stderr string
	requests     []fakemodel.Request
	// editor is nil if the server has no setting for one of the flags.
	editor *editor
}

var cliViews = map[string]func(*outputs) string{
	"text":     func(o *outputs) string { return o.stdout("text") },
	"markdown": func(o *outputs) string { return o.stdout("markdown") },
	"sarif":    func(o *outputs) string { return tidyJSON(withoutToolVersion(o.stdout("sarif"))) },
	"json":     func(o *outputs) string { return tidyJSON(o.json) },
	"stderr":   func(o *outputs) string { return sortReviews(o.stderr) },
	"requests": func(o *outputs) string { return describeRequests(o.requests, false) },
	"prompts":  func(o *outputs) string { return describeRequests(o.requests, true) },
}

var serverViews = map[string]func(*editor) string{
	"diagnostics": diagnosticsView,
	"lenses":      lensesView,
	"hovers":      hoversView,
	"explanation": explanationView,
	"result":      resultView,
}

func (o *outputs) view(name string) string {
	if render := cliViews[name]; render != nil {
		return withoutPaths(o.ts, render(o))
	}
	if serverViews[name] == nil || o.editor == nil {
		o.ts.Fatalf("this check has no view %q", name)
	}
	return withoutPaths(o.ts, serverViews[name](o.editor))
}

func (o *outputs) locate(format string) (stdout, stderr string) {
	if err := o.ts.Exec(o.ts.Getenv("AGENTFL"), append([]string{"locate", "--format", format}, o.flags...)...); err != nil {
		o.ts.Fatalf("locate: %v", err)
	}
	return o.ts.ReadFile("stdout"), o.ts.ReadFile("stderr")
}

func (o *outputs) stdout(format string) string {
	stdout, _ := o.locate(format)
	return stdout
}

// describeRequests sorts the requests, which arrive in any order. The hash covers a whole request,
// since the kept answers are found by it.
func describeRequests(requests []fakemodel.Request, withText bool) string {
	var described []string
	for _, r := range requests {
		data, _ := json.Marshal(r) // Strings and numbers always encode.
		text := fmt.Sprintf("%s %.6x\n", r.Task, sha256.Sum256(data))
		if withText {
			text = "=== " + text + r.Prompt + "\n"
		}
		described = append(described, text)
	}
	slices.Sort(described)
	return strings.Join(described, "")
}

func diagnosticsView(e *editor) string {
	var out strings.Builder
	for _, uri := range slices.Sorted(maps.Keys(e.diagnostics)) {
		for _, d := range e.diagnostics[uri] {
			severity := [...]string{"none", "error", "warning", "information", "hint"}[d.Severity]
			fmt.Fprintf(&out, "%s %s %s: %s\n", e.place(uri, d.Range), d.Source, severity, d.Message)
			for _, related := range d.RelatedInformation {
				fmt.Fprintf(&out, "    %s %s\n", e.place(related.Location.URI, related.Location.Range), related.Message)
			}
		}
	}
	return out.String()
}

func lensesView(e *editor) string {
	var out strings.Builder
	for _, uri := range e.sourceFiles() {
		var lenses []struct {
			Range   span
			Command struct {
				Title, Command string
				Arguments      json.RawMessage
			}
		}
		e.call("textDocument/codeLens", object{"textDocument": object{"uri": uri}}, &lenses)
		for _, lens := range lenses {
			fmt.Fprintf(&out, "%s %s\n    %s %s\n", e.place(uri, lens.Range), lens.Command.Title, lens.Command.Command, lens.Command.Arguments)
		}
	}
	return out.String()
}

// hoversView hovers over each diagnostic.
func hoversView(e *editor) string {
	var out strings.Builder
	for _, uri := range slices.Sorted(maps.Keys(e.diagnostics)) {
		var seen []span
		for _, d := range e.diagnostics[uri] {
			if slices.Contains(seen, d.Range) {
				continue
			}
			seen = append(seen, d.Range)
			var hover struct{ Contents struct{ Value string } }
			e.call("textDocument/hover", object{"textDocument": object{"uri": uri}, "position": d.Range.Start}, &hover)
			fmt.Fprintf(&out, "=== %s\n%s\n", e.place(uri, d.Range), strings.TrimSpace(hover.Contents.Value))
		}
	}
	return out.String()
}

// explanationView explains each fault.
func explanationView(e *editor) string {
	var result struct{ Faults []json.RawMessage }
	e.ts.Check(json.Unmarshal(e.status.Result, &result))
	var out strings.Builder
	for i := range result.Faults {
		var explanation struct{ Markdown string }
		e.call("workspace/executeCommand", object{"command": "agentfl.explain", "arguments": []object{{"fault": i}}}, &explanation)
		fmt.Fprintf(&out, "=== fault %d\n%s\n", i, strings.TrimSpace(explanation.Markdown))
	}
	return out.String()
}

// resultView is the last agentfl/result.
func resultView(e *editor) string {
	var out bytes.Buffer
	e.ts.Check(json.Indent(&out, e.status.raw, "", "  "))
	return tidyJSON(out.String())
}
