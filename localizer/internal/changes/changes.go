// Package changes finds the elements that were edited lately, since a bug is usually in one of them.
package changes

import (
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// difference says how an element differs from an earlier state of the source.
type difference uint8

const (
	same difference = iota
	edited
	added
)

// Find returns the recently edited elements that the failures lead to. It compares with the source
// as it was when the test last passed, and with git where that is not known. The warnings say what
// could not be compared.
func Find(ctx context.Context, root string, index code.Index, failures []*evidence.Failure) (edits map[*code.Element]evidence.Edit, warnings []string) {
	type comparison struct {
		footprint *evidence.Footprint
		state     uint64
	}
	edits = map[*code.Element]evidence.Edit{}
	history := loadHistory(root)
	done := map[comparison]bool{}
	var elements, unknown []*code.Element
	isUnknown := map[*code.Element]bool{}
	for _, f := range failures {
		state, passed := history.lastPass(f.Class, f.Name)
		if done[comparison{f.Footprint, state}] || ctx.Err() != nil {
			continue
		}
		done[comparison{f.Footprint, state}] = true
		elements = elements[:0]
		for c := range f.Candidates() {
			elements = append(elements, c.Element)
		}
		if f.Test != nil {
			elements = append(elements, f.Test)
		}
		if passed {
			note(edits, elements, history.since(state), evidence.LastPass)
			continue
		}
		for _, e := range elements {
			if !isUnknown[e] {
				isUnknown[e], unknown = true, append(unknown, e)
			}
		}
	}
	if len(unknown) == 0 {
		return edits, nil
	}
	git, ok := openRepository(ctx, root, index)
	if !ok {
		return edits, git.warnings
	}
	if compare, ok := git.sinceCommit(ctx, "HEAD", unknown); !ok || note(edits, unknown, compare, evidence.LastCommit) {
		return edits, git.warnings
	}
	if base, ok := git.branchStart(ctx); ok {
		if compare, ok := git.sinceCommit(ctx, base, unknown); ok {
			note(edits, unknown, compare, evidence.BranchStart)
		}
	}
	return edits, git.warnings
}

// note adds the elements that differ, and reports whether there were any.
func note(edits map[*code.Element]evidence.Edit, elements []*code.Element, compare func(*code.Element) difference, since evidence.Baseline) bool {
	found := map[*code.Element]evidence.Edit{}
	allNew := true
	for _, e := range elements {
		d := compare(e)
		allNew = allNew && d == added
		// A new test that fails has more likely found a bug than brought one.
		if d == edited || d == added && !e.Test {
			found[e] = evidence.Edit{Added: d == added, Since: since}
		}
	}
	if allNew {
		return false
	}
	for e, edit := range found {
		if _, known := edits[e]; !known {
			edits[e] = edit
		}
	}
	return len(found) > 0
}
