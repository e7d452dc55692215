package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/agentfl/agentfl-lsp/internal/secret"
)

const (
	maxRetries   = 4
	firstBackOff = 500 * time.Millisecond
	longestWait  = time.Minute
	// thinkingTokens is the room that a reasoning model gets before its answer.
	thinkingTokens = 4000

	remoteTimeout = 2 * time.Minute
	// A server on this machine may work on a CPU, one request at a time.
	localTimeout = 15 * time.Minute
)

var errFiltered = errors.New("the server's content filter blocked it")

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

// dialect is what has been learnt about the server.
type dialect struct {
	format format
	// reasoning models take max_completion_tokens, and no temperature.
	reasoning bool
	// thinks is set for any model that spends tokens before it answers.
	thinks bool
}

// openAI is the [Completer] for an OpenAI-compatible server.
type openAI struct {
	model, key string
	settings   Settings
	endpoint   endpoint
	api        *openai.Client
	timeout    time.Duration
	sleep      func(context.Context, time.Duration) error

	// replies counts the requests that the server has completed.
	replies atomic.Int64

	mu      sync.Mutex // guards dialect
	dialect dialect
}

func newOpenAI(config Config, log *transcript) (*openAI, error) {
	model, key := strings.TrimSpace(config.Model), strings.TrimSpace(config.APIKey)
	settings := config.Settings.orVariables()
	switch {
	case model == "":
		return nil, errors.New("no model is named: set " + settings.Name)
	case strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, errors.New("the API key holds a line break or a character that no key has: check " + settings.APIKey)
	}
	endpoint, err := parseEndpoint(config.BaseURL, key, settings)
	if err != nil {
		return nil, err
	}
	options := openai.DefaultConfig(key)
	options.BaseURL = endpoint.String()
	options.HTTPClient = transport{endpoint, key, log}
	c := &openAI{model: model, key: key, settings: settings, endpoint: endpoint, api: openai.NewClientWithConfig(options), timeout: remoteTimeout, sleep: sleep}
	if endpoint.local() {
		c.timeout = localTimeout
	}
	return c, nil
}

func (c *openAI) Server() string { return c.endpoint.String() }
func (c *openAI) Model() string  { return c.model }

// Complete gets one reply, through retries and changes of dialect.
func (c *openAI) Complete(ctx context.Context, m Request, budget Budget) (Reply, error) {
	d := c.learn(dialect{})
	for retries := 0; ; {
		limit := answerLimit(m, d)
		request := c.request(m, d, limit)
		if !d.reasoning && openai.NewReasoningValidator().Validate(request) != nil {
			d.reasoning, d.thinks = true, true
			continue
		}
		settle, err := budget(m.PromptTokens + limit)
		if err != nil {
			return Reply{}, cmp.Or(ctx.Err(), err)
		}
		repliesBefore := c.replies.Load()
		r, err := c.attempt(ctx, request, m.PromptTokens, settle)
		switch {
		case ctx.Err() != nil && err != nil:
			return Reply{}, ctx.Err()
		case err == nil:
			c.replies.Add(1)
			c.learn(d)
			return r, nil
		case errors.Is(err, errFiltered):
			return Reply{}, err
		}

		switch f := c.diagnose(err); {
		case f.remedy == skipQuestion:
			return Reply{}, errFiltered
		case f.remedy == shorten:
			return Reply{}, &OverflowError{f.contextTokens}
		case f.remedy == askAsReasoningModel && !d.reasoning:
			d.reasoning, d.thinks = true, true
		case f.remedy == askPlainer && d.format < plainText:
			d.format++
		case f.remedy == retryIfAlive && retries == 0 && c.replies.Load() > repliesBefore:
			retries++
		case f.remedy == retry && retries < maxRetries && f.wait <= longestWait:
			if f.wait < 0 {
				// The jitter keeps concurrent requests from coming back together.
				f.wait = firstBackOff<<retries + rand.N(firstBackOff/2)
			}
			retries++
			if err := c.sleep(ctx, f.wait); err != nil {
				return Reply{}, err
			}
		default:
			return Reply{}, &ServerError{c.Redact(fmt.Sprintf("the model server at %s %s", c.endpoint, f.problem))}
		}
	}
}

func (c *openAI) attempt(ctx context.Context, request openai.ChatCompletionRequest, promptTokens int, settle func(Usage)) (Reply, error) {
	var used Usage
	defer func() { settle(used) }()

	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	response, err := c.api.CreateChatCompletion(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	if len(response.Choices) == 0 {
		return Reply{}, errors.New("its response has no choices")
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
		return Reply{}, errFiltered
	}
	cutOff := choice.FinishReason == openai.FinishReasonLength
	if cutOff && !strings.HasPrefix(strings.TrimSpace(text), "{") {
		c.learn(dialect{thinks: true})
	}
	return Reply{c.Redact(text), choice.Message.Refusal != "", cutOff}, nil
}

func answerLimit(m Request, d dialect) int {
	if !d.thinks {
		return m.AnswerTokens
	}
	return max(m.AnswerTokens, min(m.AnswerTokens+thinkingTokens, m.ContextTokens-m.PromptTokens))
}

func (c *openAI) request(m Request, d dialect, limit int) openai.ChatCompletionRequest {
	request := openai.ChatCompletionRequest{
		Model: c.model,
		Messages: []openai.ChatCompletionMessage{
			{Role: openai.ChatMessageRoleSystem, Content: m.System},
			{Role: openai.ChatMessageRoleUser, Content: m.User},
		},
	}
	if d.reasoning {
		request.MaxCompletionTokens = limit
	} else {
		request.MaxTokens = limit //nolint:staticcheck // Ollama and older servers read only this field.
		// go-openai leaves out a temperature of 0.
		request.Temperature = 0.01
		if m.Sample > 0 {
			request.Temperature = 0.7
		}
	}
	if m.Sample > 0 && d.format < plainText {
		request.Seed = &m.Sample
	}
	switch d.format {
	case boundedSchema, unboundedSchema:
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type: openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{
				Name: m.Task, Strict: true, Schema: json.RawMessage(m.Shape.schema(d.format == boundedSchema)),
			},
		}
	case anyJSON:
		request.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
	case plainText:
		request.Messages = []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: m.System + "\n\n" + m.User}}
	}
	return request
}

// learn adds d to what is known of the server, and returns the sum.
func (c *openAI) learn(d dialect) dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialect = dialect{max(d.format, c.dialect.format), d.reasoning || c.dialect.reasoning, d.thinks || c.dialect.thinks}
	return c.dialect
}

// Redact removes the key and the address's credentials, which a server may echo.
func (c *openAI) Redact(text string) string {
	for _, credential := range append([]string{c.key}, c.endpoint.secrets()...) {
		// Local servers take placeholders such as "ollama" or "none", which are also plain words.
		if len(credential) >= 8 {
			text = strings.ReplaceAll(text, credential, secret.Masked)
		}
	}
	return text
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
