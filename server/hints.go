package server

import (
	"fmt"

	"go.lsp.dev/protocol"
)

// inlayHint marks the suspect lines, and gives their values, in editors that do neither themselves.
func (s *server) inlayHint(params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	v, path := s.viewAt(params.TextDocument.URI)
	hints := []protocol.InlayHint{}
	add := func(taken map[int]bool, line int, label string) {
		if end := v.line(path, line).Range.End; !taken[line] && params.Range.Start.Line <= end.Line && end.Line <= params.Range.End.Line {
			taken[line] = true
			hints = append(hints, protocol.InlayHint{Position: end, Label: protocol.String(label), PaddingLeft: new(true)})
		}
	}
	marked, valued := map[int]bool{}, map[int]bool{}
	for _, m := range v.marks(path) {
		for _, line := range m.SuspectLines {
			add(marked, line, fmt.Sprintf("← #%d suspect line", m.Rank))
		}
		for _, values := range inlineValues(m.Suspect) {
			add(valued, values.Line, plain(values.String(), reasonLimit))
		}
	}
	return hints, nil
}
