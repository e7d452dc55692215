package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	commandReview  = "agentfl.review"
	methodComplete = "agentfl/complete"

	noReviewNote = "The model gave no answer that could be used."
)

// editorModel is a model that the editor reaches for us.
type editorModel struct {
	// ID is what the editor knows it by, and Name what the user does.
	ID            string `json:"id"`
	Name          string `json:"name"`
	ContextTokens int    `json:"contextTokens"`
}

func setEditorModel(to *editorModel, v any) string {
	var model editorModel
	if json.Unmarshal(encode(v), &model) != nil || model.ID == "" {
		return "an object with id, name and contextTokens"
	}
	*to = model
	return ""
}

// borrowed asks an editor's model.
type borrowed struct {
	server *server
	id     string
}

func (s *server) borrow(m editorModel, settings localizer.Model) localizer.Model {
	return localizer.Model{
		Name: cmp.Or(m.Name, m.ID), Complete: borrowed{s, m.ID}, ContextTokens: min(cmp.Or(settings.ContextTokens, m.ContextTokens), m.ContextTokens),
		Pipeline: settings.Pipeline, TokenBudget: settings.TokenBudget,
	}
}

func (b borrowed) Complete(ctx context.Context, prompt localizer.Prompt) (string, error) {
	params := struct {
		Model string `json:"model"`
		localizer.Prompt
	}{b.id, prompt}
	var answer struct {
		Text    string `json:"text"`
		Refused string `json:"refused"`
	}
	id, err := b.server.conn.Call(ctx, methodComplete, protocol.LSPAny(encode(params)), &answer)
	switch {
	case ctx.Err() != nil:
		// The user may be paying for the answer.
		b.server.notify(protocol.MethodCancelRequest, protocol.LSPAny(encode(map[string]any{"id": id})))
	case errors.Is(err, jsonrpc2.ErrMethodNotFound):
		return "", fmt.Errorf("%w: this editor has no models", localizer.ErrRefused)
	case err == nil && answer.Refused != "":
		return "", fmt.Errorf("%w: %s", localizer.ErrRefused, answer.Refused)
	}
	return answer.Text, err
}

// mayReview reports whether a click could get a mark its rationale.
func (v *view) mayReview(m mark) bool {
	return v.offersReview && m.Verdict == localizer.VerdictUnreviewed && !v.buildFailed()
}

// review has the editor's model review the fault of a suspect, or else the first.
func (s *server) review(args arguments) (any, error) {
	if args.Model == nil || args.Model.ID == "" {
		return nil, invalidParams("%s needs one of the editor's models, as model", commandReview)
	}
	v, index := s.faultAt(args)
	if v == nil || len(v.Faults[index].Suspects) == 0 {
		return nil, requestFailed("There is no suspect to review.")
	}
	suspect := &v.Faults[index].Suspects[0]
	if at, path := s.viewAt(args.URI); at == v && args.Position != nil {
		marks := v.marksAround(path, *args.Position)
		if i := slices.IndexFunc(marks, func(m mark) bool { return m.faultIndex == index }); i >= 0 {
			suspect = marks[i].Suspect
		}
	}
	return onFolders(func(s *server, f *folder) error {
		s.mu.Lock()
		model := s.borrow(*args.Model, f.settings.options.Model)
		f.seeksReview = true
		s.mu.Unlock()
		f.watcher.Review(model, localizer.Place{Path: suspect.Path, Line: v.analysedLine[suspect]})
		return nil
	})(s, arguments{Folder: v.folder.uri})
}
