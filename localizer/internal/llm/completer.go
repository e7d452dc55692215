package llm

import (
	"context"
	"errors"
)

// Completer is what answers a prompt. It deals with its own kind of server, retries included. The
// [Client] above it fits, checks, repairs and caches. It must be safe for concurrent use.
type Completer interface {
	// Server and Model say who answers, with no credentials. Kept answers are filed under them.
	Server() string
	Model() string
	// Complete returns one reply. A [*ServerError] ends the completer's use, and after an
	// [*OverflowError] a shorter prompt is tried. Any other error concerns this request alone.
	Complete(ctx context.Context, request Request, budget Budget) (Reply, error)
	// Redact removes the completer's own credentials from text.
	Redact(text string) string
}

// Request is a question as it is sent. User describes the answer's shape in words, so a completer
// can do without Shape.
type Request struct {
	// Task names the question.
	Task, System, User string
	Shape              Field
	// Sample, if above 0, asks for a randomly drawn answer.
	Sample int
	// PromptTokens is an estimate, and AnswerTokens the most that the answer may take.
	// ContextTokens leaves room for both, and is 0 if it is not known.
	PromptTokens, AnswerTokens, ContextTokens int
}

// Reply is what the model wrote.
type Reply struct {
	Text            string
	Refused, CutOff bool
}

// ServerError means that the server cannot be used. The client sends nothing after one.
type ServerError struct{ Message string }

func (e *ServerError) Error() string { return e.Message }

// OverflowError means that a prompt does not fit the model's context.
type OverflowError struct {
	// ContextTokens is the size of the context, or 0 if the server did not give it.
	ContextTokens int
}

func (*OverflowError) Error() string {
	return "the prompt does not fit the model's context: set the context size to the server's"
}

// send gets one reply, and notes what a failure means for later questions.
func (c *Client) send(ctx context.Context, request Request) (Reply, error) {
	if err := c.inFlight.Acquire(ctx, 1); err != nil {
		return Reply{}, err
	}
	defer c.inFlight.Release(1)
	c.mu.Lock()
	if c.contextKnown {
		request.ContextTokens = c.contextTokens
	}
	c.mu.Unlock()
	c.silence.begin()
	reply, err := c.completer.Complete(ctx, request, c.reserve)
	c.silence.end(err == nil)
	if overflow, ok := errors.AsType[*OverflowError](err); ok {
		c.shrink(request.PromptTokens+request.AnswerTokens, overflow.ContextTokens)
	} else if down, ok := errors.AsType[*ServerError](err); ok {
		err = c.giveUp(down)
	}
	return reply, err
}
