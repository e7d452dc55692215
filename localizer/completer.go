package localizer

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

// Completer is a model that a front end supplies, such as its editor's. The budget, the cache of
// answers, their repair and the masking of secrets apply to it as they do to a server.
type Completer interface {
	// Complete returns the model's answer: a JSON object, which other text may surround. It is called
	// concurrently. An error costs one question, unless it wraps [ErrRefused].
	Complete(ctx context.Context, prompt Prompt) (string, error)
}

// CompleteFunc makes a [Completer] of a function.
type CompleteFunc func(ctx context.Context, prompt Prompt) (string, error)

// Complete calls f.
func (f CompleteFunc) Complete(ctx context.Context, prompt Prompt) (string, error) {
	return f(ctx, prompt)
}

// ErrRefused is what a [Completer] wraps to be asked no more in this localization. The error's text
// becomes a warning.
var ErrRefused = errors.New("the model may not be used")

// Prompt is one question to a model.
type Prompt struct {
	// System says which agent the model plays.
	System string `json:"system"`
	// Messages end with the user's. They describe the answer in words, so Schema may go unused.
	Messages []Message `json:"messages"`
	// Schema is the JSON Schema of the answer, an object. SchemaName suits a tool: it is a word such
	// as "method_review".
	Schema     json.RawMessage `json:"schema"`
	SchemaName string          `json:"schemaName"`
}

// Message is a turn of a dialogue with a model.
type Message struct {
	// Role is "user" or "assistant".
	Role string `json:"role"`
	Text string `json:"text"`
}

// supplyOf adapts a completer, which may be nil.
func supplyOf(c Completer) llm.Supply {
	if c == nil {
		return nil
	}
	return func(ctx context.Context, request llm.Request, schema json.RawMessage) (string, error) {
		text, err := c.Complete(ctx, Prompt{request.System, []Message{{"user", request.User}}, schema, request.Task})
		switch {
		case err == nil:
			return text, nil
		case ctx.Err() != nil:
			return "", ctx.Err()
		case errors.Is(err, ErrRefused):
			return "", &llm.ServerError{Message: safe.Line(err.Error(), 300)}
		}
		return "", errors.New(safe.Line(err.Error(), 160))
	}
}
