package changes

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// contextLines stand around an edit in its diff.
const contextLines = 2

// hunk replaces the old lines from Start to End by the new ones from ReplStart to ReplEnd, which count from 0.
type hunk = lcs.Diff

// diff holds the differences between two versions of a file.
type diff struct {
	path, text string
	old, now   []string
	// starts holds the offset of each old line, and then that of the end.
	starts []int
	hunks  []hunk
	// ends has each new line with its ending.
	ends []string
	mask func(line string) string
}

func newDiff(path, old, now string, mask func(line string) string) *diff {
	d := &diff{path: path, text: old, mask: mask, starts: []int{0}, ends: slices.Collect(strings.Lines(now))}
	for line := range strings.Lines(old) {
		d.old, d.starts = append(d.old, strings.TrimSuffix(line, "\n")), append(d.starts, d.starts[len(d.old)]+len(line))
	}
	for _, line := range d.ends {
		d.now = append(d.now, strings.TrimSuffix(line, "\n"))
	}
	d.hunks = lcs.DiffLines(d.old, d.now)
	return d
}

// edit describes the hunks that touch an element or its earlier version. Either may be nil.
func (d *diff) edit(now, earlier *code.Element, since evidence.Baseline) evidence.Edit {
	touches := func(e *code.Element, from, to int) bool {
		return e != nil && (from < to && from < e.EndLine && to >= e.StartLine || from == to && from >= e.StartLine && from < e.EndLine)
	}
	return d.describe(slices.DeleteFunc(slices.Clone(d.hunks), func(h hunk) bool {
		return !touches(now, h.ReplStart, h.ReplEnd) && !touches(earlier, h.Start, h.End)
	}), now, earlier, since)
}

// describe takes of the hunks' lines those of the element and, if that is known, of its earlier version.
func (d *diff) describe(hunks []hunk, now, earlier *code.Element, since evidence.Baseline) evidence.Edit {
	edit := evidence.Edit{Since: since}
	var replacements []udiff.Edit
	for _, h := range hunks {
		replacements = append(replacements, udiff.Edit{Start: d.starts[h.Start], End: d.starts[h.End], New: strings.Join(d.ends[h.ReplStart:h.ReplEnd], "")})
		for i := h.Start; i < h.End; i++ {
			if earlier == nil || earlier.Holds(i+1) {
				edit.Before += d.old[i] + "\n"
			}
		}
		if now == nil || d.onlyLayout(h) && len(hunks) > 1 {
			continue
		}
		lines := len(edit.Lines)
		for i := max(h.ReplStart, now.StartLine-1); i < min(h.ReplEnd, now.EndLine); i++ {
			if strings.TrimSpace(d.now[i]) != "" {
				edit.After, edit.Lines = edit.After+d.now[i]+"\n", append(edit.Lines, i+1)
			}
		}
		if len(edit.Lines) == lines {
			edit.Lines = append(edit.Lines, min(max(d.near(h), now.StartLine), now.EndLine))
		}
	}
	edit.Lines = slices.Compact(edit.Lines)
	// The replacements are in order and apart, so there is no error.
	unified, _ := udiff.ToUnified("a/"+d.path, "b/"+d.path, d.text, replacements, contextLines)
	// Results reach CI logs and coding agents.
	edit.Diff = secret.MaskDiff(unified, d.mask)
	return edit
}

// near returns the present line at which a hunk begins, or the last.
func (d *diff) near(h hunk) int { return max(min(h.ReplStart+1, len(d.now)), 1) }

// removal returns the present line at which an element stood, unless other lines took its place.
func (d *diff) removal(gone *code.Element) (line int, ok bool) {
	for _, h := range d.hunks {
		if h.Start < gone.Line && gone.Line <= h.End && len(words(d.now[h.ReplStart:h.ReplEnd])) == 0 {
			return d.near(h), len(d.now) > 0
		}
	}
	return 0, false
}

func (d *diff) onlyLayout(h hunk) bool {
	return slices.Equal(words(d.old[h.Start:h.End]), words(d.now[h.ReplStart:h.ReplEnd]))
}
