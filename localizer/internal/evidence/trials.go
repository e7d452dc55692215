package evidence

import (
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Shown is what trials showed of a failure. Failures that one change cured share its Proof.
type Shown struct {
	// Undo is the recent edit whose undoing cures it, and Fix a change that also breaks no other test.
	Undo, Fix *Proof
	// NearFixes are lines where a small change cures it, but breaks other tests.
	NearFixes []Frame
	// Innocent is set if it fails in the same way with all recent edits undone.
	Innocent bool
	// Spoiler is set if it fails only after another test.
	Spoiler *Spoiler
	// Values are those of the lines that it ran of the Watched elements.
	Watched []*code.Element
	Values  []Values
}

// Leads returns what the trials lead to.
func (s *Shown) Leads() (elements []*code.Element) {
	frames := s.NearFixes
	for _, proof := range []*Proof{s.Undo, s.Fix} {
		if proof != nil {
			elements = slices.AppendSeq(elements, maps.Keys(proof.Places))
		}
	}
	if s.Spoiler != nil {
		frames = slices.Concat(frames, s.Spoiler.Writes, []Frame{{Element: s.Spoiler.Test}})
	}
	for _, frame := range frames {
		if frame.Element != nil {
			elements = append(elements, frame.Element)
		}
	}
	return elements
}

// Proof is a change that made failed tests pass, where without it they failed.
type Proof struct {
	Change code.Change
	// Places gives the lines that it changes, by their elements.
	Places map[*code.Element][]int
	// Cured counts the failed tests that were seen to pass, and Kept the others that still did.
	Cured, Kept int
}

// Spoiler is a test after which another one fails, though that passes alone.
type Spoiler struct {
	// Label names it for a reader. Test may be nil.
	Label string
	Test  *code.Element
	// Writes are lines that it ran, and that write what the other test may read.
	Writes []Frame
}

// Values are the variables at a line, at one of the Visits that a test paid it.
type Values struct {
	Path          string
	Line          int
	Visit, Visits int64
	// Before holds them as the line began, and Assigned the locals that it then set.
	Before, Assigned []Variable
}

// Variable is a local, an argument or a field, with its value written as in a [Call].
type Variable struct{ Name, Value string }

// Under returns the edited elements that a change touches, with the lines at which it does.
func (edits Edits) Under(change code.Change) map[*code.Element][]int {
	places := map[*code.Element][]int{}
	for e, edit := range edits {
		for _, h := range change {
			if h.Path != e.Path {
				continue
			}
			lines := edit.Lines
			if len(lines) == 0 {
				lines = []int{e.Line}
			}
			for _, line := range lines {
				// Lines that come back between two members belong to neither, but to what stood there.
				inside := len(h.Old) > 0 || h.Whole || edit.Removed || edit.Before != ""
				if inside && h.Touches(line) && !slices.Contains(places[e], line) {
					places[e] = append(places[e], line)
				}
			}
		}
	}
	return places
}
