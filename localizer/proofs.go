package localizer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/patch"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// Proof is a change that made the failed tests pass.
type Proof struct {
	Kind ProofKind `json:"kind"`
	// Diff is a unified diff from the project as it is, with likely secrets masked.
	Diff string `json:"diff"`
}

// ProofKind says where a proof's change came from.
type ProofKind string

// The kinds: the undoing of recent edits, and a change that we made up.
const (
	ProofUndo  ProofKind = "undo"
	ProofPatch ProofKind = "patch"
)

// Patch is a change with which the build passed a fault's tests, and all others that it can affect.
// It may still be wrong.
type Patch struct {
	Proof
	// Fixed counts the failed tests that passed with it, and Passed all that did.
	Fixed  int `json:"fixed"`
	Passed int `json:"passed"`
	// Paths are the files that it changes.
	Paths []string `json:"-"`

	change code.Change
}

// Apply writes the patch to the files of the workspace at dir. It changes none unless it fits them all.
func (p *Patch) Apply(dir string) error { return patch.Write(dir, p.change) }

func (s *Snapshot) proof(p *evidence.Proof, kind ProofKind) *Proof {
	var diff strings.Builder
	for _, path := range p.Change.Paths() {
		mask := secret.MaskSetting
		if languages.Reads(path) {
			mask = secret.MaskTokens
		}
		diff.WriteString(secret.MaskDiff(patch.Diff(p.Change.In(path), s.index.Text), mask))
	}
	return &Proof{kind, diff.String()}
}

// addTrials adds what trials showed to a fault, whose suspects line up with shown.
func (s *Snapshot) addTrials(out *Fault, f rank.Fault, shown []rank.Suspect) {
	if s.byFormula || slices.ContainsFunc(f.Failures, func(other *evidence.Failure) bool {
		return cmp.Or(other.Undo, other.Fix) != cmp.Or(f.Failures[0].Undo, f.Failures[0].Fix) || other.Innocent != f.Failures[0].Innocent
	}) {
		return
	}
	undo, fix := f.Failures[0].Undo, f.Failures[0].Fix
	if out.EditsInnocent = f.Failures[0].Innocent; undo != nil {
		out.Proof = s.proof(undo, ProofUndo)
	}
	if fix != nil {
		out.Patch = &Patch{Proof: *s.proof(fix, ProofPatch), Fixed: fix.Cured, Passed: fix.Cured + fix.Kept, Paths: fix.Change.Paths(), change: fix.Change}
		if out.Proof != nil && out.Proof.Diff == out.Patch.Diff {
			out.Patch.Kind = ProofUndo
		}
		out.Proof = cmp.Or(out.Proof, &out.Patch.Proof)
	}
	for i, suspect := range shown {
		if undo != nil && undo.Places[suspect.Element] != nil {
			out.Suspects[i].Proof = out.Proof
		} else if fix != nil && fix.Places[suspect.Element] != nil {
			out.Suspects[i].Proof = &out.Patch.Proof
		}
		out.Suspects[i].Values = s.valuesIn(suspect.Element, f.Failures)
	}
}

// changeOf joins the patches that were found. It reports false if there is none, or two touch one line.
func (s *Snapshot) changeOf() (all code.Change, ok bool) {
	var fixes []*evidence.Proof
	for _, f := range s.evidence.Failures {
		if f.Fix == nil || slices.Contains(fixes, f.Fix) {
			continue
		}
		for _, h := range f.Fix.Change {
			if slices.ContainsFunc(all.In(h.Path), func(other code.Hunk) bool {
				return h.Whole || other.Whole || h.At < other.At+max(len(other.Old), 1) && other.At < h.At+max(len(h.Old), 1)
			}) {
				return nil, false
			}
		}
		fixes, all = append(fixes, f.Fix), append(all, f.Fix.Change...)
	}
	return all, len(all) > 0
}
