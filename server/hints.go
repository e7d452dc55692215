package server

import (
	"fmt"

	"go.lsp.dev/protocol"
)

// inlayHint marks the suspect lines in editors that have no highlights of their own for them.
func (s *server) inlayHint(params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	v, path := s.viewAt(params.TextDocument.URI)
	hints := []protocol.InlayHint{}
	marked := map[int]bool{}
	for _, m := range v.marks(path) {
		for _, line := range m.SuspectLines {
			end := v.line(path, line).Range.End
			if !marked[line] && params.Range.Start.Line <= end.Line && end.Line <= params.Range.End.Line {
				marked[line] = true
				label := protocol.String(fmt.Sprintf("← #%d suspect line", m.Rank))
				hints = append(hints, protocol.InlayHint{Position: end, Label: label, PaddingLeft: new(true)})
			}
		}
	}
	return hints, nil
}
