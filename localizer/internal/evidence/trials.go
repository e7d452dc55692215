package evidence

import (
	"maps"
	"slices"
	"strings"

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

// Attempt is how the trial of a patch ended. The zero value is no trial.
type Attempt struct {
	End End
	// Problem tells of the compiler's errors, or of the tests that failed.
	Problem string
}

// End is the verdict on a patch.
type End uint8

// The ends. A patch that Broke has cured the failed tests, and failed others.
const (
	Untried End = iota
	Fixed
	StillFailing
	Broke
	BuildFailed
)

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
			if lines := edit.under(h, e); len(lines) > 0 {
				places[e] = slices.Compact(slices.Sorted(slices.Values(append(places[e], lines...))))
			}
		}
	}
	return places
}

func (edit Edit) under(h code.Hunk, e *code.Element) (lines []int) {
	switch {
	case h.Whole:
		return []int{e.Line}
	case edit.Removed:
		// It is marked beside where it stood, and only lines that come back can be its own.
		return slices.DeleteFunc(slices.Clone(edit.Lines), func(line int) bool { return len(h.New) <= len(h.Old) || !h.Touches(line) })
	case len(h.Old) > 0:
		for line := max(h.At+1, e.StartLine); line <= min(h.At+len(h.Old), e.EndLine); line++ {
			lines = append(lines, line)
		}
		return lines
	case e.Holds(h.At) && e.Holds(h.At+1):
		return []int{h.At + 1}
	}
	// An annotation comes back above its element, and a setting's line below.
	return slices.DeleteFunc(slices.Clone(edit.Lines), func(line int) bool {
		return !h.Touches(line) || !slices.ContainsFunc(h.New, func(back string) bool { return strings.TrimSpace(back) != "" && strings.Contains(edit.Before, back) })
	})
}
