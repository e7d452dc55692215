package render

import (
	"fmt"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// doubtFrom is the chance of a cause outside the list from which a reader is told.
	doubtFrom = 0.25
	// shownChanges is how many of the other edits are named.
	shownChanges = 5

	alsoChangedNote = "Also changed, with nothing to tie it to a failure:"
)

// RootCause gives a fault's root cause on one line of at most limit characters, or "" if it has none.
func RootCause(f *localizer.Fault, limit int) string {
	if f.RootCause == nil {
		return ""
	}
	simple := f.RootCause.Type[strings.LastIndexByte(f.RootCause.Type, '.')+1:]
	if simple != "" && f.RootCause.Message != "" {
		simple += ": "
	}
	return safe.Line(simple+f.RootCause.Message, limit)
}

// Doubt says that the cause may be none of a fault's suspects, where that is likely enough.
func Doubt(f *localizer.Fault) string {
	if f.Unexplained < doubtFrom || len(f.Suspects) == 0 {
		return ""
	}
	return fmt.Sprintf("The cause may be none of these suspects (a %.0f%% chance).", min(100*f.Unexplained, 99))
}

// alsoChanged words the first few of the other edits, and counts the rest.
func alsoChanged(r *localizer.Result, word func(label string, edit localizer.Step) string) (items []string) {
	for _, edit := range r.AlsoChanged[:min(len(r.AlsoChanged), shownChanges)] {
		items = append(items, word(safe.Line(edit.Label, messageLimit), edit))
	}
	if more := len(r.AlsoChanged) - shownChanges; more > 0 {
		items = append(items, fmt.Sprintf("and %d more", more))
	}
	return items
}
