package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// Text writes a result for a terminal, with bold and dim type if styled. faults is the limit of
// [ShownFaults].
func Text(r *localizer.Result, faults int, styled bool) string {
	t := terminal{styled: styled, sources: sourcesOf(r)}
	t.status(r)
	shown := ShownFaults(r.Faults, faults)
	for _, i := range shown {
		t.fault(r, i)
	}
	if len(shown) < len(r.Faults) {
		t.line("\n" + t.style(bold, "Not shown: "+otherFaults(r.Faults, shown)+".") + " --faults 0 shows all.")
	}
	if len(r.Faults) > 0 {
		t.alsoChanged(r)
		t.line("\n" + t.style(dim, evidenceAndUsage(r)))
	}
	return t.String()
}

// Reports writes what was read from reports for a terminal.
func Reports(r *localizer.Reports) string {
	const shownFrames = 8
	var t terminal
	t.line(r.Tests.String() + ".")
	for _, f := range r.Failures {
		t.line("\nFAILED " + safe.Line(strings.Trim(f.Class+"."+f.Name, "."), 0))
		for i, e := range append([]localizer.Exception{f.Exception}, f.Causes...) {
			prefix := "  "
			if i > 0 {
				prefix = "  Caused by "
			}
			t.line(prefix + safe.Line(strings.Trim(e.Type+": "+e.Message, ": "), messageLimit))
			for _, frame := range e.Frames[:min(len(e.Frames), shownFrames)] {
				where := cmp.Or(frame.File, "unknown source")
				if frame.Line > 0 {
					where = place(where, frame.Line)
				}
				t.line("    at " + safe.Line(fmt.Sprintf("%s.%s(%s)", frame.Class, frame.Method, where), 0))
			}
			if more := len(e.Frames) - shownFrames; more > 0 {
				t.line(fmt.Sprintf("    and %d more", more))
			}
		}
	}
	return t.String()
}

const (
	bold  = "1"
	dim   = "2"
	red   = "31"
	green = "32"
)

type terminal struct {
	strings.Builder
	styled  bool
	sources sources
}

func (t *terminal) line(text string) {
	t.WriteString(text + "\n")
}

func (t *terminal) style(code, text string) string {
	if !t.styled {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (t *terminal) fault(r *localizer.Result, i int) {
	fault := r.Faults[i]
	t.line("")
	if len(r.Faults) > 1 {
		t.line(t.style(bold, fmt.Sprintf("Fault %d of %d", i+1, len(r.Faults))))
	}
	if cause := RootCause(&fault, errorLimit); cause != "" {
		t.line(t.style(bold, "Root cause:") + " " + cause)
	}
	t.failedTests(fault.FailedTests)
	if note := caveat(&fault, strings.TrimSpace); note != "" {
		t.line("\n" + note)
	}
	for _, suspect := range fault.Suspects {
		t.suspect(r, fault, suspect)
	}
	if fault.Patch != nil {
		t.line("\n" + PatchNote(fault.Patch))
		for line := range strings.Lines(safe.Text(fault.Patch.Diff)) {
			t.line("    " + t.style(cmp.Or(diffColors[line[0]], dim), strings.TrimSuffix(line, "\n")))
		}
	}
}

func (t *terminal) failedTests(tests []localizer.FailedTest) {
	for _, test := range tests[:min(len(tests), shownTests)] {
		outcome := "FAILED"
		if test.Crashed {
			outcome = "CRASHED"
		}
		heading := t.style(red, outcome) + " " + safe.Line(TestLabel(test), messageLimit)
		if test.Path != "" {
			heading += "  " + t.style(dim, safe.Line(place(test.Path, test.Line), 0))
		}
		t.line(heading)
		if message := safe.Line(failureMessage(test), messageLimit); message != "" {
			t.line("    " + message)
		}
		if note := testNote(test); note != "" {
			t.line("    (" + note + ")")
		}
	}
	if more := len(tests) - shownTests; more > 0 {
		t.line(fmt.Sprintf("and %d more", more))
	}
}

func (t *terminal) alsoChanged(r *localizer.Result) {
	items := alsoChanged(r, func(label string, edit localizer.Step) string {
		if edit.Line == 0 {
			return label
		}
		return label + "  " + t.style(dim, safe.Line(place(edit.Path, edit.Line), 0))
	})
	if len(items) > 0 {
		t.line("\n" + alsoChangedNote + "\n    " + strings.Join(items, "\n    "))
	}
}

var diffColors = map[byte]string{'-': red, '+': green}

func (t *terminal) suspect(r *localizer.Result, f localizer.Fault, s localizer.Suspect) {
	title := t.style(bold, fmt.Sprintf("#%-2d %s", s.Rank, safe.Line(s.Label, 0)))
	t.line(fmt.Sprintf("\n%s  %s  %s", title, safe.Line(place(s.Path, s.Line), 0), t.style(dim, strength(f, s))))
	quote := BriefQuote(&s, t.sources.reader(s.Path), shownLines, codeLimit)
	for i, line := range quote.Diff() {
		// The label tells a removed line from a fact, which also starts with a dash.
		label := "     "
		if i == 0 {
			label = "Edit:"
		}
		t.line("    " + label + " " + t.style(cmp.Or(diffColors[line[0]], dim), line))
	}
	for _, line := range quote.Lines {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		t.line(strings.Repeat(" ", 4+indent) + safe.Line(line, codeLimit))
	}
	for _, fact := range slices.Concat(s.Facts, ValueLines(&s)) {
		t.line("    - " + safe.Line(fact, messageLimit))
	}
	if s.Rationale != "" {
		t.line("    " + safe.Line(fmt.Sprintf("%s (%s): %s", r.Model, s.Verdict, s.Rationale), 0))
	}
	if strings.Contains(s.Fix, "\n") {
		t.line("    " + FixLabel(&s) + ":")
		for line := range strings.SplitSeq(safe.Text(s.Fix), "\n") {
			t.line("      | " + line)
		}
	} else if s.Fix != "" {
		t.line("    " + safe.Line(FixLabel(&s)+": "+s.Fix, 0))
	}
}
