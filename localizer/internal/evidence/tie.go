package evidence

import "github.com/agentfl/agentfl-lsp/localizer/internal/code"

// Tie is what links an element to a failure, other than running or being on its stack.
type Tie struct {
	Candidate
	// Shared gives, for each text of the failure, what the element has in common with it.
	Shared [Texts]Overlap
	// Name is for the element's own name in a message, and Owner for that of what holds it.
	Name, Owner Overlap
	// NearMiss is for a word or a path that differs by a slip from one of the failure or its test.
	NearMiss Overlap
	// Route is a path that the test asks for, and that the element's header answers to.
	Route string
	// Unused is set for a setting that nothing in the project names, among others that are named.
	Unused bool
	// Edit is what the failure's texts share with the words that an edit added or removed.
	Edit Overlap
	// Line is a line of the element that a message points to, or 0.
	Line int
	// FileNamed is set if a message names the element's file, and FileUsed if code that ran does.
	FileNamed, FileUsed bool
	// From holds lines that the test ran, or can reach, and that refer to the element or its file.
	From []Frame
}

// Text is one of the texts of a failure.
type Text uint8

// The texts.
const (
	// RootText is the innermost exception, and OuterText those around it.
	RootText Text = iota
	OuterText
	// KeyText is what the innermost exception singles out: what it quotes, or where two values differ.
	KeyText
	OutputText
	// TestText is the literals of the test's code, and AssertionText those of the line that failed.
	TestText
	AssertionText
	Texts
)

// Overlap measures shared words. Each counts for less the more elements hold it. Weight is at most 1.
type Overlap struct {
	Weight float64
	// Word is the rarest, as the element spells it.
	Word string
}

// Edit says how an element differs from an earlier state of the project.
type Edit struct {
	// Added is set if the element did not exist then, and Removed if it stands where one was.
	Added, Removed bool
	Since          Baseline
	// Lines are those that were edited, or the one where some were removed. They may be unknown.
	Lines []int
	// Diff is the edit as a unified diff, and Before and After are its lines. They may be empty.
	Diff, Before, After string
}

// Baseline is an earlier state of the project.
type Baseline uint8

// The baselines, from the one that tells the most.
const (
	LastPass Baseline = iota
	LastCommit
	BranchStart
)

// Links reports whether there is anything at all in the tie.
func (t *Tie) Links() bool {
	return t.Shared != [Texts]Overlap{} || t.Name.Weight+t.NearMiss.Weight+t.Edit.Weight > 0 || t.Route != "" ||
		t.Line > 0 || t.FileNamed || t.FileUsed || t.From != nil
}

// Edits holds the elements that were edited lately.
type Edits map[*code.Element]Edit
