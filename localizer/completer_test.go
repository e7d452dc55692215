package localizer_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// firstAnswer gives the first answer that a JSON Schema allows.
func firstAnswer(schema map[string]any) any {
	if options, ok := schema["enum"].([]any); ok {
		return options[0]
	}
	switch schema["type"] {
	case "object":
		object := map[string]any{}
		for name, field := range schema["properties"].(map[string]any) {
			object[name] = firstAnswer(field.(map[string]any))
		}
		return object
	case "array":
		return []any{firstAnswer(schema["items"].(map[string]any))}
	}
	return "The editor's model says so."
}

func TestSuppliedModel(t *testing.T) {
	const token = "ghp_0123456789abcdefghijklmnopqrstuvwxyzAB"
	p := newProject(t)
	p.report("a", failed("shop.ItemTest", "multipliesByQuantity", "java.lang.ArithmeticException: overflow for "+token,
		"shop.Item.cost(Item.java:12)", "shop.ItemTest.multipliesByQuantity(ItemTest.java:11)"))
	var asked atomic.Int32
	model := localizer.Model{Name: "own", ContextTokens: 8000}
	model.Complete = localizer.CompleteFunc(func(_ context.Context, prompt localizer.Prompt) (string, error) {
		asked.Add(1)
		if text := prompt.Messages[0].Text; prompt.System == "" || prompt.SchemaName == "" || strings.Contains(text, token) {
			t.Errorf("asked %+v", prompt)
		}
		var schema map[string]any
		if err := json.Unmarshal(prompt.Schema, &schema); err != nil {
			return "", err
		}
		answer, err := json.Marshal(firstAnswer(schema))
		return "Here it is: " + string(answer), err
	})

	result := p.localize(localizer.Options{Model: model})
	first := asked.Load()
	if rationale := result.Faults[0].Suspects[0].Rationale; !strings.Contains(rationale, "The editor's model") || result.Usage.Requests != int(first) {
		t.Errorf("got %q and %+v after %d questions; warnings: %q", rationale, result.Usage, first, result.Warnings)
	}
	if p.localize(localizer.Options{Model: model}); asked.Load() != first {
		t.Errorf("asked %d questions again", asked.Load()-first)
	}
}

func TestSuppliedModelThatRefusesIsAskedNoMore(t *testing.T) {
	p := newProject(t)
	p.report("a", itemFails)
	var asked atomic.Int32
	result := p.localize(localizer.Options{Model: localizer.Model{
		Name: "own",
		Complete: localizer.CompleteFunc(func(context.Context, localizer.Prompt) (string, error) {
			asked.Add(1)
			return "", fmt.Errorf("%w: you declined", localizer.ErrRefused)
		}),
	}})
	if warnings := strings.Join(result.Warnings, "\n"); asked.Load() != 1 || !strings.Contains(warnings, "you declined") || result.Model != "" {
		t.Errorf("asked %d times, and warned %q", asked.Load(), warnings)
	}
}
