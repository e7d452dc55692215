package server

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/internal/render"
)

// codeAction offers dismissing, and for editors without lenses all that the lenses do.
func (s *server) codeAction(params *protocol.CodeActionParams) ([]any, error) {
	actions := []any{}
	only := params.Context.Only
	if len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	v, path := s.viewAt(params.TextDocument.URI)
	add := func(title, name string, m mark) {
		command := v.command("AgentFL: "+title, name, m)
		if s.client.actionLiterals {
			actions = append(actions, &protocol.CodeAction{Title: command.Title, Kind: new(protocol.CodeActionKindQuickFix), Command: command})
		} else {
			actions = append(actions, &command)
		}
	}
	if marks := v.marksAround(path, params.Range.Start); len(marks) > 0 {
		for _, m := range marks {
			add("Explain the suspects for "+m.tests(), commandExplain, m)
		}
		for _, m := range marks {
			title := "Dismiss suspect " + m.Label
			if len(marks) > 1 {
				title += " for " + m.tests()
			}
			add(title, commandDismiss, m)
		}
		if i := slices.IndexFunc(marks, v.mayTrace); i >= 0 {
			add("Trace the failed tests for a better ranking", commandTrace, marks[i])
		}
		if i := slices.IndexFunc(marks, v.mayReview); i >= 0 {
			add("Ask a model about "+marks[i].Label, commandReview, marks[i])
		}
		if v.mayExperiment() {
			add("Try small changes in the suspects", commandExperiment, marks[0])
		}
		for i, m := range marks {
			for _, o := range v.fixOffers(m) {
				if o.command != commandFix || i == 0 {
					add(o.title, o.command, m)
				}
			}
		}
		if more := v.answer.moreFaults; more > 0 {
			add("Show "+render.MoreFaults(more), commandAllFaults, marks[0])
		}
	}
	for _, failure := range v.failures(path) {
		if line := uint32(failure.line - 1); params.Range.Start.Line <= line && line <= params.Range.End.Line {
			add("Go to #1 suspect "+failure.first.Label, commandShow, failure.first)
		}
	}
	return actions, nil
}
