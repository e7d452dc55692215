package server

import (
	"slices"

	"go.lsp.dev/protocol"
)

func (s *server) codeLens(params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	v, path := s.viewAt(params.TextDocument.URI)
	lenses := []protocol.CodeLens{}
	for _, m := range v.marks(path) {
		lenses = append(lenses, protocol.CodeLens{
			Range:   v.name(m.Suspect).Range,
			Command: v.command(m.heading()+" for "+m.tests(), commandExplain, m),
		})
		if m.Rank == 1 && v.mayExperiment() {
			lenses = append(lenses, protocol.CodeLens{
				Range:   v.name(m.Suspect).Range,
				Command: v.command("#1 in doubt? Run experiments", commandExperiment, m),
			})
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

// mayExperiment reports whether experiments have traces to start from, and have not been made.
func (v *view) mayExperiment() bool {
	return slices.Contains(v.Evidence, "trace") && !slices.Contains(v.Evidence, "experiments")
}

// command returns a command about the suspect m.
func (v *view) command(title, name string, m mark) protocol.Command {
	at := v.name(m.Suspect)
	args := arguments{URI: at.URI, Position: &at.Range.Start}
	switch name {
	case commandExplain:
		args.Fault = &m.faultIndex
	case commandExperiment, commandAllFaults:
		args = arguments{Folder: v.folder.uri}
	}
	return protocol.Command{Title: plain(title, reasonLimit), Command: name, Arguments: []protocol.LSPAny{raw(args)}}
}
