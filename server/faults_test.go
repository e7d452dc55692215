package server

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	releasedClient = `{"experimental": {"agentfl": true}}`
	compactClient  = `{"experimental": {"agentfl": true, "agentflCompact": true}}`
)

// withFaults gives fault k the test "caseK". The last fault has it twice, and so is the largest.
func withFaults(n int) *localizer.Result {
	r := shopResult()
	suspects := r.Faults[0].Suspects
	r.Faults = nil
	for k := range n {
		tests := []localizer.FailedTest{{Class: "shop.CartTest", Name: fmt.Sprint("case", k), Path: cartTest, Line: 3}}
		r.Faults = append(r.Faults, localizer.Fault{FailedTests: tests, Suspects: suspects})
	}
	r.Faults[n-1].FailedTests = slices.Repeat(r.Faults[n-1].FailedTests, 2)
	return r
}

// lastResult needs e.mu.
func (e *editor) lastResult() (last sentResult) {
	if all := e.received[methodResult]; len(all) > 0 {
		must(e.t, standardCodec{}.Unmarshal(all[len(all)-1], &last))
	}
	return last
}

func (e *editor) awaitFaults(want string) {
	e.t.Helper()
	await(e, want, func() (got string) {
		result := value(e.lastResult().Result)
		for _, f := range result.Faults {
			got += f.FailedTests[0].Name + " "
		}
		return fmt.Sprintf("%s+%d, %d marks", got, result.MoreFaults, len(e.diagnostics()[e.uri(pricing)]))
	})
}

func (e *editor) configure(settings object) {
	e.notify("workspace/didChangeConfiguration", object{"settings": object{"agentfl": settings}})
}

func TestTheLargestFaultsAreShown(t *testing.T) {
	e := start(t, fullCapabilities, object{"faults": 2})
	e.show(withFaults(4))
	const largest = "case3 case0 +2, 6 marks"
	e.awaitFaults(largest)

	var explained explanation
	must(t, e.run("agentfl.explain", object{"fault": 1}, &explained))
	_, hover := e.hover(onDiscounted)
	if !strings.Contains(explained.Markdown, "case0") || !strings.Contains(hover, "Not shown: 2 more faults.") {
		t.Errorf("the second fault is explained as\n%s\nand the hover is\n%s", explained.Markdown, hover)
	}

	actions := actionsAt[struct{ Command command }](e, pricing, onDiscounted)
	all := actions[len(actions)-1].Command
	equal(t, "the last action", all.Title, "AgentFL: Show 2 more faults")
	must(t, e.run(all.Command, all.Arguments[0], nil))
	e.awaitFaults("case0 case1 case2 case3 +0, 12 marks")

	e.show(greenResult())
	e.show(withFaults(4))
	e.awaitFaults(largest)

	e.configure(object{"faults": 3, "top": 1})
	e.awaitFaults("case3 case0 case1 +1, 3 marks")
	e.watcher(e.root).awaitCalls()
}

func TestTypingAsksTheSnapshotOnlyForADeletedMethod(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 1})
	e.open(pricing, pricingSource)
	e.show(shopResult())
	e.edit(pricing, position{}, position{}, "\n")
	e.awaitMarks("Pricing.java 3:8-18 #1 suspect")
	await(e, 1, func() int { return e.queries })

	e.edit(pricing, position{2, 0}, position{7, 0}, "")
	e.awaitMarks("Pricing.java 3:18-26 #1 suspect")
	e.edit(pricing, position{}, position{}, "\n")
	e.awaitMarks("Pricing.java 4:18-26 #1 suspect")
	await(e, 2, func() int { return e.queries })
}

func TestProgressAloneResendsNoResult(t *testing.T) {
	for _, capabilities := range []string{releasedClient, compactClient} {
		e := start(t, capabilities, nil)
		w := e.watcher(e.root)
		var r *localizer.Result
		for step := range 101 {
			r = shopResult()
			r.Usage.Requests = step
			w.update(localizer.Update{State: localizer.StateReviewing, Message: fmt.Sprint("Step ", step), Result: r})
		}
		if capabilities == compactClient {
			await(e, true, func() bool {
				return slices.Contains(sent[statusParams](e, methodStatus), statusParams{e.uri(""), "reviewing", "Step 100"})
			})
		}
		e.show(r)
		var got []string
		for _, params := range settled[sentResult](e, methodResult) {
			if params.Result != nil {
				got = append(got, fmt.Sprint(params.State, " ", params.Result.Usage.Requests))
			}
		}
		equal(t, "results", got, []string{"reviewing 0", "done 100"})
		equal(t, "sent agentfl/status", len(settled[any](e, methodStatus)) > 0, capabilities == compactClient)
	}
}

func withRows(rows int) *localizer.Result {
	r := shopResult()
	f := &r.Faults[0]
	f.FailedTests = slices.Repeat(f.FailedTests, rows)
	for i := range f.FailedTests {
		f.FailedTests[i].Name += fmt.Sprintf("[%d]", i)
	}
	return r
}

func TestManyRowsOfOneTest(t *testing.T) {
	const rows = 20_000
	for capabilities, listed := range map[string]int{releasedClient: rows, compactClient: compactTests} {
		e := start(t, capabilities, object{"top": 1})
		e.open(cartTest, "\n"+cartTestSource)
		e.show(withRows(rows))
		must(t, e.run("agentfl.dismiss", object{"uri": e.uri(pricing), "position": onDiscounted}, nil))
		e.awaitMarks("Pricing.java 7:18-26 #1 suspect")
		equal(t, "lenses on the assertion", len(e.lenses(cartTest)), 1)
		e.change(func() {
			f := e.lastResult().Result.Faults[0]
			equal(t, "listed, counted, line", []int{len(f.FailedTests), f.MoreFailedTests, f.FailedTests[listed-1].Line}, []int{listed, rows - listed, 4})
		})
	}
}

// BenchmarkKeystrokeAboveManyRows goes from a keystroke that moves an assertion to its lens.
func BenchmarkKeystrokeAboveManyRows(b *testing.B) {
	e := connectTo(b, b.TempDir(), func(ctx context.Context, e *editor, in, out *os.File) error { return serve(ctx, in, out, "", e) })
	e.initialize(compactClient, nil, e.root)
	e.open(cartTest, cartTestSource)
	e.show(withRows(20_000))
	for line := 3; b.Loop(); line++ {
		e.edit(cartTest, position{}, position{}, "\n")
		equal(b, "the lens's line", e.lenses(cartTest)[0].Range.Start.Line, line)
	}
}

func TestAReviewOfManyFaultsSendsLittle(t *testing.T) {
	const faults, mostBytes = 300, 2 << 20
	testenv.Isolate(t)
	model := fakemodel.Start(fakemodel.Yes())
	defer model.Close()
	root := testenv.ManyFaults(t, faults)
	for name, capabilities := range map[string]string{"released": releasedClient, "compact": compactClient} {
		e := connectTo(t, root, func(ctx context.Context, _ *editor, in, out *os.File) error { return Serve(ctx, in, out, "") })
		e.initialize(capabilities, object{"rerun": "never", "model": name, "baseUrl": model.URL}, e.root)
		await(e, "done", func() string { return e.lastResult().State })
		e.change(func() {
			bytes, marks := 0, 0
			for _, messages := range e.received {
				for _, params := range messages {
					bytes += len(params)
				}
			}
			for _, diagnostics := range e.diagnostics() {
				marks += len(diagnostics)
			}
			t.Logf("%s client: %d bytes, %d results, %d diagnostics", name, bytes, len(e.received[methodResult]), marks)
			result := e.lastResult().Result
			equal(t, "faults, more, marks", []int{len(result.Faults), result.MoreFaults, marks}, []int{10, faults - 10, 50})
			if bytes > mostBytes || result.Usage.Requests == 0 {
				t.Errorf("the %s client got %d bytes for %d requests to the model", name, bytes, result.Usage.Requests)
			}
		})
	}
}
