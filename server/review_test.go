package server

import (
	"context"
	"errors"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

var lentModel = object{"id": "vendor/one", "name": "One", "contextTokens": 64000}

func TestAClickLendsTheEditorsModelForItsSuspect(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1, "offerReview": true})
	e.open(pricing, pricingSource)
	result := shopResult()
	result.Model, result.Faults[0].Suspects[0].Verdict = "", localizer.VerdictUnreviewed
	e.show(result)
	// The suspect is named by the line that the snapshot knows.
	e.edit(pricing, position{0, 0}, position{0, 0}, "\n")
	w := e.watcher(e.root)
	equal(t, "a model before the click", w.options().Model.Name, "")
	lens := e.lenses(pricing)[1].Command
	equal(t, "lens", lens.Title, "Ask a model")

	args := lens.Arguments[0].(object)
	if err := e.run(commandReview, args, nil); err == nil {
		t.Error("a review started with no model")
	}
	args["model"] = lentModel
	must(t, e.run(commandReview, args, nil))
	w.awaitCalls("Review")
	model := w.options().Model
	equal(t, "model", []any{model.Name, model.ContextTokens}, []any{"One", 64000})
	equal(t, "suspect", w.options().Reviewed, localizer.Place{Path: pricing, Line: result.Faults[0].Suspects[0].Line})

	go func() { e.answers <- object{"text": "{}"} }()
	text, err := model.Complete.Complete(t.Context(), localizer.Prompt{System: "Be brief."})
	must(t, err)
	equal(t, "answer", text, "{}")
	contains(t, string(e.received[methodComplete][0]), `"model":"vendor/one"`, `"system":"Be brief."`)

	go func() { e.answers <- object{"refused": "no consent"} }()
	if _, err := model.Complete.Complete(t.Context(), localizer.Prompt{}); !errors.Is(err, localizer.ErrRefused) {
		t.Errorf("a refusal gave %v", err)
	}
	refused := *result
	refused.Warnings = []string{"The model may not be used: no consent"}
	e.show(&refused)
	equal(t, "messages", e.messages("window/showMessage"), []string{"AgentFL: The model may not be used: no consent"})
}

func TestACancelledQuestionIsWithdrawnFromTheEditor(t *testing.T) {
	e := start(t, fullCapabilities, object{"editorModel": lentModel})
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	model := e.watcher(e.root).options().Model
	go func() {
		_, err := model.Complete.Complete(ctx, localizer.Prompt{})
		done <- err
	}()
	await(e, 1, func() int { return len(e.received[methodComplete]) })
	cancel()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("it ended with %v", err)
	}
	await(e, 1, func() int { return len(e.received["$/cancelRequest"]) })
	e.answers <- object{}
}
