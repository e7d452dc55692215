package code

import (
	"cmp"
	"slices"
	"strings"
)

// Hunk is an edit of one file. Its lines are as [Index.Text] has them, with their endings.
type Hunk struct {
	Path string
	// At is the number of lines before Old, which New replaces.
	At       int
	Old, New []string
	// Whole is set if the hunk is all that happens to the file: it is then given Data, or removed
	// if Gone is set.
	Whole, Gone bool
	Data        []byte
}

// Change is a set of hunks that do not overlap.
type Change []Hunk

// Paths returns the sorted paths of the files that it changes.
func (c Change) Paths() []string {
	paths := make([]string, len(c))
	for i, h := range c {
		paths[i] = h.Path
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// In returns the hunks of a file, in order.
func (c Change) In(path string) Change {
	own := slices.DeleteFunc(slices.Clone(c), func(h Hunk) bool { return h.Path != path })
	slices.SortStableFunc(own, func(a, b Hunk) int { return cmp.Or(a.At-b.At, len(a.Old)-len(b.Old)) })
	return own
}

// Apply returns a file's text after the change, which must have been made for that text.
func (c Change) Apply(path, text string) string {
	lines := Lines(text)
	for _, h := range slices.Backward(c.In(path)) {
		if h.Whole {
			return string(h.Data)
		}
		lines = slices.Replace(lines, min(h.At, len(lines)), min(h.At+len(h.Old), len(lines)), h.New...)
	}
	return strings.Join(lines, "")
}

// Touches reports whether the hunk replaces a line, or else adds lines right beside it.
func (h Hunk) Touches(line int) bool {
	return h.Whole || h.At < line && line <= h.At+len(h.Old) || len(h.Old) == 0 && (line == h.At || line == h.At+1)
}

// Lines splits a text, and keeps the endings.
func Lines(text string) []string { return slices.Collect(strings.Lines(text)) }

// Variant is a small edit of an element, such as would mend a slip.
type Variant struct {
	Hunk
	// Statement is the first line of the statement that it changes.
	Statement int
	// Odds is how likely it is to be the mend, beside other variants.
	Odds float64
}
