package server

import (
	"go.lsp.dev/protocol"
)

func (s *server) codeLens(params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	v, path := s.viewAt(params.TextDocument.URI)
	lenses := []protocol.CodeLens{}
	for _, m := range v.marks(path) {
		lenses = append(lenses, protocol.CodeLens{
			Range:   v.name(m.suspect).Range,
			Command: v.command(m.heading()+" for "+m.fault.tests(), commandExplain, m),
		})
	}
	for _, failure := range v.failures(path) {
		lenses = append(lenses, protocol.CodeLens{
			Range:   v.line(path, failure.line).Range,
			Command: v.command(failure.first.heading()+": "+failure.first.Label, commandShow, failure.first),
		})
	}
	return lenses, nil
}

// command returns a command about the suspect m.
func (v *view) command(title, name string, m mark) protocol.Command {
	at := v.name(m.suspect)
	args := arguments{URI: at.URI, Position: &at.Range.Start}
	if name == commandExplain {
		args.Fault = &m.faultIndex
	}
	return protocol.Command{Title: plain(title, reasonLimit), Command: name, Arguments: []protocol.LSPAny{raw(args)}}
}
