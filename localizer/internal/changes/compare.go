package changes

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
)

// partsOfAHunk is the most parts of a resource that are edited one by one. More are one edit.
const partsOfAHunk = 6

// version is an earlier state of the project, as far as it differs from the present.
type version struct {
	since evidence.Baseline
	// files holds those that may differ, by their present paths.
	files   map[string]oldFile
	deleted []string
	// read returns what is known of files that are gone.
	read func(files []string) map[string]oldFile
}

// oldFile is what is known of a file's earlier state.
type oldFile struct {
	isNew bool
	// path is set if it was moved from there.
	path string
	// data is its content, or nil if that is not known. hashes then gives those of its methods, if they are.
	data   []byte
	hashes map[uint64]uint64
}

// comparison collects edits.
type comparison struct {
	Project
	edits evidence.Edits
	lost  map[string]bool
}

func (c *comparison) compare(ctx context.Context, v version) {
	for _, path := range v.deleted {
		c.lost[path] = true
	}
	for path, old := range v.files {
		if ctx.Err() != nil {
			return
		}
		source, isSource := c.Index.File(path)
		switch asset := c.Resources.File(path); {
		case isSource && old.data == nil && !old.isNew:
			c.compareHashes(source, old.hashes, v.since)
		case isSource:
			c.compareSource(source, old, v.since)
		case asset != nil:
			c.compareResource(asset, old, v.since)
		}
	}
}

func (c *comparison) compareHashes(now code.File, hashes map[uint64]uint64, since evidence.Baseline) {
	found := false
	for _, e := range now.Elements {
		if hash, existed := hashes[keyHash(e)]; existed && hash != e.Hash || !existed && !e.Test {
			c.edits[e], found = evidence.Edit{Added: !existed, Since: since}, true
		}
	}
	if !found {
		c.lost[now.Path] = true
	}
}

func (c *comparison) compareSource(now code.File, old oldFile, since evidence.Baseline) {
	was, text := c.Index.Parse(now.Path, old.data)
	d := newDiff(now.Path, text, c.Index.Text(now.Path), secret.MaskTokens)
	before := map[member]*code.Element{}
	for _, e := range slices.Concat(was.Elements, was.Declarations) {
		before[memberOf(e, cmp.Or(old.path, now.Path))] = e
	}
	elements := slices.Concat(now.Elements, now.Declarations)
	for _, e := range elements {
		earlier := before[memberOf(e, now.Path)]
		delete(before, memberOf(e, now.Path))
		// A new test that fails has more likely found a bug than brought one.
		if earlier == nil && e.Test || earlier != nil && earlier.Digest == e.Digest {
			continue
		}
		edit := d.edit(e, earlier, since)
		// One that took another's lines was renamed.
		edit.Added = earlier == nil && edit.Before == ""
		// The method around an anonymous class holds the edits of that class's methods.
		if !slices.ContainsFunc(elements, func(inner *code.Element) bool {
			return inner.Class != e.Class && inner.StartLine > e.StartLine && inner.EndLine <= e.EndLine && len(edit.Lines) > 0 &&
				inner.Holds(edit.Lines[0]) && inner.Holds(edit.Lines[len(edit.Lines)-1])
		}) {
			c.edits[e] = edit
		}
	}
	for _, gone := range before {
		if line, ok := d.removal(gone); ok && !gone.Test {
			marker := *gone
			marker.StartLine, marker.Line, marker.EndLine, marker.Column, marker.EndColumn = line, line, line, 0, len(d.now[line-1])
			edit := d.edit(nil, gone, since)
			edit.Removed, edit.Lines = true, []int{line}
			c.edits[&marker] = edit
		}
	}
}

func (c *comparison) compareResource(now *resource.File, old oldFile, since evidence.Baseline) {
	was := resource.New(now.Asset, old.data)
	switch {
	case now.IsSource():
		if was.Text != now.Text {
			c.lost[now.Path] = true
		}
		return
	case old.isNew && len(now.Parts()) > partsOfAHunk:
		c.lost[now.Path] = true
		return
	case now.Text == "" || was.Text == "" && !old.isNew && (old.data == nil || len(old.data) > 0):
		// With no text to compare, the file stands for the edit.
		c.edits[now.Span(1, 1, "")] = evidence.Edit{Added: old.isNew, Since: since}
		return
	}
	d := newDiff(now.Path, was.Text, now.Text, secret.MaskSetting)
	for _, h := range d.hunks {
		parts, gone := within(now.Parts(), h.ReplStart+1, h.ReplEnd), within(was.Parts(), h.Start+1, h.End)
		if len(parts)+len(gone) == 0 || d.onlyLayout(h) && slices.EqualFunc(parts, gone, func(a, b *code.Element) bool { return a.Name == b.Name }) {
			continue
		}
		removed := len(parts) == 0
		switch {
		case removed:
			// Lines that went from a part, such as a dependency, are an edit of that part.
			if parts = within(now.Parts(), h.ReplStart, h.ReplStart); len(parts) == 1 && parts[0].Holds(h.ReplStart+1) {
				removed = false
			} else {
				parts = []*code.Element{now.Span(d.near(h), d.near(h), gone[0].Name)}
			}
		case len(parts) > partsOfAHunk:
			parts = []*code.Element{now.Span(parts[0].Line, parts[len(parts)-1].EndLine, parts[0].Name)}
		}
		for i, part := range parts {
			var earlier *code.Element
			if len(gone) == len(parts) {
				earlier = gone[i]
			}
			edit := d.describe([]hunk{h}, part, earlier, since)
			edit.Added, edit.Removed = len(gone) == 0, removed
			if _, twice := c.edits[part]; twice {
				edit = d.edit(part, nil, since)
			}
			c.edits[part] = edit
		}
	}
}

// within returns the elements that hold any of the lines from one to another.
func within(elements []*code.Element, from, to int) []*code.Element {
	first, _ := slices.BinarySearchFunc(elements, from, func(e *code.Element, line int) int { return e.EndLine - line })
	last := first
	for from <= to && last < len(elements) && elements[last].StartLine <= to {
		last++
	}
	return elements[first:last]
}

func words(lines []string) []string { return strings.Fields(strings.Join(lines, " ")) }
