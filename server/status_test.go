package server

import (
	"fmt"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func broken(r *localizer.Result) *localizer.Result {
	r.Status, r.Sources = localizer.StatusBuildFailed, shopResult().Sources
	r.BuildErrors = []localizer.BuildError{{Path: pricing, Line: 8, Message: "';' expected"}, {Message: "1 error"}}
	return r
}

const buildError = "Pricing.java 8:8-39 The build failed: ';' expected"

func TestABrokenBuildAfterAGreenRun(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	e.open(pricing, pricingSource)
	must(t, e.run("agentfl.runTests", nil, nil))
	e.show(broken(greenResult()))
	e.awaitMarks(buildError)
	await(e, 1, func() int { return e.diagnostics()[e.uri(pricing)][0].Severity })
	equal(t, "shown", e.messages("window/showMessage"), []string{
		"AgentFL: The build failed. Pricing.java:8: ';' expected (and 1 more error)",
	})

	e.edit(pricing, position{}, position{}, "\n")
	e.awaitMarks("Pricing.java 9:8-39 The build failed, before this file was edited: ';' expected")
	e.show(greenResult())
	e.awaitMarks()
}

func TestABrokenBuildLabelsTheOldMarks(t *testing.T) {
	const heading = "#1 suspect (from before the build broke)"
	e := start(t, fullCapabilities, object{"top": 1})
	r := broken(shopResult())
	r.Evidence, r.Faults[0].Untraced = []string{"report", "trace"}, true
	// The text that was built is newer than that of the marks.
	r.BuildErrors[0].Line, r.BuildErrors[0].Source = 9, "\n"+pricingSource
	e.open(pricing, r.BuildErrors[0].Source)
	e.show(r)
	e.awaitMarks("Pricing.java 9:8-39 The build failed: ';' expected", "Pricing.java 3:8-18 "+heading)
	lenses := append(e.lenses(pricing), e.lenses(cartTest)...)
	equal(t, "lenses, with no offer to run tests", len(lenses), 2)
	_, hover := e.hover(position{2, 10})
	for _, text := range []string{lenses[0].Command.Title, lenses[1].Command.Title, hover} {
		contains(t, text, heading)
	}
	var got explanation
	must(t, e.run("agentfl.explain", nil, &got))
	contains(t, got.Markdown, "The build failed", "Pricing.java#L9): `';' expected`", "from before the build broke")
}

func TestACrashAndAPossibleCallPathAreWordedAsSuch(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	r := shopResult()
	r.Status, r.Faults[0].FailedTests[0].Crashed, r.Faults[0].Suspects[0].CallPathInSource = localizer.StatusCrashed, true, true
	e.show(r)
	e.awaitMarks(firstMark, secondMark, thirdMark)
	e.change(func() {
		contains(t, fmt.Sprint(e.diagnostics()[e.uri(pricing)][0]), "CartTest.appliesCoupon crashed: ", "May be called through Pricing.total")
	})
	_, hover := e.hover(onDiscounted)
	contains(t, hover, "(crashed)")
}

func TestAWeakRankingSaysSoAndOffersToTrace(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1, "rerun": "never"})
	r := shopResult()
	r.Faults[0].Untraced = true
	e.show(r)
	_, hover := e.hover(onDiscounted)
	contains(t, hover, "Not traced, so this ranking is weak.")
	lens, action := e.lenses(pricing)[1].Command, actionsAt[struct{ Command command }](e, pricing, onDiscounted)[2].Command
	equal(t, "the lens", lens.Title, "Weak ranking: trace the tests")
	for _, offer := range []command{lens, action} {
		must(t, e.run(offer.Command, offer.Arguments[0], nil))
	}
	e.watcher(e.root).awaitCalls("Trace", "Trace")

	e.watcher(e.root).update(localizer.Update{State: localizer.StateTracing, Result: r})
	equal(t, "lenses while it traces", len(e.lenses(pricing)), 1)
	await(e, 2, func() int { return len(e.received["workspace/codeLens/refresh"]) })
}

func TestAModelsErrorsNameWhereItWasSet(t *testing.T) {
	const setUp = `{"experimental": {"agentflModelSetUp": "Set Up Model"}}`
	for _, c := range []struct{ capabilities, model, want string }{
		{setUp, "", ""}, {setUp, "m", "the address in Set Up Model"}, {"{}", "m", "the setting baseUrl"},
	} {
		e := start(t, c.capabilities, object{"model": c.model})
		equal(t, c.capabilities+c.model, e.watcher(e.root).options().Model.Settings.BaseURL, c.want)
	}
}

func TestABuildErrorIsOnTheLineThatWasBuilt(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1})
	e.open(pricing, "\n"+pricingSource)
	r := broken(shopResult())
	r.BuildErrors[0].Line, r.BuildErrors[0].Source = 9, "\n"+pricingSource
	e.show(r)
	e.awaitMarks("Pricing.java 9:8-39 The build failed: ';' expected", "Pricing.java 3:8-18 #1 suspect (from before the build broke)")
}
