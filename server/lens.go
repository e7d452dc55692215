package server

import (
	"slices"

	"go.lsp.dev/protocol"
)

func (s *server) codeLens(params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	v, path := s.viewAt(params.TextDocument.URI)
	lenses := []protocol.CodeLens{}
	add := func(m mark, title, command string) {
		lenses = append(lenses, protocol.CodeLens{Range: v.name(m.Suspect).Range, Command: v.command(title, command, m)})
	}
	for _, m := range v.marks(path) {
		add(m, m.heading()+" for "+m.tests(), commandExplain)
		if m.Rank == 1 && v.mayTrace(m) {
			add(m, "Weak ranking: trace the tests", commandTrace)
		} else if m.Rank == 1 && m.fault.Proof == nil && v.mayExperiment() {
			add(m, "#1 in doubt? Run experiments", commandExperiment)
		}
		if m.Rank == 1 && v.mayReview(m) {
			add(m, "Ask a model", commandReview)
		}
		for _, o := range v.fixOffers(m) {
			add(m, o.title, o.command)
		}
	}
	for _, failure := range v.failures(path) {
		lenses = append(lenses, protocol.CodeLens{
			Range:   v.line(path, failure.line).Range,
			Command: v.command(failure.first.heading()+": "+failure.first.Label, commandShow, failure.first),
		})
	}
	return lenses, nil
}

// mayTrace reports whether the mark's fault lacks a trace that is not on its way, and could get one.
func (v *view) mayTrace(m mark) bool { return m.fault.Untraced && !v.runsTests && !v.buildFailed() }

// mayExperiment reports whether experiments have traces to start from, and have not been made.
func (v *view) mayExperiment() bool {
	return slices.Contains(v.Evidence, "trace") && !slices.Contains(v.Evidence, "experiments") && !v.buildFailed()
}

// command returns a command about the suspect m.
func (v *view) command(title, name string, m mark) protocol.Command {
	at := v.name(m.Suspect)
	args := arguments{URI: at.URI, Position: &at.Range.Start}
	switch name {
	case commandExplain, commandDismiss, commandReview, commandShowFix, commandApplyFix:
		args.Fault = &m.faultIndex
	case commandTrace, commandExperiment, commandFix, commandAllFaults:
		args = arguments{Folder: v.folder.uri}
	}
	// What was removed is marked on the next line, which may be a suspect too.
	if name == commandDismiss && slices.ContainsFunc(v.marks(m.Path), func(other mark) bool { return other.Line == m.Line && other.Label != m.Label }) {
		args.Label = m.Label
	}
	return protocol.Command{Title: plain(title, reasonLimit), Command: name, Arguments: []protocol.LSPAny{raw(args)}}
}
