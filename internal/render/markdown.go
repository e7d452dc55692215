package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// markdownBytes is under the 1 MiB that GitHub allows a job summary, and leaves room for our
	// headings and closing notes. listBytes is the part of it that one list may take.
	markdownBytes = 1_000_000
	listBytes     = 100_000
	// cutNoteBytes is kept for each fault, for the note that suspects were left out.
	cutNoteBytes = 128
	listedTests  = 20
	diffLines    = 40
	// textLimit is in characters.
	textLimit = 10_000

	sizeNote = "to keep this under 1 MiB. `--format json` gives all."
)

// Markdown writes a result as the summary of a CI job, in less than 1 MiB. faults is the limit of
// [ShownFaults].
func Markdown(r *localizer.Result, faults int) string {
	d := document{Result: r, sources: sourcesOf(r), suspectHeading: "####"}
	footer := d.part(d.footer)
	chosen := ShownFaults(r.Faults, faults)
	d.block("## " + r.Headline())
	d.buildErrors()
	shown := d.faults(chosen, markdownBytes-len(d.text())-len(footer), func(i int) {
		if len(r.Faults) > 1 {
			d.block(fmt.Sprintf("### Fault %d of %d", i+1, len(r.Faults)))
		}
		d.rootCause(&r.Faults[i])
		d.failedTests(r.Faults[i])
	})
	if len(shown) < len(chosen) {
		d.block("**Not shown: " + otherFaults(r.Faults, shown) + ",** " + sizeNote)
	} else if len(shown) < len(r.Faults) {
		d.block("**Not shown: " + otherFaults(r.Faults, shown) + ".** `--faults 0` shows all.")
	}
	d.block(footer)
	return d.text()
}

// Editor is what an editor adds to the account of a fault.
type Editor interface {
	// Link gives the URL of a place in the source.
	Link(path string, line int) string
	// Changed reports whether a suspect of the result has been edited since the run.
	Changed(*localizer.Suspect) bool
}

// Explain writes the full account of one fault, in less than 1 MiB.
func Explain(r *localizer.Result, fault int, editor Editor) string {
	d := document{Result: r, sources: sourcesOf(r), suspectHeading: "###", editor: editor}
	footer := d.part(d.footer)
	d.block("# Why these places are suspected")
	if r.Status == localizer.StatusBuildFailed {
		d.block(r.Headline() + ".")
		d.buildErrors()
	}
	d.faults([]int{fault}, markdownBytes-len(d.text())-len(footer), func(i int) {
		d.rootCause(&r.Faults[i])
		d.block("## Failed tests")
		d.failedTests(r.Faults[i])
		d.analysis(r.Faults[i])
		d.block("## Suspects")
		if f := r.Faults[i]; f.Untraced && len(f.Suspects) > 0 {
			d.block(UntracedNote + ".")
		}
	})
	d.block(footer)
	return d.text()
}

// document is Markdown in the making.
type document struct {
	*localizer.Result
	sources        sources
	suspectHeading string
	editor         Editor // nil in a summary
	blocks         []string
}

// part returns what write writes, and leaves the document as it was.
func (d *document) part(write func()) string {
	before := d.blocks
	d.blocks = nil
	write()
	text := strings.Join(d.blocks, "\n\n")
	d.blocks = before
	return text
}

// faults writes as much of the chosen faults as fits in room bytes, and returns those that it wrote.
// opening writes what comes before a fault's suspects.
func (d *document) faults(chosen []int, room int, opening func(fault int)) (shown []int) {
	parts := map[int][]string{} // by fault, one for each suspect
	offerByRank(d.Faults, chosen, func(fault, suspect int) bool {
		f := &d.Faults[fault]
		part := d.part(func() {
			if suspect == 0 {
				room -= cutNoteBytes
				opening(fault)
				if d.editor != nil && len(f.Suspects) == 0 {
					d.block(noneLeftNote)
				} else {
					d.block(caveat(f, prose))
				}
			}
			if len(f.Suspects) > 0 {
				d.suspect(f, &f.Suspects[suspect])
			}
			if suspect == 0 && f.Patch != nil {
				d.block(PatchNote(f.Patch) + "\n\n" + safe.Block("diff", clip(strings.TrimSpace(f.Patch.Diff))))
			}
		})
		if room -= len(part) + len("\n\n"); room >= 0 {
			parts[fault] = append(parts[fault], part)
		}
		return room >= 0
	})
	for _, fault := range chosen {
		if len(parts[fault]) == 0 {
			continue
		}
		shown = append(shown, fault)
		d.blocks = append(d.blocks, parts[fault]...)
		if more := len(d.Faults[fault].Suspects) - len(parts[fault]); more > 0 {
			d.block("Not shown: " + Count(more, "more suspect") + ", " + sizeNote)
		}
	}
	return shown
}

func (d *document) block(text string) {
	if text != "" {
		d.blocks = append(d.blocks, text)
	}
}

// list writes the items that fit in listBytes, and counts the rest.
func (d *document) list(items []string) {
	size := 0
	for i, item := range items {
		if size += len("\n- ") + len(item); size > listBytes {
			items = append(items[:i:i], fmt.Sprintf("and %d more", len(items)-i))
			break
		}
	}
	if len(items) > 0 {
		d.block("- " + strings.Join(items, "\n- "))
	}
}

func (d *document) text() string {
	return strings.Join(d.blocks, "\n\n") + "\n"
}

var urlEscaper = strings.NewReplacer("(", "%28", ")", "%29", " ", "%20", "<", "%3C", ">", "%3E")

func (d *document) linked(label, path string, line int) string {
	if d.editor == nil || path == "" {
		return code(label)
	}
	return "[" + code(label) + "](" + urlEscaper.Replace(d.editor.Link(path, line)) + ")"
}

func (d *document) rootCause(f *localizer.Fault) {
	if cause := RootCause(f, errorLimit); cause != "" {
		d.block("**Root cause:** " + code(cause))
	}
}

func (d *document) failedTests(f localizer.Fault) {
	var items []string
	for _, test := range f.FailedTests[:min(len(f.FailedTests), listedTests)] {
		item := code(safe.Line(TestLabel(test), messageLimit))
		if test.Path != "" {
			item += " at " + d.linked(place(test.Path, test.Line), test.Path, test.Line)
		}
		if message := code(safe.Line(failureMessage(test), messageLimit)); message != "" {
			item += ": " + message
		}
		if note := testNote(test); note != "" {
			item += " (" + prose(note) + ")"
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
	d.block("## Analysis by " + code(d.Model))
	if f.Behavior != "" {
		d.block("**What the tests do.** " + prose(f.Behavior))
	}
	if len(f.Causes) > 0 {
		d.block("**Possible causes.**")
		d.list(asMarkdown(f.Causes))
	}
	if c := f.SuspiciousClass; c != nil {
		d.block("**Why** " + code(c.Name) + ": " + prose(c.Reason))
	}
}

// inWords spells out signs that could start markup.
var inWords = strings.NewReplacer("<", "under ", ">", "over ")

func (d *document) suspect(f *localizer.Fault, s *localizer.Suspect) {
	d.block(fmt.Sprintf("%s %d. %s", d.suspectHeading, s.Rank, code(s.Label)))
	d.block(d.linked(place(s.Path, s.Line), s.Path, s.Line) + " · " + inWords.Replace(strength(*f, *s)))
	quote := fullQuote(s, d.sources.reader(s.Path), diffLines)
	if len(quote.Edit) > 0 {
		d.block(safe.Block("diff", clip(strings.Join(quote.Diff(), "\n"))))
	}
	if len(quote.Lines) > 0 {
		d.block(safe.Block(Language(s.Path), clip(strings.Join(quote.Lines, "\n"))))
	}
	var items []string
	if d.editor != nil && d.editor.Changed(s) {
		items = append(items, changedNote)
	}
	items = append(items, asMarkdown(slices.Concat(s.Facts, ValueLines(s)))...)
	if d.editor != nil && len(s.CallPath) > 0 {
		var steps []string
		for _, step := range s.CallPath {
			steps = append(steps, d.linked(step.Label, step.Path, step.Line))
		}
		opening := "Reached through "
		if s.CallPathInSource {
			opening = "May be reached through "
		}
		items = append(items, opening+strings.Join(steps, " → "))
	}
	d.list(items)
	if s.Verdict != localizer.VerdictUnreviewed && s.Verdict != "" {
		d.block(strings.TrimSpace(fmt.Sprintf("> %s finds it **%s**. %s", code(d.Model), s.Verdict, prose(s.Rationale))))
	}
	if s.Fix != "" {
		d.block(FixLabel(s) + ":\n\n" + safe.Block("", clip(s.Fix)))
	}
}

func (d *document) footer() {
	if len(d.Faults) > 0 && len(d.AlsoChanged) > 0 {
		d.block(alsoChangedNote)
		d.list(alsoChanged(d.Result, func(label string, edit localizer.Step) string {
			if edit.Line == 0 {
				return code(label)
			}
			return code(label) + " at " + d.linked(place(edit.Path, edit.Line), edit.Path, edit.Line)
		}))
	}
	if len(d.Faults) > 0 {
		d.block(evidenceAndUsage(d.Result))
	}
	if len(d.Warnings) > 0 {
		d.block("**Warnings**")
		d.list(asMarkdown(d.Warnings))
	}
}

func asMarkdown(texts []string) []string {
	out := make([]string, len(texts))
	for i, text := range texts {
		out[i] = prose(text)
	}
	return out
}

func prose(text string) string { return safe.Markdown(clip(text)) }

func code(text string) string { return safe.Code(clip(text)) }

// clip keeps one long text from crowding out the rest.
func clip(text string) string {
	characters := 0
	for i := range text {
		if characters++; characters > textLimit {
			return text[:i] + "… (cut short)"
		}
	}
	return text
}
