package server

import (
	"regexp"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

type sentProgress struct {
	Token string
	Value struct {
		Kind, Message string
		Cancellable   bool
	}
}

func (e *editor) awaitProgress(want ...string) {
	e.t.Helper()
	await(e, want, func() (got []string) {
		for _, p := range sent[sentProgress](e, "$/progress") {
			got = append(got, p.Value.Kind+" "+p.Value.Message)
		}
		return got
	})
}

func TestProgress(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	w, r := e.watcher(e.root), shopResult()
	w.update(localizer.Update{State: localizer.StateWaiting, Message: "Waiting", Result: r})
	w.update(localizer.Update{State: localizer.StateTracing, Message: "Tracing", Result: r})
	e.awaitProgress("begin Waiting", "report Tracing")
	equal(t, "lenses meanwhile", len(e.lenses(pricing)), 3)

	begin := settled[sentProgress](e, "$/progress")[0]
	equal(t, "cancellable", begin.Value.Cancellable, true)
	e.notify("window/workDoneProgress/cancel", object{"token": "another"})
	e.notify("window/workDoneProgress/cancel", object{"token": begin.Token})
	w.awaitCalls("Cancel")
	w.update(localizer.Update{State: localizer.StateCancelled, Message: "Cancelled", Result: r})
	e.awaitProgress("begin Waiting", "report Tracing", "end Cancelled")

	var states []string
	for _, result := range settled[sentResult](e, methodResult) {
		if result.Result != nil {
			states = append(states, result.State+" "+result.Message)
		}
	}
	equal(t, "states", states, []string{"waiting Waiting", "tracing Tracing", "cancelled Cancelled"})
}

func TestOnlyWhatNeedsTheUserInterrupts(t *testing.T) {
	warned := shopResult()
	warned.Warnings = []string{"A report is cut off"}
	var (
		marks  = localizer.Update{State: localizer.StateDone, Message: "1 fails", Result: warned}
		green  = localizer.Update{State: localizer.StateDone, Message: "All pass", Result: greenResult()}
		failed = localizer.Update{State: localizer.StateFailed, Message: "No JDK"}
		busy   = localizer.Update{State: localizer.StateTesting, Message: "Testing"}
		asks   = localizer.Update{}
	)
	for name, c := range map[string]struct {
		steps         []localizer.Update
		logged, shown []string
	}{
		"a warning":               {[]localizer.Update{marks, marks}, []string{"A report is cut off", "1 fails", "1 fails"}, nil},
		"a green run":             {[]localizer.Update{busy, green}, []string{"All pass"}, nil},
		"a green run on command":  {[]localizer.Update{asks, busy, green, green}, []string{"All pass", "All pass"}, []string{"AgentFL: All pass"}},
		"the same failure twice":  {[]localizer.Update{failed, busy, failed}, []string{"No JDK", "No JDK"}, []string{"AgentFL: No JDK"}},
		"that failure on command": {[]localizer.Update{failed, asks, failed}, []string{"No JDK", "No JDK"}, []string{"AgentFL: No JDK", "AgentFL: No JDK"}},
	} {
		e := start(t, "{}", nil)
		for _, step := range c.steps {
			if step == asks {
				must(t, e.run("agentfl.runTests", nil, nil))
			} else {
				e.watcher(e.root).update(step)
			}
		}
		equal(t, name+", logged", e.messages("window/logMessage"), c.logged)
		equal(t, name+", shown", e.messages("window/showMessage"), c.shown)
	}
}

func TestForeignTextStaysText(t *testing.T) {
	const markup = "[a](command:b) ![c](http://d) <img> $(e) \x1b[31m\n# **f**"
	e := start(t, fullCapabilities, object{"top": 1})
	r := shopResult()
	test, s := &r.Faults[0].FailedTests[0], &r.Faults[0].Suspects[0]
	for _, field := range []*string{&r.Model, &test.Name, &test.Message, &s.Label, &s.Rationale, &s.Facts[0], &s.CallPath[1].Label} {
		*field = markup
	}
	r.Warnings = []string{markup}
	w := e.watcher(e.root)
	w.update(localizer.Update{State: localizer.StateTracing, Message: markup, Result: r})
	w.update(localizer.Update{State: localizer.StateFailed, Message: markup, Result: r})
	await(e, 2, func() int { return len(e.received["$/progress"]) })

	texts := e.messages("window/showMessage")
	for _, l := range append(e.lenses(pricing), e.lenses(cartTest)...) {
		texts = append(texts, l.Command.Title)
	}
	for _, action := range actionsAt[struct{ Title string }](e, pricing, onDiscounted) {
		texts = append(texts, action.Title)
	}
	for _, p := range settled[sentProgress](e, "$/progress") {
		texts = append(texts, p.Value.Message)
	}
	e.change(func() {
		d := e.diagnostics()[e.uri(pricing)][0]
		texts = append(texts, d.Message, d.RelatedInformation[0].Message, d.RelatedInformation[1].Message)
	})
	for _, text := range texts {
		if !strings.Contains(text, "command:b") && !strings.HasSuffix(text, "Find a fix") || regexp.MustCompile(`\]\(|\$\(|[\x1b\n]`).MatchString(text) {
			t.Errorf("plain text %q is lost or live", text)
		}
	}

	_, hover := e.hover(onDiscounted)
	var explained explanation
	must(t, e.run("agentfl.explain", nil, &explained))
	for _, markdown := range []string{hover, explained.Markdown} {
		outsideCode := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(markdown, "")
		if !strings.Contains(markdown, "command:b") || strings.Contains(markdown, "\x1b") ||
			regexp.MustCompile(`command:|http:|<img|\*\*f`).MatchString(outsideCode) {
			t.Errorf("text is lost or live in:\n%s", markdown)
		}
	}
	if log := strings.Join(e.messages("window/logMessage"), ""); strings.Contains(log, "\x1b") {
		t.Errorf("the log holds an escape: %q", log)
	}
}
