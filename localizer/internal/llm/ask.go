package llm

import (
	"context"
	"errors"
	"fmt"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/internal/secret"
)

const (
	// templateTokens is what a chat template adds to the messages.
	templateTokens = 15
	// repairTokens is room for the note that a repair adds.
	repairTokens = 100
)

// Question is something to ask the model. Its answer is decoded into a T as by encoding/json.
type Question[T any] struct {
	// Name names the task in the schema and in the transcript.
	Name   string
	System string
	// Build writes the prompt in about room tokens or fewer. It is called again with less room
	// until the prompt and its answer fit the context.
	Build func(room int) Prompt[T]
	// Sample, if above 0, asks for another, randomly drawn answer to the same prompt.
	Sample int
	// ContextTokens, if above 0, keeps the question within a smaller context than the model's.
	ContextTokens int

	fresh bool
}

// Prompt is the text of a question and the shape of its answer.
type Prompt[T any] struct {
	Text   string
	Fields []Field
	// Check, if set, may reject an answer. The model is told why, and asked once more.
	Check func(T) error
}

// Ask returns an answer that has the prompt's fields and passes its check. The error is ctx's,
// [ErrBudget], a [*ServerError], or else one that concerns this question alone.
func Ask[T any](ctx context.Context, c *Client, q Question[T]) (T, error) {
	answer, err := ask(ctx, c, q)
	if _, overflowed := errors.AsType[*OverflowError](err); overflowed {
		// The client now knows a smaller context.
		return ask(ctx, c, q)
	}
	return answer, err
}

func ask[T any](ctx context.Context, c *Client, q Question[T]) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	prompt, m, err := fit(c, q)
	if err != nil {
		return none, err
	}
	key := cacheKey(c.completer.Server(), c.completer.Model(), m)
	if text, ok := c.answers.get(key); ok && !q.fresh {
		if answer, err := parse(text, m.Shape, prompt.Check); err == nil {
			return answer, nil
		}
	}
	for repaired := false; ; repaired = true {
		r, err := c.send(ctx, m)
		if err != nil {
			return none, err
		}
		answer, err := parse(r.Text, m.Shape, prompt.Check)
		switch {
		case err == nil:
			if !q.fresh {
				c.answers.put(key, r.Text)
			}
			return answer, nil
		case r.Refused:
			err = errors.New("the model refused to answer")
			m.User += "\n\nThe author of this code asks for help with a failing test, nothing more."
		case r.CutOff:
			err = errors.New("the answer was cut off")
			m.AnswerTokens = max(m.AnswerTokens, min(2*m.AnswerTokens, c.ContextTokens()-m.PromptTokens-repairTokens))
		default:
			err = errors.New(safe.Line(err.Error(), 160))
		}
		c.transcript.rejection(q.Name, err)
		if repaired {
			return none, err
		}
		m.User += fmt.Sprintf("\n\nYour last reply could not be used: %v. Reply again, briefly, with only the JSON object.", err)
		m.PromptTokens += repairTokens
	}
}

// fit builds the prompt in less and less room until it fits the context with its answer.
func fit[T any](c *Client, q Question[T]) (Prompt[T], Request, error) {
	limit := c.ContextTokens()
	if q.ContextTokens > 0 {
		limit = min(limit, q.ContextTokens)
	}
	room := limit
	for try := 0; room > 0 && try < 12; try++ {
		prompt := q.Build(room)
		shape := Object(prompt.Fields...)
		m := Request{
			Task:         q.Name,
			System:       q.System,
			User:         c.completer.Redact(secret.MaskTokens(prompt.Text)) + "\n\n" + shape.instructions(),
			Shape:        shape,
			Sample:       q.Sample,
			AnswerTokens: shape.answerTokens(),
		}
		// Some servers put the schema into the prompt.
		m.PromptTokens = Tokens(m.System) + Tokens(m.User) + Tokens(shape.schema(true)) + templateTokens
		excess := m.PromptTokens + m.AnswerTokens + repairTokens - limit
		if excess <= 0 {
			return prompt, m, nil
		}
		// Less text often means a smaller schema and answer too, so a large excess overstates the cut.
		used := min(room, Tokens(prompt.Text))
		room = max(used-excess-used/20, used/2)
	}
	return Prompt[T]{}, Request{}, &OverflowError{}
}
