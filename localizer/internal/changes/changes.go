// Package changes finds what was edited lately, since a bug is usually in one of those edits.
package changes

import (
	"context"
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
)

const (
	// mostPasses is how many of the states in which the failed tests last passed are compared with.
	mostPasses = 3
	// mostEdits is how many edits can be candidates without being in a file that a failure leads to.
	mostEdits = 200
)

// Project is a workspace as it is now.
type Project struct {
	Root      string
	Index     code.Index
	Resources resource.Set
	// Blobs spares a later call from reading the same files again.
	Blobs *Blobs
}

// Found is what was edited.
type Found struct {
	Edits evidence.Edits
	// Lost holds the sorted paths of files whose edits are no elements: deleted files, those in a
	// language that is not indexed, and any that would be too many.
	Lost []string
	// Warnings say what could not be compared.
	Warnings []string
}

// Find compares the project with how it was when the failed tests last passed. Where that is not
// known, it compares with git: with the last commit, and with where the branch began.
func Find(ctx context.Context, p Project, failures []*evidence.Failure) Found {
	all := comparison{Project: p, edits: evidence.Edits{}, lost: map[string]bool{}}
	versions, warnings := versionsOf(ctx, p, failures)
	for _, v := range versions {
		one := comparison{Project: p, edits: evidence.Edits{}, lost: map[string]bool{}}
		one.compare(ctx, v)
		all.merge(one)
	}
	all.limit(candidatesOf(failures))
	return Found{all.edits, slices.Sorted(maps.Keys(all.lost)), warnings}
}

func versionsOf(ctx context.Context, p Project, failures []*evidence.Failure) (versions []version, warnings []string) {
	history := loadHistory(p.Root)
	var states []uint64
	unknown := false
	for _, f := range failures {
		if state, passed := history.lastPass(f.Class, f.Name); !passed {
			unknown = true
		} else if !slices.Contains(states, state) && len(states) < mostPasses {
			states = append(states, state)
		}
	}
	for _, state := range states {
		versions = append(versions, history.version(ctx, p, state))
	}
	if unknown {
		var committed []version
		committed, warnings = gitVersions(ctx, p)
		versions = append(versions, committed...)
	}
	// Where all is new, nothing stands out.
	return slices.DeleteFunc(versions, func(v version) bool { return v.allNew(failures) }), warnings
}

// allNew reports whether the failures lead somewhere, and only to files that are new since the version.
func (v version) allNew(failures []*evidence.Failure) (allNew bool) {
	for _, f := range failures {
		if f.Test != nil && !v.files[f.Test.Path].isNew {
			return false
		}
		allNew = allNew || f.Test != nil
		for c := range f.Candidates() {
			if allNew = v.files[c.Element.Path].isNew; !allNew {
				return false
			}
		}
	}
	return allNew
}

// candidatesOf returns the failed tests and what they lead to, each once.
func candidatesOf(failures []*evidence.Failure) []*code.Element {
	elements, done := map[*code.Element]bool{}, map[*evidence.Footprint]bool{}
	for _, f := range failures {
		if done[f.Footprint] {
			continue
		}
		done[f.Footprint], elements[f.Test] = true, true
		for c := range f.Candidates() {
			elements[c.Element] = true
		}
	}
	delete(elements, nil)
	return slices.Collect(maps.Keys(elements))
}

// merge adds the edits since an older version. What was edited since both keeps the newer one's
// account, and gains the other's lines.
func (c *comparison) merge(older comparison) {
	type place struct {
		key  code.Key
		line int
	}
	known := map[place]*code.Element{}
	for e := range c.edits {
		known[place{e.Key(), e.Line}] = e
	}
	for e, edit := range older.edits {
		if same := known[place{e.Key(), e.Line}]; same != nil {
			newer := c.edits[same]
			newer.Lines = slices.Compact(slices.Sorted(slices.Values(slices.Concat(newer.Lines, edit.Lines))))
			e, edit = same, newer
		}
		c.edits[e] = edit
	}
	maps.Copy(c.lost, older.lost)
}

// limit keeps, of too many edits, those in the files that the failures lead to.
func (c *comparison) limit(led []*code.Element) {
	if len(c.edits) <= mostEdits {
		return
	}
	near := map[string]bool{}
	for _, e := range led {
		near[e.Path] = true
	}
	for e := range c.edits {
		if !near[e.Path] {
			c.lost[e.Path] = true
			delete(c.edits, e)
		}
	}
}
