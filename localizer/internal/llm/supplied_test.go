package llm

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
)

func TestSuppliedModelGetsRepairCacheAndBudget(t *testing.T) {
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	replies := []string{"It is buggy.", good}
	var requests []Request
	var transcript strings.Builder
	config := Config{Model: "own", Transcript: &transcript, Supply: func(_ context.Context, request Request, _ json.RawMessage) (string, error) {
		if requests = append(requests, request); len(requests) > len(replies) {
			return "", &ServerError{"the editor has no model"}
		}
		return replies[len(requests)-1], nil
	}}
	c, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if answer, err := Ask(t.Context(), c, question("q")); err != nil || answer.Verdict != "buggy" {
			t.Fatalf("got %+v and %v", answer, err)
		}
	}
	if c.Usage().Requests != 2 || !strings.Contains(requests[1].User, "could not be used") || strings.Count(transcript.String(), `"messages"`) != 2 {
		t.Errorf("used %+v for %+v, and wrote %s", c.Usage(), requests, &transcript)
	}
	for _, text := range []string{"fails", "is not sent"} {
		var down *ServerError
		if _, err := Ask(t.Context(), c, question(text)); !errors.As(err, &down) || len(requests) != 3 {
			t.Errorf("got %v after %d requests", err, len(requests))
		}
	}

	config.TokenBudget = 10
	if c, err = New(config); err != nil {
		t.Fatal(err)
	}
	if _, err := Ask(t.Context(), c, question("dear")); !errors.Is(err, ErrBudget) || len(requests) != 3 {
		t.Errorf("got %v after %d requests", err, len(requests))
	}
}
