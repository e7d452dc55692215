// Package llm asks a model questions and returns checked, typed answers. A [Client] owns repairs,
// the token budget and the cache of answers. Its [Completer] reaches the model.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// The limits that apply unless [Config] sets others.
const (
	DefaultContextTokens = 16385
	DefaultTokenBudget   = 100000
)

const (
	minContextTokens = 4000
	maxInFlight      = 8
	// checkPatience is short, since the user of a check waits with no word of progress.
	checkPatience = 25 * time.Second
)

// Config says which model to ask, and within what limits. A limit of 0 gives the default.
type Config struct {
	Model, BaseURL, APIKey string
	Settings               Settings
	// Supply, if set, answers in place of the OpenAI-compatible server at BaseURL.
	Supply                     Supply
	ContextTokens, TokenBudget int
	// Transcript, if set, receives each request and response as a line of JSON.
	Transcript io.Writer
}

// Settings says where the user sets the model, its server and its key, for errors to name. One that
// is empty stands for its environment variable.
type Settings struct{ Name, BaseURL, APIKey string }

func (s Settings) orVariables() Settings {
	return Settings{cmp.Or(s.Name, "AGENTFL_MODEL"), cmp.Or(s.BaseURL, "AGENTFL_BASE_URL"), cmp.Or(s.APIKey, "AGENTFL_API_KEY")}
}

// Client serves one localization: its budget, and a failure of its server, last as long as it does.
// It is safe for concurrent use.
type Client struct {
	completer  Completer
	account    *account
	answers    *answerCache
	transcript *transcript
	inFlight   *semaphore.Weighted
	silence    silence

	mu            sync.Mutex // guards the rest
	contextTokens int
	// contextKnown is set unless contextTokens is only the default.
	contextKnown bool
	down         error
}

// New checks the configuration. It sends nothing.
func New(config Config) (*Client, error) {
	switch {
	case config.ContextTokens != 0 && config.ContextTokens < minContextTokens:
		return nil, fmt.Errorf("a context of %d tokens is too small: the agents need %d or more", config.ContextTokens, minContextTokens)
	case config.TokenBudget < 0:
		return nil, fmt.Errorf("the token budget is %d: give a positive number, or 0 for the default", config.TokenBudget)
	}
	c := &Client{
		account:       newAccount(cmp.Or(config.TokenBudget, DefaultTokenBudget)),
		contextKnown:  config.ContextTokens > 0,
		contextTokens: cmp.Or(config.ContextTokens, DefaultContextTokens),
		transcript:    &transcript{out: config.Transcript},
		inFlight:      semaphore.NewWeighted(maxInFlight),
	}
	if config.Supply != nil {
		c.completer = supplied{config.Model, config.Supply, c.transcript}
	} else {
		server, err := newOpenAI(config, c.transcript)
		if err != nil {
			return nil, err
		}
		c.completer = server
	}
	c.answers, c.transcript.redact = openCache(), c.completer.Redact
	return c, nil
}

// Usage returns what has been used so far.
func (c *Client) Usage() Usage { return c.account.used() }

// Budget returns the most tokens that the client may use in all.
func (c *Client) Budget() int { return c.account.limit }

// ContextTokens returns the size of the model's context. It shrinks if the server reports an overflow.
func (c *Client) ContextTokens() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.contextTokens
}

// Server returns the server's address, without credentials.
func (c *Client) Server() string { return c.completer.Server() }

// TranscriptErr returns the error, if any, that cut the transcript short.
func (c *Client) TranscriptErr() error { return c.transcript.failure() }

// Check asks the model one fixed question, and never answers from the cache.
func (c *Client) Check(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, checkPatience)
	defer cancel()
	_, err := Ask(limited, c, Question[struct{}]{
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
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return &ServerError{fmt.Sprintf("the model server at %s gave no answer in %s: if it is still loading the model, try again", c.Server(), inWords(checkPatience))}
	}
	return err
}

// reserve is the client's [Budget].
func (c *Client) reserve(ctx context.Context, least, most int) (int, func(Usage), error) {
	granted, settle, err := c.account.reserve(ctx, least, most)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.down == nil {
		return granted, settle, err
	}
	if err == nil {
		settle(Usage{})
	}
	return 0, nil, c.down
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
	c.contextTokens, c.contextKnown = min(c.contextTokens, max(fits, minContextTokens/2)), true
}

// giveUp stops all further requests, and returns the first reason for that.
func (c *Client) giveUp(reason *ServerError) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.down == nil {
		c.down = reason
	}
	return c.down
}
