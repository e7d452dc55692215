package llm

import (
	"context"
	"encoding/json"
)

// suppliedServer stands where a server's address would, in messages and in the keys of kept answers.
const suppliedServer = "the editor"

// Supply is a front end's own way to a model. schema is the JSON Schema of the answer. Its errors
// mean what those of [Completer.Complete] do.
type Supply func(ctx context.Context, request Request, schema json.RawMessage) (string, error)

// supplied is the [Completer] for a [Supply]. Nothing counts its tokens, so they are estimated.
type supplied struct {
	model      string
	supply     Supply
	transcript *transcript
}

func (supplied) Server() string            { return suppliedServer }
func (s supplied) Model() string           { return s.model }
func (supplied) Redact(text string) string { return text }

func (s supplied) Complete(ctx context.Context, request Request, budget Budget) (Reply, error) {
	cost := request.PromptTokens + request.AnswerTokens
	_, settle, err := budget(ctx, cost, cost)
	if err != nil {
		return Reply{}, err
	}
	var used Usage
	defer func() { settle(used) }()

	// The transcript has the form that it has for a server, so one command reads both.
	id := s.transcript.request(suppliedServer, []byte(encode(map[string]any{
		"model":    s.model,
		"messages": []map[string]string{{"role": "system", "content": request.System}, {"role": "user", "content": request.User}},
	})))
	text, err := s.supply(ctx, request, json.RawMessage(request.Shape.schema(true)))
	if err != nil {
		return Reply{}, err
	}
	s.transcript.response(id, 0, []byte(text))
	used = Usage{Requests: 1, PromptTokens: request.PromptTokens, CompletionTokens: Tokens(text)}
	return Reply{Text: text}, nil
}
