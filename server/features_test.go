package server

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"github.com/agentfl/agentfl-lsp/localizer"
)

type shownDocument struct {
	URI       string
	Selection span
}

func TestDiagnostics(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	e.show(shopResult())
	e.awaitMarks(firstMark, secondMark, thirdMark)

	var got []string
	e.change(func() {
		for _, d := range e.diagnostics()[e.uri(pricing)] {
			got = append(got, fmt.Sprintf("%s %d %s", d.Source, d.Severity, d.Message))
			for _, r := range d.RelatedInformation {
				got = append(got, fmt.Sprintf("  %s %s %s", filepath.Base(r.Location.URI), r.Location.Range, r.Message))
			}
		}
	})
	const assertion = "  CartTest.java 3:8-53 CartTest.appliesCoupon fails: expected: <840> but was: <1050>"
	equal(t, "diagnostics", got, []string{
		"agentfl 2 #1 suspect for CartTest.appliesCoupon: Run by 1 of 1 failing and 0 of 17 passing tests",
		assertion,
		"  Pricing.java 12:8-57 Called through Pricing.total(int)",
		"  Pricing.java 3:8-48 Suspect line",
		"agentfl 3 #2 suspect for CartTest.appliesCoupon",
		assertion,
		"  Pricing.java 8:8-39 Suspect line",
		"agentfl 3 #3 suspect for CartTest.appliesCoupon",
		assertion,
	})

	e.show(greenResult())
	e.awaitMarks()
	equal(t, "lenses after a green run", e.lenses(pricing), []lens{})
	await(e, 2, func() int { return len(e.received["workspace/codeLens/refresh"]) })
}

func TestAGuessSaysSo(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 2})
	r := shopResult()
	r.Faults[0].Guess = true
	e.show(r)
	e.awaitMarks(firstMark+" (a guess)", secondMark)
}

func TestLenses(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1})
	r := shopResult()
	r.Faults[0].FailedTests = append(r.Faults[0].FailedTests, r.Faults[0].FailedTests[0])
	e.show(r)

	var got []string
	for _, l := range append(e.lenses(pricing), e.lenses(cartTest)...) {
		got = append(got, fmt.Sprintf("%s %s: %s", l.Range, l.Command.Command, l.Command.Title))
	}
	equal(t, "lenses", got, []string{
		"2:8-18 agentfl.explain: #1 suspect for CartTest.appliesCoupon and 1 more",
		"2:8-18 agentfl.fix: Find a fix",
		"3:8-53 agentfl.show: #1 suspect: Pricing.discounted(int)",
	})

	jump := e.lenses(cartTest)[0].Command
	must(t, e.run(jump.Command, jump.Arguments[0], nil))
	name := position{1, 8}
	equal(t, "shown", settled[shownDocument](e, "window/showDocument"), []shownDocument{{e.uri(pricing), span{name, name}}})
}

func TestHover(t *testing.T) {
	for capabilities, want := range map[string]string{
		fullCapabilities: "markdown\n**#1 suspect** `Pricing.discounted(int)`\n\n" +
			"```java\n3 | int discount = amount * (percent / 100);\n```\n\n" +
			"`tiny` says buggy: Integer division gives 0.\n\n" +
			"Measured:\n- Run by 1 of 1 failing and 0 of 17 passing tests\n- discounted(1050, 20) returned 1050\n\n" +
			"Failed tests:\n- [CartTest.appliesCoupon](ROOT/CartTest.java#L3)\n  `expected: <840> but was: <1050>`\n\n" +
			"Also:\n- Suspect #2 for CartTest.shipsFree\n\n" +
			"Evidence: test reports, traces, experiments, a model's review.",
		"{}": "plaintext\n#1 suspect Pricing.discounted(int)\n\n" +
			"3 | int discount = amount * (percent / 100);\n\n" +
			"tiny says buggy: Integer division gives 0.\n\n" +
			"Measured:\n- Run by 1 of 1 failing and 0 of 17 passing tests\n- discounted(1050, 20) returned 1050\n\n" +
			"Failed tests:\n- CartTest.appliesCoupon\n  expected: <840> but was: <1050>\n\n" +
			"Also:\n- Suspect #2 for CartTest.shipsFree\n\n" +
			"Evidence: test reports, traces, experiments, a model's review.",
	} {
		e := start(t, capabilities, nil)
		e.show(twoFaults())
		kind, text := e.hover(onDiscounted)
		equal(t, "hover", kind+"\n"+strings.ReplaceAll(text, e.uri(""), "ROOT"), want)

		for _, elsewhere := range []position{{1, 7}, {1, 19}, {2, 10}, {0, 7}, {99, 0}} {
			var hover any
			must(t, e.call("textDocument/hover", object{"textDocument": e.document(pricing), "position": elsewhere}, &hover))
			equal(t, fmt.Sprint("hover at ", elsewhere), hover, nil)
		}
	}
}

func TestAStackedHoverRepeatsNothing(t *testing.T) {
	e := start(t, `{"experimental": {"agentfl": true, "agentflStackedHover": true}}`, nil)
	r := shopResult()
	r.Faults[0].FailedTests = append(r.Faults[0].FailedTests, r.Faults[0].FailedTests[0])
	e.show(r)
	_, text := e.hover(onDiscounted)
	equal(t, "hover", text, "- discounted(1050, 20) returned 1050\n\ntiny says buggy: Integer division gives 0.\n\n"+
		"Evidence: test reports, traces, experiments, a model's review.")
	await(e, 1, func() int { return len(e.diagnostics()[e.uri(pricing)][0].RelatedInformation) })

	r = shopResult()
	r.Faults[0].Suspects[0].Rationale = strings.Repeat("word ", 200)
	r.Faults[0].Suspects[0].Facts = slices.Repeat([]string{"A fact"}, 50)
	e.show(r)
	if _, text = e.hover(onDiscounted); len(text) > 600 || strings.Count(text, "A fact") > 3 {
		t.Errorf("the hover needs scrolling:\n%s", text)
	}
}

func TestExperimentsAreOfferedOnTraces(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 2})
	for evidence, offers := range map[string]int{"report": 0, "report trace": 2, "report trace experiments": 1} {
		r := shopResult()
		r.Evidence = strings.Fields(evidence)
		e.show(r)
		lenses, actions := e.lenses(pricing), actionsAt[any](e, pricing, onDiscounted)
		equal(t, evidence+": lenses, actions", []int{len(lenses), len(actions)}, []int{2 + offers, 2 + offers})
		if offers == 2 {
			must(t, e.run(lenses[1].Command.Command, lenses[1].Command.Arguments[0], nil))
		}
	}
	e.watcher(e.root).awaitCalls("Experiment")
	await(e, 3, func() int { return len(e.received["workspace/codeLens/refresh"]) })
}

func TestHoverFitsAScreen(t *testing.T) {
	e := start(t, "{}", nil)
	r, long := shopResult(), strings.Repeat("word\n", 200)
	fault := &r.Faults[0]
	fault.Suspects[0].Rationale = long
	for range 50 {
		fault.Suspects[0].Facts = append(fault.Suspects[0].Facts, long)
		fault.FailedTests = append(fault.FailedTests, localizer.FailedTest{Class: "T", Name: long, Message: long})
	}
	e.show(r)
	_, text := e.hover(onDiscounted)
	rows := 0
	for line := range strings.Lines(text) {
		rows += 1 + len(line)/100
	}
	if rows > 36 || !strings.Contains(text, "and 48 more") {
		t.Errorf("the hover takes %d rows:\n%s", rows, text)
	}
}

func TestEditorWithoutLenses(t *testing.T) {
	e := start(t, "{}", nil)
	e.show(shopResult())

	var got []string
	actions := append(actionsAt[command](e, pricing, position{3, 0}), actionsAt[command](e, cartTest, position{2, 0})...)
	for _, action := range actions {
		got = append(got, action.Title)
	}
	equal(t, "actions", got, []string{
		"AgentFL: Explain the suspects for CartTest.appliesCoupon",
		"AgentFL: Dismiss suspect Pricing.discounted(int)",
		"AgentFL: Find a fix",
		"AgentFL: Go to #1 suspect Pricing.discounted(int)",
	})
	equal(t, "actions between methods", actionsAt[command](e, pricing, position{5, 0}), []command{})

	must(t, e.run(actions[3].Command, actions[3].Arguments[0], nil))
	equal(t, "in place of a jump", e.messages("window/showMessage"), []string{"AgentFL: See " + filepath.Join(e.root, pricing) + ":2"})

	type hint struct {
		Position position
		Label    string
	}
	var hints []hint
	must(t, e.call("textDocument/inlayHint", object{
		"textDocument": e.document(pricing), "range": object{"start": position{}, "end": position{5, 0}},
	}, &hints))
	equal(t, "hints", hints, []hint{{position{2, 48}, "← #1 suspect line"}})
	for _, method := range []string{methodResult, "workspace/codeLens/refresh", "window/showDocument"} {
		equal(t, method, len(settled[any](e, method)), 0)
	}
}

func TestExplain(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	wantError(t, e.run("agentfl.explain", nil, nil), "no failed test")
	e.show(twoFaults())
	for _, c := range []struct {
		argument any
		want     string
	}{
		{nil, "appliesCoupon"},
		{object{"uri": e.uri("Other.java"), "position": position{}}, "appliesCoupon"},
		{object{"uri": e.uri(pricing), "position": onDiscounted}, "appliesCoupon"},
		{object{"uri": e.uri(pricing), "position": position{7, 0}}, "shipsFree"},
		{object{"uri": e.uri(cartTest), "position": position{3, 0}}, "shipsFree"},
		{object{"uri": e.uri(pricing), "position": onDiscounted, "fault": 1}, "shipsFree"},
		{object{"folder": e.uri(""), "fault": 1}, "shipsFree"},
		{object{"fault": 7}, "appliesCoupon"},
	} {
		var got explanation
		must(t, e.run("agentfl.explain", c.argument, &got))
		if !strings.Contains(got.Markdown, c.want) {
			t.Errorf("explaining %v does not name %s:\n%s", c.argument, c.want, got.Markdown)
		}
	}
	equal(t, "documents opened for an editor with a plugin", len(settled[any](e, "window/showDocument")), 0)
}

func TestExplainOpensAFile(t *testing.T) {
	e := connect(t)
	must(t, e.call("initialize", object{"clientInfo": object{"name": "helix"}, "capabilities": object{}, "rootUri": e.uri("")}, nil))
	e.notify("initialized", nil)
	e.show(shopResult())
	var got explanation
	must(t, e.run("agentfl.explain", nil, &got))
	path := uri.URI(settled[shownDocument](e, "window/showDocument")[0].URI).FsPath()
	data, err := os.ReadFile(path)
	must(t, err)
	equal(t, "the file", string(data), got.Markdown)
	equal(t, "in the cache", strings.HasPrefix(path, os.Getenv("AGENTFL_CACHE_DIR")), true)
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}
