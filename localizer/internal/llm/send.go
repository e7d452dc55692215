package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

const (
	maxRetries   = 4
	firstBackOff = 500 * time.Millisecond
	longestWait  = time.Minute
	// thinkingTokens is the room that a reasoning model gets before its answer.
	thinkingTokens = 4000
)

var (
	errOverflow = errors.New("the prompt does not fit the model's context: set the context size to the server's")
	errFiltered = errors.New("the server's content filter blocked it")
)

// format is how the shape of the answer is asked for, from the strictest to the plainest.
type format uint8

const (
	boundedSchema format = iota
	// Some servers refuse a schema that limits lengths.
	unboundedSchema
	anyJSON
	// plainText also does without the system role.
	plainText
)

// dialect is what the client has learnt about its server.
type dialect struct {
	format format
	// reasoning models take max_completion_tokens, and no temperature.
	reasoning bool
	// thinks is set for any model that spends tokens before it answers.
	thinks bool
}

// message is a question as it is sent.
type message struct {
	name, system, user string
	shape              Field
	sample             int
	// promptTokens is an estimate, and answerTokens the most that the answer may take.
	promptTokens, answerTokens int
}

type reply struct {
	text    string
	refused bool
	cutOff  bool
}

// send gets one completion, through retries and changes of dialect.
func (c *Client) send(ctx context.Context, m message) (reply, error) {
	if err := c.inFlight.Acquire(ctx, 1); err != nil {
		return reply{}, err
	}
	defer c.inFlight.Release(1)

	d := c.learn(dialect{})
	for retries := 0; ; {
		limit := c.answerLimit(m, d)
		request := c.request(m, d, limit)
		if !d.reasoning && openai.NewReasoningValidator().Validate(request) != nil {
			d.reasoning, d.thinks = true, true
			continue
		}
		r, err := c.attempt(ctx, request, m.promptTokens, limit)
		var down *ServerError
		switch {
		case ctx.Err() != nil && err != nil:
			return reply{}, ctx.Err()
		case err == nil:
			c.learn(d)
			return r, nil
		case errors.Is(err, ErrBudget), errors.Is(err, errFiltered), errors.As(err, &down):
			return reply{}, err
		}

		switch f := c.diagnose(err); {
		case f.remedy == skipQuestion:
			return reply{}, errFiltered
		case f.remedy == shorten:
			c.shrink(m.promptTokens+m.answerTokens, f.contextTokens)
			return reply{}, errOverflow
		case f.remedy == askAsReasoningModel && !d.reasoning:
			d.reasoning, d.thinks = true, true
		case f.remedy == askPlainer && d.format < plainText:
			d.format++
		case f.remedy == retry && retries < maxRetries && f.wait <= longestWait:
			if f.wait < 0 {
				// The jitter keeps concurrent requests from coming back together.
				f.wait = firstBackOff<<retries + rand.N(firstBackOff/2)
			}
			retries++
			if err := c.sleep(ctx, f.wait); err != nil {
				return reply{}, err
			}
		default:
			return reply{}, c.giveUp(f.problem)
		}
	}
}

func (c *Client) attempt(ctx context.Context, request openai.ChatCompletionRequest, promptTokens, answerLimit int) (reply, error) {
	cost := promptTokens + answerLimit
	if err := c.reserve(cost); err != nil {
		return reply{}, err
	}
	var used Usage
	defer func() { c.settle(cost, used) }()

	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	response, err := c.api.CreateChatCompletion(ctx, request)
	if err != nil {
		return reply{}, err
	}
	if len(response.Choices) == 0 {
		return reply{}, errors.New("its response has no choices")
	}
	choice := response.Choices[0]
	text := choice.Message.Content
	for _, part := range choice.Message.MultiContent {
		text += part.Text
	}
	used = Usage{
		Requests:         1,
		PromptTokens:     cmp.Or(max(response.Usage.PromptTokens, 0), promptTokens),
		CompletionTokens: cmp.Or(max(response.Usage.CompletionTokens, 0), Tokens(text)),
	}
	if choice.FinishReason == openai.FinishReasonContentFilter {
		return reply{}, errFiltered
	}
	cutOff := choice.FinishReason == openai.FinishReasonLength
	if cutOff && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		c.learn(dialect{thinks: true})
	}
	return reply{c.redact(text), choice.Message.Refusal != "", cutOff}, nil
}

func (c *Client) answerLimit(m message, d dialect) int {
	if !d.thinks {
		return m.answerTokens
	}
	return max(m.answerTokens, min(m.answerTokens+thinkingTokens, c.ContextTokens()-m.promptTokens))
}

func (c *Client) request(m message, d dialect, limit int) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{
		Model: c.model,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: m.system},
			{Role: openai.ChatMessageRoleUser, Content: m.user},
		},
	}
	if d.reasoning {
		request.MaxCompletionTokens = limit
	} else {
		request.MaxTokens = limit //nolint:staticcheck // Ollama and older servers read only this field.
		// go-openai leaves out a temperature of 0.
		request.Temperature = 0.01
		if m.sample > 0 {
			request.Temperature = 0.7
		}
	}
	if m.sample > 0 && d.format < plainText {
		request.Seed = &m.sample
	}
	switch d.format {
	case boundedSchema, unboundedSchema:
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type: openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{
				Name: m.name, Strict: true, Schema: json.RawMessage(m.shape.schema(d.format == boundedSchema)),
			},
		}
	case anyJSON:
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	case plainText:
		request.Messages = []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: m.system + "\n\n" + m.user}}
	}
	return request
}

// learn adds d to what the client knows of its server, and returns the sum.
func (c *Client) learn(d dialect) dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialect = dialect{max(d.format, c.dialect.format), d.reasoning || c.dialect.reasoning, d.thinks || c.dialect.thinks}
	return c.dialect
}

// shrink lowers the context after a request of this size overflowed it. stated may be 0.
func (c *Client) shrink(size, stated int) {
	fits := size / 2
	if stated > 0 {
		// If the request should have fitted, the model's tokens are smaller than estimated.
		fits = min(stated*9/10, size*3/4)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.contextTokens = min(c.contextTokens, max(fits, minContextTokens/2))
}

func (c *Client) giveUp(problem string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.down == nil {
		c.down = &ServerError{c.redact(fmt.Sprintf("the model server at %s %s", c.endpoint, problem))}
	}
	return c.down
}
