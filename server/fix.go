package server

import (
	"fmt"
	"slices"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	commandFix      = "agentfl.fix"
	commandShowFix  = "agentfl.showFix"
	commandApplyFix = "agentfl.applyFix"

	noFixNote = "Found no patch that makes the failed tests pass and breaks no other."
)

// offer is a command with its title.
type offer struct{ title, command string }

// fixOffers returns what a mark offers for its fault: a patch where that touches it, or else the search for one.
func (v *view) fixOffers(m mark) []offer {
	patch := m.fault.Patch
	touched := func(s localizer.Suspect) bool { return s.Proof != nil && s.Proof.Diff == patch.Diff }
	switch {
	case v.buildFailed():
	case patch != nil && (touched(*m.Suspect) || m.Rank == 1 && !slices.ContainsFunc(m.fault.Suspects, touched)):
		return []offer{{fmt.Sprintf("Show the fix (it passed %s)", render.Count(patch.Passed, "test")), commandShowFix}, {"Apply the fix", commandApplyFix}}
	case patch == nil && m.Rank == 1 && !m.fault.Untraced && slices.Contains(v.Evidence, "trace") && !v.runsTests:
		return []offer{{"Find a fix", commandFix}}
	}
	return nil
}

func (s *server) findFix(f *folder) error {
	s.mu.Lock()
	f.seeksFix = true
	s.mu.Unlock()
	return running(watcher.Fix)(s, f)
}

// patchAt returns the patch of the fault that args points to. With no fault named, any fault's will do.
func (s *server) patchAt(args arguments) (*view, *localizer.Patch, error) {
	v, index := s.faultAt(args)
	if v != nil && v.Faults[index].Patch == nil && args.Fault == nil {
		index = max(slices.IndexFunc(v.Faults, func(f localizer.Fault) bool { return f.Patch != nil }), 0)
	}
	if v == nil || v.Faults[index].Patch == nil || v.buildFailed() {
		return nil, nil, requestFailed("There is no fix for the files as they are now. Save them, and look for one.")
	}
	return v, v.Faults[index].Patch, nil
}

type shownFix struct {
	Diff string `json:"diff"`
}

func (s *server) showFix(args arguments) (any, error) {
	v, patch, err := s.patchAt(args)
	if err != nil {
		return nil, err
	}
	result := shownFix{render.PatchNote(patch) + "\n\n" + safe.Text(patch.Diff)}
	return s.present(v, "fix.diff", result.Diff, result), nil
}

// applyFix writes to the disk, where the patch was tried, and where the tests are then run again.
func (s *server) applyFix(args arguments) (any, error) {
	v, patch, err := s.patchAt(args)
	if err != nil {
		return nil, err
	}
	if err := patch.Apply(v.folder.root); err != nil {
		return nil, requestFailed("Cannot apply the fix: %v", err)
	}
	return onFolders(running(watcher.Trace))(s, arguments{Folder: v.folder.uri})
}

// inlineValues returns the values to show beside a suspect's lines: all of the first's, and of any
// other those on its marked lines.
func inlineValues(s *localizer.Suspect) []localizer.LineValues {
	return slices.DeleteFunc(slices.Clone(s.Values), func(v localizer.LineValues) bool {
		return s.Rank > 1 && !slices.Contains(s.SuspectLines, v.Line)
	})
}
