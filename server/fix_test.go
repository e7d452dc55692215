package server

import (
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func provedResult() *localizer.Result {
	r := shopResult()
	f := &r.Faults[0]
	f.Patch = &localizer.Patch{Proof: localizer.Proof{Kind: localizer.ProofUndo, Diff: "-old\x1b\n+new\n"}, Passed: 9, Paths: []string{pricing}}
	f.Proof, f.Suspects[0].Proof = &f.Patch.Proof, &f.Patch.Proof
	f.Suspects[0].Values = []localizer.LineValues{{Line: 3, Variables: []localizer.Variable{{Name: "amount", Value: "1050"}}}}
	return r
}

func TestAPatchIsOfferedOnlyForTheTextThatItWasTriedOn(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1})
	titles := func() (all []string) {
		for _, l := range e.lenses(pricing) {
			all = append(all, l.Command.Title)
		}
		return all
	}
	e.open(pricing, pricingSource)
	e.show(provedResult())
	equal(t, "lenses", titles(), []string{"#1 suspect (proved) for CartTest.appliesCoupon", "Show the fix (it passed 9 tests)", "Apply the fix"})
	var shown shownFix
	must(t, e.run(commandShowFix, object{}, &shown))
	contains(t, shown.Diff, "passed 9 tests", "+new")
	equal(t, "a live escape", strings.Contains(shown.Diff, "\x1b"), false)

	e.edit(pricing, position{0, 0}, position{0, 0}, "// unsaved\n")
	equal(t, "lenses after an edit", titles()[1:], []string{"Find a fix"})
	if err := e.run(commandApplyFix, object{}, nil); err == nil || !strings.Contains(err.Error(), "no fix for the files as they are now") {
		t.Errorf("applying it gave %v", err)
	}
}

func TestValuesFollowEditsUntilTheirMethodChanges(t *testing.T) {
	e := start(t, "{}", object{"top": 1})
	hints := func() (labels []struct {
		Position position
		Label    string
	}) {
		must(t, e.call("textDocument/inlayHint", object{"textDocument": e.document(pricing), "range": object{"start": position{}, "end": position{9, 0}}}, &labels))
		return labels
	}
	e.open(pricing, pricingSource)
	e.show(provedResult())
	e.edit(pricing, position{0, 0}, position{0, 0}, "\n")
	equal(t, "values", []any{hints()[1].Position.Line, hints()[1].Label}, []any{3, "amount = 1050"})
	e.edit(pricing, position{4, 15}, position{4, 15}, "1 + ")
	equal(t, "hints after an edit of the method", len(hints()), 1)
}

func TestASearchThatFindsNoFixSaysSo(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	must(t, e.run(commandFix, object{}, nil))
	e.watcher(e.root).awaitCalls("Fix")
	e.show(shopResult())
	equal(t, "messages", e.messages("window/showMessage"), []string{"AgentFL: " + noFixNote})
}
