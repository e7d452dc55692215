package render

import (
	"fmt"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// BeforeBuildNote labels what a result with a failed build still holds.
	BeforeBuildNote = "from before the build broke"
	// UntracedNote is for a fault that was ranked without a trace.
	UntracedNote = "Not traced, so this ranking is weak"

	shownErrors = 10
)

// beforeBuild introduces the faults of a result whose build failed, and is otherwise empty.
func beforeBuild(r *localizer.Result) string {
	if r.Status != localizer.StatusBuildFailed || len(r.Faults) == 0 {
		return ""
	}
	return fmt.Sprintf("What follows is %s, when %s.", BeforeBuildNote, r.Tests)
}

// errorPlace gives as much of an error's file and line as is known.
func errorPlace(e localizer.BuildError) string {
	if e.Path == "" || e.Line == 0 {
		return e.Path
	}
	return place(e.Path, e.Line)
}

// BuildError writes an error behind its place, as a compiler does. The text is not ours.
func BuildError(e localizer.BuildError) string {
	if e.Path == "" {
		return e.Message
	}
	return errorPlace(e) + ": " + e.Message
}

func (t *terminal) status(r *localizer.Result) {
	t.line(r.Headline() + ".")
	t.buildErrors(r.BuildErrors)
	if note := beforeBuild(r); note != "" {
		t.line("\n" + t.style(bold, note))
	}
}

func (t *terminal) buildErrors(errors []localizer.BuildError) {
	for _, e := range errors[:min(len(errors), shownErrors)] {
		heading := t.style(red, "ERROR")
		if e.Path != "" {
			heading += " " + safe.Line(errorPlace(e), 0)
		}
		t.line("\n" + heading + "\n    " + safe.Line(e.Message, errorLimit))
	}
	if more := len(errors) - shownErrors; more > 0 {
		t.line("\nand " + Count(more, "more error"))
	}
}

// buildErrors writes why the build failed, and what that means for the faults below.
func (d *document) buildErrors() {
	var items []string
	for _, e := range d.BuildErrors {
		item := code(safe.Line(e.Message, errorLimit))
		if e.Path != "" {
			item = d.linked(errorPlace(e), e.Path, e.Line) + ": " + item
		}
		items = append(items, item)
	}
	d.list(items)
	if note := beforeBuild(d.Result); note != "" {
		d.block("**" + note + "**")
	}
}
