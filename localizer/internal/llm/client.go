// Package llm asks an OpenAI-compatible server questions and returns checked, typed answers.
// It owns retries, repairs, the token budget, the cache of answers and the masking of secrets.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"golang.org/x/sync/semaphore"

	"github.com/agentfl/agentfl-lsp/internal/secret"
)

// The limits that apply unless [Config] sets others.
const (
	DefaultContextTokens = 16385
	DefaultTokenBudget   = 100000
)

const (
	minContextTokens = 4000
	maxInFlight      = 8

	remoteTimeout = 2 * time.Minute
	// A server on this machine may work on a CPU, one request at a time.
	localTimeout = 15 * time.Minute
)

// ErrBudget means that a question was not sent, because its cost would pass the token budget.
var ErrBudget = errors.New("the token budget is spent")

// Config says which model to ask, and within what limits. A limit of 0 gives the default.
type Config struct {
	Model, BaseURL, APIKey     string
	ContextTokens, TokenBudget int
	// Transcript, if set, receives each request and response as a line of JSON.
	Transcript io.Writer
}

// Usage counts the completions received from the server. Answers from the cache count for nothing.
type Usage struct {
	Requests, PromptTokens, CompletionTokens int
}

// Client serves one localization: its budget, and a failure of its server, last as long as it does.
// It is safe for concurrent use.
type Client struct {
	model, key string
	budget     int
	endpoint   endpoint
	api        *openai.Client
	answers    *answerCache
	transcript *transcript
	inFlight   *semaphore.Weighted
	timeout    time.Duration
	sleep      func(context.Context, time.Duration) error

	mu            sync.Mutex // guards the rest
	contextTokens int
	usage         Usage
	reserved      int
	dialect       dialect
	down          error
}

// New checks the configuration. It sends nothing.
func New(config Config) (*Client, error) {
	model, key := strings.TrimSpace(config.Model), strings.TrimSpace(config.APIKey)
	switch {
	case model == "":
		return nil, errors.New("no model is named: set AGENTFL_MODEL")
	case strings.ContainsFunc(key, func(r rune) bool { return r < ' ' || r > '~' }):
		return nil, errors.New("the API key holds a line break or a character that no key has: check AGENTFL_API_KEY")
	case config.ContextTokens != 0 && config.ContextTokens < minContextTokens:
		return nil, fmt.Errorf("a context of %d tokens is too small: the agents need %d or more", config.ContextTokens, minContextTokens)
	case config.TokenBudget < 0:
		return nil, fmt.Errorf("the token budget is %d: give a positive number, or 0 for the default", config.TokenBudget)
	}
	endpoint, err := parseEndpoint(config.BaseURL, key)
	if err != nil {
		return nil, err
	}
	c := &Client{
		model:         model,
		key:           key,
		budget:        cmp.Or(config.TokenBudget, DefaultTokenBudget),
		contextTokens: cmp.Or(config.ContextTokens, DefaultContextTokens),
		endpoint:      endpoint,
		answers:       openCache(),
		inFlight:      semaphore.NewWeighted(maxInFlight),
		timeout:       remoteTimeout,
		sleep:         sleep,
	}
	if endpoint.local() {
		c.timeout = localTimeout
	}
	c.transcript = &transcript{out: config.Transcript, redact: c.redact}
	options := openai.DefaultConfig(key)
	options.BaseURL = endpoint.String()
	options.HTTPClient = transport{endpoint, key, c.transcript}
	c.api = openai.NewClientWithConfig(options)
	return c, nil
}

// Usage returns what has been used so far.
func (c *Client) Usage() Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usage
}

// Budget returns the most tokens that the client may use in all.
func (c *Client) Budget() int { return c.budget }

// ContextTokens returns the size of the model's context. It shrinks if the server reports an overflow.
func (c *Client) ContextTokens() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.contextTokens
}

// Server returns the server's address, without credentials.
func (c *Client) Server() string { return c.endpoint.String() }

// TranscriptErr returns the error, if any, that cut the transcript short.
func (c *Client) TranscriptErr() error { return c.transcript.failure() }

// Check asks the model one fixed question, and never answers from the cache.
func (c *Client) Check(ctx context.Context) error {
	_, err := Ask(ctx, c, Question[struct{}]{
		Name:   "check",
		System: "You answer in JSON.",
		Build: func(int) Prompt[struct{}] {
			return Prompt[struct{}]{
				Text:   "This is a test of the connection.",
				Fields: []Field{Choice("status", `the word "ready"`, []string{"ready"})},
			}
		},
		fresh: true,
	})
	return err
}

// reserve sets tokens aside for a request, until settle.
func (c *Client) reserve(tokens int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.down != nil {
		return c.down
	}
	if c.usage.PromptTokens+c.usage.CompletionTokens+c.reserved+tokens > c.budget {
		return ErrBudget
	}
	c.reserved += tokens
	return nil
}

func (c *Client) settle(reserved int, used Usage) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reserved -= reserved
	c.usage.Requests += used.Requests
	c.usage.PromptTokens += used.PromptTokens
	c.usage.CompletionTokens += used.CompletionTokens
}

// redact removes the client's own credentials, which a server may echo.
func (c *Client) redact(text string) string {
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
