package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"golang.org/x/sync/semaphore"

	"github.com/agentfl/agentfl-lsp/internal/secret"
)

const (
	maxRetries   = 4
	firstBackOff = 500 * time.Millisecond
	longestWait  = time.Minute

	remoteTimeout   = 2 * time.Minute
	thinkingTimeout = 5 * time.Minute
	// A server on this machine may work on a CPU, one request at a time.
	localTimeout = 15 * time.Minute
)

var (
	errFiltered = errors.New("the server's content filter blocked it")
	errThinking = errors.New("the model ran out of tokens while it thought")
)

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
	// turns has a share for each request under way. One that must be alone takes them all.
	turns *semaphore.Weighted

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
	c.turns = semaphore.NewWeighted(maxInFlight)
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
	if openai.NewReasoningValidator().Validate(d.request(c.model, m, m.AnswerTokens)) != nil {
		d = d.adapt(askAsReasoningModel)
	}
	for retries := 0; ; {
		repliesBefore := c.replies.Load()
		r, err := c.attempt(ctx, m, d, budget)
		_, down := errors.AsType[*ServerError](err)
		switch {
		case ctx.Err() != nil && err != nil:
			return Reply{}, ctx.Err()
		case err == nil:
			c.replies.Add(1)
			c.learn(d)
			return r, nil
		case down || errors.Is(err, errFiltered) || errors.Is(err, ErrBudget):
			return Reply{}, err
		}

		switch f := c.diagnose(err, d); {
		case d.adapt(f.remedy) != d:
			if d = d.adapt(f.remedy); f.remedy == takeTurns {
				c.learn(dialect{serial: true})
			}
		case f.remedy == giveRoomToThink:
			return Reply{CutOff: true}, nil
		case f.remedy == skipQuestion:
			return Reply{}, errFiltered
		case f.remedy == shorten && m.ContextTokens == 0 && d.adapt(giveLessRoom) != d:
			// With no known context, it may be the room to think that does not fit.
			d = d.adapt(giveLessRoom)
		case f.remedy == shorten || f.remedy == takeTurns:
			return Reply{}, &OverflowError{f.contextTokens}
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

// attempt sends one request, when the server and the budget have room for it.
func (c *openAI) attempt(ctx context.Context, m Request, d dialect, budget Budget) (Reply, error) {
	shares := int64(1)
	if d.serial {
		shares = maxInFlight
	}
	if err := c.turns.Acquire(ctx, shares); err != nil {
		return Reply{}, err
	}
	defer c.turns.Release(shares)
	granted, settle, err := budget(ctx, m.PromptTokens+m.AnswerTokens, m.PromptTokens+d.answerLimit(m))
	if err != nil {
		return Reply{}, err
	}
	var used Usage
	defer func() { settle(used) }()

	ctx, cancel := context.WithTimeout(ctx, c.patience(d))
	defer cancel()
	limit := granted - m.PromptTokens
	response, err := c.api.CreateChatCompletion(ctx, d.request(c.model, m, limit))
	if err != nil {
		if c.diagnose(err, d).remedy == giveRoomToThink {
			// The thoughts may be charged for, though nothing counts them.
			used = Usage{Requests: 1, PromptTokens: m.PromptTokens, CompletionTokens: limit}
		}
		return Reply{}, err
	}
	if len(response.Choices) == 0 {
		return Reply{}, errors.New("its response has no choices")
	}
	choice, counted := response.Choices[0], response.Usage
	text, cutOff := choice.Message.Content, choice.FinishReason == openai.FinishReasonLength
	for _, part := range choice.Message.MultiContent {
		text += part.Text
	}
	if strings.TrimSpace(text) == "" && !cutOff {
		// LM Studio takes the JSON of some models for their thoughts.
		text = choice.Message.ReasoningContent
	}
	used = Usage{
		Requests:     1,
		PromptTokens: cmp.Or(max(counted.PromptTokens, 0), m.PromptTokens),
		// Gemini counts thoughts in the total alone.
		CompletionTokens: cmp.Or(max(counted.CompletionTokens, counted.TotalTokens-counted.PromptTokens, 0), Tokens(text)),
	}
	switch {
	case choice.FinishReason == openai.FinishReasonContentFilter:
		return Reply{}, errFiltered
	case cutOff && (!strings.HasPrefix(strings.TrimSpace(text), "{") || Tokens(text) < limit/2):
		return Reply{}, errThinking
	case used.CompletionTokens > 2*Tokens(text)+m.AnswerTokens/2:
		// Its thoughts fitted this time.
		c.learn(dialect{thinks: true})
	}
	return Reply{c.Redact(text), choice.Message.Refusal != "", cutOff}, nil
}

func (c *openAI) patience(d dialect) time.Duration {
	if d.thinks {
		return max(c.timeout, thinkingTimeout)
	}
	return c.timeout
}

// learn adds d to what is known of the server, and returns the sum.
func (c *openAI) learn(d dialect) dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dialect = c.dialect.with(d)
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
