// Package mistakes reads the application benchmark's mistakes and the results kept for them, and scores
// rankings. See docs/applications.md.
package mistakes

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
)

const (
	manifestVersion = 1
	// editsPerMistake is how many harmless edits a mistake lies among.
	editsPerMistake = 8
)

// ManifestPath is relative to the repository.
var ManifestPath = filepath.Join("bench", "apps", "manifest.json")

// Edit replaces Old, which starts on Line of the clean File, with New.
type Edit struct {
	ID, Program, Kind string
	File              string
	Line              int
	Old, New          string
}

// Pair names two mistakes of one program that fail different tests. Only Recent is a recent edit.
type Pair struct{ Committed, Recent string }

// ID names the pair's workspace and result.
func (p Pair) ID() string { return p.Committed + "+" + p.Recent }

// Manifest is the frozen corpus.
type Manifest struct {
	Version  int
	Mistakes []Edit
	Harmless []Edit
	Pairs    []Pair
}

// Read reads a manifest.
func Read(path string) (Manifest, error) {
	var m Manifest
	if err := corpus.ReadJSON(path, &m); err != nil {
		return Manifest{}, err
	}
	if m.Version != manifestVersion {
		return Manifest{}, fmt.Errorf("%s has version %d, not %d", path, m.Version, manifestVersion)
	}
	return m, nil
}

// Mistake returns the mistake of this name.
func (m Manifest) Mistake(id string) (Edit, error) {
	i := slices.IndexFunc(m.Mistakes, func(e Edit) bool { return e.ID == id })
	if i < 0 {
		return Edit{}, fmt.Errorf("the manifest has no mistake %q", id)
	}
	return m.Mistakes[i], nil
}

// Pool returns all harmless edits of a program.
func (m Manifest) Pool(program string) []Edit {
	return slices.DeleteFunc(slices.Clone(m.Harmless), func(e Edit) bool { return e.Program != program })
}

// Around draws the harmless edits that a mistake lies among. The draw is the same in every run.
func (m Manifest) Around(mistake Edit) []Edit {
	pool := slices.DeleteFunc(m.Pool(mistake.Program), mistake.touches)
	pool = corpus.Shuffled(pool, func(e Edit) string { return mistake.ID + " " + e.ID })
	return pool[:min(editsPerMistake, len(pool))]
}

// touches reports whether the edits share or border on a line, so that a diff would show them as one.
func (e Edit) touches(other Edit) bool {
	return e.File == other.File && e.Line <= other.lastLine()+1 && other.Line <= e.lastLine()+1
}

func (e Edit) lastLine() int { return e.Line + strings.Count(strings.TrimSuffix(e.Old, "\n"), "\n") }

// Apply makes edits of one file in its clean text.
func Apply(text string, edits []Edit) (string, error) {
	// From the bottom up, each edit's line is still where it was.
	edits = slices.SortedFunc(slices.Values(edits), func(a, b Edit) int { return b.Line - a.Line })
	for _, e := range edits {
		lines := strings.SplitAfter(text, "\n")
		if e.Line < 1 || e.Line > len(lines) {
			return "", fmt.Errorf("%s: %s has no line %d", e.ID, e.File, e.Line)
		}
		start := len(strings.Join(lines[:e.Line-1], ""))
		at := strings.Index(text[start:], e.Old)
		if at < 0 || at >= len(lines[e.Line-1]) {
			return "", fmt.Errorf("%s: line %d of %s does not hold %q", e.ID, e.Line, e.File, e.Old)
		}
		text = text[:start+at] + e.New + text[start+at+len(e.Old):]
	}
	return text, nil
}

// LinesAmong returns the lines that the edit has written once the others are made too. Where it only
// removed lines, that is the line after them.
func (e Edit) LinesAmong(others []Edit) (first, last int) {
	first = e.Line
	for _, other := range others {
		if other.File == e.File && other.Line < e.Line {
			first += strings.Count(other.New, "\n") - strings.Count(other.Old, "\n")
		}
	}
	// An insertion repeats its anchor, which is not edited.
	written := e.New
	if added, ok := strings.CutPrefix(written, e.Old+"\n"); ok {
		first, written = first+strings.Count(e.Old, "\n")+1, added
	} else if added, ok := strings.CutSuffix(written, e.Old); ok && strings.HasSuffix(strings.TrimRight(added, " "), "\n") {
		written = strings.TrimRight(added, " ")
	}
	return first, first + strings.Count(strings.TrimSuffix(written, "\n"), "\n")
}
