package llm

import (
	"context"
	"errors"
	"sync"
)

// ErrBudget means that a question was not sent, because its cost would pass the token budget.
var ErrBudget = errors.New("the token budget is spent")

// Usage counts the completions received from the server. Answers from the cache count for nothing.
type Usage struct {
	Requests, PromptTokens, CompletionTokens int
}

// Budget is asked before each attempt at a request, which needs the least tokens and could use the
// most. It refuses with an error to pass on, or grants some, with a function to call with what was used.
type Budget func(ctx context.Context, least, most int) (granted int, settle func(Usage), err error)

// account keeps the requests under way from spending more than a limit together.
type account struct {
	limit int

	mu       sync.Mutex // guards the rest
	usage    Usage
	reserved int
	// settled is closed, and replaced, when a request ends.
	settled chan struct{}
}

func newAccount(limit int) *account { return &account{limit: limit, settled: make(chan struct{})} }

func (a *account) used() Usage {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.usage
}

// reserve is a [Budget]. It waits for the requests under way, which seldom use all that they hold.
func (a *account) reserve(ctx context.Context, least, most int) (int, func(Usage), error) {
	for {
		a.mu.Lock()
		left, settled := a.limit-a.usage.PromptTokens-a.usage.CompletionTokens, a.settled
		granted := min(most, left)
		free := left >= least && granted <= left-a.reserved
		if free {
			a.reserved += granted
		}
		a.mu.Unlock()
		switch {
		case free:
			return granted, func(used Usage) { a.settle(granted, used) }, nil
		case left < least:
			return 0, nil, ErrBudget
		}
		select {
		case <-settled:
		case <-ctx.Done():
			return 0, nil, ctx.Err()
		}
	}
}

func (a *account) settle(granted int, used Usage) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.reserved -= granted
	a.usage.Requests += used.Requests
	a.usage.PromptTokens += used.PromptTokens
	a.usage.CompletionTokens += used.CompletionTokens
	close(a.settled)
	a.settled = make(chan struct{})
}
