package render

import (
	"fmt"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// listedTests bounds a fault's list of tests: a job summary has a size limit.
const listedTests = 20

// Markdown writes a result as the summary of a CI job.
func Markdown(r *localizer.Result) string {
	d := document{Result: r}
	d.block("## " + r.Tests.String())
	for i, fault := range r.Faults {
		if len(r.Faults) > 1 {
			d.block(fmt.Sprintf("### Fault %d of %d", i+1, len(r.Faults)))
		}
		d.failedTests(fault)
		d.suspects(fault, "####")
	}
	d.footer()
	return d.text()
}

// Explain writes the full account of one fault. link gives the URL of a place in the source.
func Explain(r *localizer.Result, fault int, link func(path string, line int) string) string {
	d := document{Result: r, link: link}
	f := r.Faults[fault]
	d.block("# Why these methods are suspected")
	d.block("## Failed tests")
	d.failedTests(f)
	d.analysis(f)
	d.block("## Suspects")
	d.suspects(f, "###")
	d.footer()
	return d.text()
}

// document is Markdown in the making. It writes places as links if it has link.
type document struct {
	*localizer.Result
	link   func(path string, line int) string
	blocks []string
}

func (d *document) block(text string) {
	d.blocks = append(d.blocks, text)
}

func (d *document) list(items []string) {
	if len(items) > 0 {
		d.block("- " + strings.Join(items, "\n- "))
	}
}

func (d *document) text() string {
	return strings.Join(d.blocks, "\n\n") + "\n"
}

var urlEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E")

func (d *document) linked(label, path string, line int) string {
	if d.link == nil {
		return safe.Code(label)
	}
	return "[" + safe.Code(label) + "](" + urlEscaper.Replace(d.link(path, line)) + ")"
}

func (d *document) failedTests(f localizer.Fault) {
	var items []string
	for _, test := range f.FailedTests[:min(len(f.FailedTests), listedTests)] {
		item := safe.Code(safe.Line(testLabel(test.Class, test.Name), messageLimit))
		if test.Path != "" {
			item += " at " + d.linked(place(test.Path, test.Line), test.Path, test.Line)
		}
		if message := safe.Code(safe.Line(complaint(test.Type, test.Message), messageLimit)); message != "" {
			item += ": " + message
		}
		if test.DidNotReproduce {
			item += " (" + notReproducedNote + ")"
		}
		items = append(items, item)
	}
	if more := len(f.FailedTests) - listedTests; more > 0 {
		items = append(items, fmt.Sprintf("and %d more", more))
	}
	d.list(items)
}

// analysis writes what the model made of the failures.
func (d *document) analysis(f localizer.Fault) {
	if f.Behavior == "" && len(f.Causes) == 0 && f.SuspiciousClass == nil {
		return
	}
	d.block("## Analysis by " + safe.Code(d.Model))
	if f.Behavior != "" {
		d.block("**What the tests do.** " + safe.Markdown(f.Behavior))
	}
	if len(f.Causes) > 0 {
		d.block("**Possible causes.**")
		d.list(asMarkdown(f.Causes))
	}
	if c := f.SuspiciousClass; c != nil {
		d.block("**Why** " + safe.Code(c.Name) + ": " + safe.Markdown(c.Reason))
	}
}

func (d *document) suspects(f localizer.Fault, heading string) {
	if len(f.Suspects) == 0 {
		d.block(noSuspectsNote)
	} else if f.IsGuess() {
		d.block(guessNote)
	}
	for _, s := range f.Suspects {
		d.block(fmt.Sprintf("%s %d. %s", heading, s.Rank, safe.Code(s.Label)))
		d.block(d.linked(place(s.Path, s.Line), s.Path, s.Line) + " · " + strings.NewReplacer("<", "under ", ">", "over ").Replace(strength(f, s)))
		if lines := excerpt(d.Result, s); len(lines) > 0 {
			d.block(safe.Block("java", strings.Join(lines, "\n")))
		}
		items := asMarkdown(s.Facts)
		if d.link != nil && len(s.CallPath) > 0 {
			var steps []string
			for _, step := range s.CallPath {
				steps = append(steps, d.linked(step.Label, step.Path, step.Line))
			}
			items = append(items, "Reached through "+strings.Join(steps, " → "))
		}
		d.list(items)
		if s.Verdict != localizer.VerdictUnreviewed && s.Verdict != "" {
			d.block(strings.TrimSpace(fmt.Sprintf("> %s finds it **%s**. %s", safe.Code(d.Model), s.Verdict, safe.Markdown(s.Rationale))))
		}
		if s.Fix != "" {
			d.block("Its suggested fix:\n\n" + safe.Block("", s.Fix))
		}
	}
}

func (d *document) footer() {
	if len(d.Faults) > 0 {
		d.block(basis(d.Result))
	}
	if len(d.Warnings) > 0 {
		d.block("**Warnings**")
		d.list(asMarkdown(d.Warnings))
	}
}

func asMarkdown(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = safe.Markdown(text)
	}
	return out
}
