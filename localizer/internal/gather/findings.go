package gather

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Findings holds what trials showed of each failed test.
type Findings map[store.TestID]store.Finding

// Of returns what was shown of the test's present failure.
func (f Findings) Of(t *Test) store.Finding {
	if found := f[t.ID]; found.Failure == t.fingerprint() {
		return found
	}
	return store.Finding{Failure: t.fingerprint()}
}

// Note changes a test's finding.
func (f Findings) Note(t *Test, change func(*store.Finding)) {
	found := f.Of(t)
	change(&found)
	f[t.ID] = found
}

// Show adds the findings to the suite's evidence, whose edits are known. undone says whether those of
// undoing edits count.
func (s *Suite) Show(e *evidence.Evidence, findings Findings, undone bool) {
	if len(findings) == 0 {
		return
	}
	// Stored proofs that were one are equal.
	byText, byPointer := map[string]*evidence.Proof{}, map[*store.Proof]*evidence.Proof{}
	proof := func(p *store.Proof) *evidence.Proof {
		if p == nil || byPointer[p] != nil {
			return byPointer[p]
		}
		text := fmt.Sprint(*p)
		if byText[text] == nil {
			byText[text] = &evidence.Proof{Change: p.Change, Places: s.placesOf(p.Change, e.Edits), Cured: p.Cured, Kept: p.Kept}
		}
		byPointer[p] = byText[text]
		return byText[text]
	}
	for i, t := range s.Failed() {
		found, shown := findings.Of(t), &e.Failures[i].Shown
		*shown = evidence.Shown{Fix: proof(found.Fix), NearFixes: s.frames(found.NearFixes), Values: found.Values}
		if undone {
			shown.Undo, shown.Innocent = proof(found.Undo), found.Innocent
		}
		for _, key := range found.Watched {
			shown.Watched = append(shown.Watched, s.Index.Lookup(key))
		}
		if spoiler := found.Spoiler; spoiler != nil {
			shown.Spoiler = &evidence.Spoiler{Label: spoiler.Label, Test: s.Index.Lookup(spoiler.Test), Writes: s.frames(spoiler.Writes)}
		}
	}
}

// placesOf takes a change for the undoing of the edits that it touches, and else for an edit of what holds it.
func (s *Suite) placesOf(change code.Change, edits evidence.Edits) map[*code.Element][]int {
	places := edits.Under(change)
	if len(places) > 0 {
		return places
	}
	for _, h := range change {
		if e := s.Holder(h.Path, h.At+1); e != nil && !h.Whole {
			places[e] = append(places[e], h.At+1)
		}
	}
	return places
}

// Holder returns the innermost element that holds a line, or nil.
func (s *Suite) Holder(path string, line int) (holder *code.Element) {
	f, _ := s.Index.File(path)
	for _, e := range slices.Concat(f.Declarations, f.Elements) {
		if e.Holds(line) && (holder == nil || e.StartLine >= holder.StartLine) {
			holder = e
		}
	}
	return holder
}

func (s *Suite) frames(places []store.Place) (frames []evidence.Frame) {
	for _, p := range places {
		if e := s.Holder(p.Path, p.Line); e != nil {
			frames = append(frames, evidence.Frame{Element: e, Line: p.Line})
		}
	}
	return frames
}

// Values returns a trace's values in the watched elements, in order and with secrets masked.
func Values(traced *trace.Trace, watched []*code.Element) (all []evidence.Values) {
	for _, line := range traced.Values {
		i := slices.IndexFunc(watched, func(e *code.Element) bool {
			return e.Holds(line.Line) && topLevel(e.Class.Name) == topLevel(line.Class)
		})
		if i < 0 {
			continue
		}
		line.Path = watched[i].Path
		for _, variables := range [][]evidence.Variable{line.Before, line.Assigned} {
			for i, v := range variables {
				if variables[i].Value = secret.Mask(v.Value); secret.NamesValue(v.Name) && v.Value != "null" && v.Value != "true" && v.Value != "false" {
					variables[i].Value = secret.Masked
				}
			}
		}
		all = append(all, line.Values)
	}
	// A line of a lambda is also one of the method around it.
	slices.SortFunc(all, func(a, b evidence.Values) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line, len(b.Before)-len(a.Before))
	})
	return slices.CompactFunc(all, func(a, b evidence.Values) bool { return a.Path == b.Path && a.Line == b.Line })
}

func topLevel(class string) string {
	name, _, _ := strings.Cut(class, "$")
	return name
}
