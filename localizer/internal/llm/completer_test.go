package llm

import (
	"context"
	"errors"
	"strings"
	"testing"
)

// canned is a completer with no server. It gives its replies in turn, and then fails.
type canned struct {
	replies  []string
	requests []Request
}

func (*canned) Server() string            { return "editor" }
func (*canned) Model() string             { return "own" }
func (*canned) Redact(text string) string { return text }

func (c *canned) Complete(_ context.Context, request Request, budget Budget) (Reply, error) {
	settle, err := budget(request.PromptTokens + request.AnswerTokens)
	if err != nil {
		return Reply{}, err
	}
	settle(Usage{1, 100, 10})
	if c.requests = append(c.requests, request); len(c.requests) > len(c.replies) {
		return Reply{}, &ServerError{"the editor has no model"}
	}
	return Reply{Text: c.replies[len(c.requests)-1]}, nil
}

func TestAnyCompleterGetsRepairCacheAndBudget(t *testing.T) {
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	editor := &canned{replies: []string{"It is buggy.", good}}
	c, err := New(Config{Completer: editor})
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if answer, err := Ask(t.Context(), c, question("q")); err != nil || answer.Verdict != "buggy" {
			t.Fatalf("got %+v and %v", answer, err)
		}
	}
	if c.Usage() != (Usage{2, 200, 20}) || !strings.Contains(editor.requests[1].User, "could not be used") {
		t.Errorf("used %+v for %+v", c.Usage(), editor.requests)
	}
	for _, text := range []string{"fails", "is not sent"} {
		var down *ServerError
		if _, err := Ask(t.Context(), c, question(text)); !errors.As(err, &down) || len(editor.requests) != 3 {
			t.Errorf("got %v after %d requests", err, len(editor.requests))
		}
	}
}
