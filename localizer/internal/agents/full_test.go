package agents

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/fact"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

func TestFullFindsAKnownFaultAnywhereInTheList(t *testing.T) {
	labels := numbered(60, 5)
	for _, place := range []int{0, 1, 2, 3, 11, 19, 47} {
		p := newProject()
		fault := p.fault(p.failure("CartTest.a", labels...))
		o := p.review(t, "", llm.Config{}, knows(labels[place]), fault)

		checkEqual(t, "ranking", ranking(o.Suspects), distinct(append([]string{labels[place]}, labels...))...)
		top := o.Suspects[0]
		checkEqual(t, "texts", []string{o.opinion(0).Rationale, o.opinion(0).Fix, o.SuspiciousClass.Name},
			fmt.Sprintf("Line %d: Scripted reason of method review.", top.Element.Line+1), "Scripted fix = 1;", top.Element.Class.Name)
		var sum float64
		for _, s := range o.Suspects {
			sum += s.Confidence
		}
		if o.opinion(0).Verdict != Buggy || top.Confidence < 0.66 || top.Score <= o.Suspects[1].Score || math.Abs(sum-1) > 1e-6 || len(o.warnings) > 0 {
			t.Errorf("place %d: got %+v, confidences that sum to %v, and %q", place, top, sum, o.warnings)
		}
		if diff := cmp.Diff(p.fault(fault.Failures...).Suspects, fault.Suspects); diff != "" {
			t.Errorf("the input changed:\n%s", diff)
		}
	}
}

func TestFullKeepsTheRankingUnderAUselessModel(t *testing.T) {
	for _, test := range []struct {
		name     string
		behavior fakemodel.Behavior
		reviews  int
		used     bool
		warning  string
	}{
		{"yes", fakemodel.Yes(), roundSize, true, "judged every method"},
		{"no, which widens once", fakemodel.No(), roundSize + widerSize, true, ""},
		{"prose, which is asked twice", says("I think it is fine."), 2 * roundSize, false, "could not be used"},
		{"no comparisons", except(knows("C0.m1"), "top_method", says("{}")), roundSize, true, "top method: the key"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := newProject()
			fault := p.fault(p.failure("CartTest.a", numbered(30, 5)...))
			o := p.review(t, "full", llm.Config{}, test.behavior, fault)
			checkEqual(t, "ranking", ranking(o.Suspects), ranking(fault.Suspects)...)
			checkText(t, strings.Join(o.warnings, "\n"), test.warning)
			if reviews := len(o.asked("method_review")); reviews != test.reviews || o.used != test.used || (test.warning == "") != (len(o.warnings) == 0) {
				t.Errorf("got %d reviews, used %v, warnings %q", reviews, o.used, o.warnings)
			}
			for _, leader := range ranking(fault.Suspects)[:leaders] {
				checkText(t, o.reviewOf(leader), "code of "+leader)
			}
		})
	}
}

func TestFullTellsACallerFromItsCallee(t *testing.T) {
	p := newProject()
	fault := p.fault(p.failure("CartTest.a", "Cart.total", "Cart.add", "Pricing.discounted", "Item.cost"))
	o := p.review(t, "full", llm.Config{}, except(knows("Cart.total", "Pricing.discounted"), "top_method", knows("Pricing.discounted")), fault)
	checkEqual(t, "ranking", ranking(o.Suspects)[:2], "Pricing.discounted", "Cart.total")

	comparisons := o.asked("top_method")
	orders := distinct(mapped(comparisons, func(r fakemodel.Request) string { return strings.Join(r.Choices("method"), " ") }))
	checkEqual(t, "comparisons and their orders, with the control", []int{len(comparisons), len(orders)}, 5, 5)
	checkText(t, comparisons[0].Prompt, "code of Cart.total", "code of Pricing.discounted", "!Scripted reason of method review")
}

func TestFullPromptsHoldTheEvidence(t *testing.T) {
	p := newProject()
	f := p.failure("CartTest.a", append([]string{"Pricing.discounted", "CartTest.fill"}, numbered(8, 4)...)...)
	f.Trace.Runs[1].Lines = []int32{1001, 1002}
	f.Trace.Runs[1].Detail = &evidence.Detail{Calls: []evidence.Call{{Arguments: []string{"1050", "Coupon"}, Returned: "1050"}}}
	f.Watched, f.Values = []*code.Element{p.method("Pricing.discounted")}, []evidence.Values{
		{Path: "Pricing.java", Line: 1001, Visit: 3, Visits: 3, Before: []evidence.Variable{{Name: "code", Value: "7"}, {Name: "unnamed", Value: "8"}}},
	}
	fault := p.fault(f)
	p.accounts[fault.Suspects[0].Element].Facts = []fact.Fact{fact.Edited{Since: evidence.LastCommit, Diff: "--- a/Pricing.java\n+++ b/Pricing.java\n@@ -1 +1 @@\n-was\n+is\n"}}
	p.accounts[fault.Suspects[0].Element].Path = []evidence.Frame{{Element: f.Test}, {Element: p.method("Cart.total")}}
	o := p.review(t, "full", llm.Config{}, knows("C0.m0"), fault)

	checkText(t, o.reviewOf("Pricing.discounted"), "code of CartTest.a  <-- FAILS HERE", "1001*?|     code of Pricing.discounted", "1002*|     more();",
		"1003| }", "CartTest.a > Cart.total", "discounted(1050, Coupon) returned 1050", "Changed since the last commit", "!org.junit",
		"Its recent edit:\n```\n@@ -1 +1 @@\n-was\n+is\n```", "At line 1001, at visit 3 of 3: code = 7", "!unnamed")
	checkText(t, o.asked("top_method")[0].Prompt, "-was\n+is", "code = 7")
	checkText(t, o.asked("failure_analysis")[0].Prompt, "code of CartTest.fill", "Pricing.discounted(): doc of Pricing.discounted", "C1.m5(): doc of C1.m5",
		"# Recent edits\nPricing.discounted():\n```\n@@ -1 +1 @@\n-was\n+is")
	checkEqual(t, "tasks", distinct(mapped(o.requests, func(r fakemodel.Request) string { return r.Task })), "failure_analysis", "method_review", "top_method")

	first := o.requests[0].Prompt
	prefix := first[:strings.Index(first, "code of CartTest.fill")]
	for _, r := range o.requests {
		if !strings.HasPrefix(r.Prompt, prefix) {
			t.Errorf("all prompts should start with the failures:\n%s", r.Prompt)
		}
	}
}

func TestFullChecksRationales(t *testing.T) {
	for _, test := range []struct {
		reason    string
		line      int
		fix       string
		rationale string
		wantFix   string
	}{
		{"Cart.add() and Math.abs() on line 1002 fail.", 1001, "other();", "Line 1001: Cart.add() and Math.abs() on line 1002 fail.", "other();"},
		{"Its fix is no change.", 1002, " more() ", "Line 1002: Its fix is no change.", ""},
		{"Its fix is prose.", 1002, "Check it for null.", "Line 1002: Its fix is prose.", ""},
		{"Its fix is cut off.", 1002, "f(" + strings.Repeat("a, ", 166), "Line 1002: Its fix is cut off.", ""},
		{"No line of it is wrong: one is missing.", 0, "other();", "No line of it is wrong: one is missing.", ""},
		{"Its line is not in the method.", 77, "", "", ""},
		{"It goes wrong on line 77.", 1001, "", "", ""},
		{"It calls Cart.invented() twice.", 1001, "", "", ""},
	} {
		p := newProject()
		fault := p.fault(p.failure("CartTest.a", "Cart.total"))
		p.method("Cart.add")
		reply := fmt.Sprintf(`{"reason": %q, "verdict": "buggy", "line": %d, "fix": %q}`, test.reason, test.line, test.fix)
		o := p.review(t, "full", llm.Config{}, except(fakemodel.No(), "method_review", says(reply)), fault)
		s := o.opinion(0)
		checkEqual(t, test.reason, []string{s.Rationale, s.Fix}, test.rationale, test.wantFix)
		if rejected := test.rationale == ""; (s.Verdict == Unreviewed) != rejected || (len(o.warnings) == 1) != rejected {
			t.Errorf("%s: got verdict %v and warnings %q", test.reason, s.Verdict, o.warnings)
		}
	}
}

func TestMethodsWithOneLabelAreToldApart(t *testing.T) {
	p := newProject()
	fault := p.fault(p.failure("CartTest.a", "Cart.run", "Cart.twin", "Cart.add"))
	twin := p.method("Cart.twin")
	twin.Name = "run"
	o := p.review(t, "full", llm.Config{}, fakemodel.Knows(fakemodel.Method{Label: "Cart.run()", Path: "Cart.java", Line: twin.Line}), fault)
	checkEqual(t, "first", rank.Elements(o.Suspects)[:2], twin, p.method("Cart.run"))
}

func TestFullWorksOnEachFault(t *testing.T) {
	p := newProject()
	faults := []rank.Fault{p.fault(p.failure("CartTest.a", "Log.write", "Cart.total")), p.fault(p.failure("CartTest.b", "Log.write", "Stock.take")), {}}
	server := serve(t, knows("Cart.total", "Stock.take"))
	var shown [][]Review
	team := Team{Client: connect(t, server.URL, llm.Config{}), Source: p, Progress: func(_ string, reviews []Review) { shown = append(shown, reviews) }}
	out, _, _ := team.Review(t.Context(), faults)
	checkEqual(t, "leaders", []string{ranking(out[0].Order(faults[0].Suspects))[0], ranking(out[1].Order(faults[1].Suspects))[0]}, "Cart.total", "Stock.take")

	verdicts := distinct(mapped(shown, func(reviews []Review) (n int) {
		for _, review := range reviews {
			n += len(review.Opinions)
		}
		return n
	}))
	checkEqual(t, "verdicts shown as they arrive", verdicts, 0, 1, 2, 3, 4)
}

func TestASpentBudgetGoesToTheLargestFaultAndStartsNoOther(t *testing.T) {
	p := newProject()
	var faults []rank.Fault
	for i := range 50 {
		faults = append(faults, p.fault(p.failure(fmt.Sprintf("T%dTest.a", i), "Log.write", fmt.Sprintf("C%d.m", i))))
	}
	faults[40].Failures = append(faults[40].Failures, p.failure("T40Test.b", "Log.write"))
	started := 0
	team := Team{Client: connect(t, serve(t, fakemodel.No()).URL, llm.Config{TokenBudget: 5000}), Source: p, Progress: func(message string, _ []Review) {
		if strings.HasPrefix(message, "Analysing") {
			started++
		}
	}}
	reviews, _, warnings := team.Review(t.Context(), faults)
	checkText(t, strings.Join(warnings, "\n"), "Raise the token budget")
	if len(reviews[40].Opinions) == 0 || started > 10 {
		t.Errorf("started %d faults, and the largest has the opinions %v", started, reviews[40].Opinions)
	}
}

func TestReviewsRunConcurrently(t *testing.T) {
	p := newProject()
	var arrived sync.WaitGroup
	arrived.Add(roundSize)
	together := func(r fakemodel.Request) string {
		arrived.Done()
		arrived.Wait()
		return knows("C0.m0")(r)
	}
	o := p.review(t, "full", llm.Config{}, except(fakemodel.No(), "method_review", together), p.fault(p.failure("CartTest.a", numbered(roundSize, 5)...)))
	checkEqual(t, "verdict", []Verdict{o.opinion(0).Verdict}, Buggy)
}

func TestACancelledRunResumesAndARepeatIsFree(t *testing.T) {
	p := newProject()
	faults := []rank.Fault{p.fault(p.failure("CartTest.a", numbered(30, 5)...))}
	server := serve(t, knows("C1.m7"))
	ctx, cancel := context.WithCancel(t.Context())
	team := Team{Client: connect(t, server.URL, llm.Config{}), Source: p, Progress: func(_ string, reviews []Review) {
		if reviews != nil {
			cancel()
		}
	}}
	out, _, warnings := team.Review(ctx, faults)
	checkEqual(t, "ranking when cancelled", ranking(out[0].Order(faults[0].Suspects)), ranking(faults[0].Suspects)...)
	checkEqual(t, "warnings when cancelled", warnings)

	resumed, _, _ := Team{Client: connect(t, server.URL, llm.Config{}), Source: p}.Review(t.Context(), faults)
	prompts := mapped(server.Requests(), func(r fakemodel.Request) string { return r.Prompt })
	checkEqual(t, "requests, and distinct ones", []int{len(prompts), len(distinct(prompts))}, 10, 10)

	client := connect(t, server.URL, llm.Config{})
	repeated, used, _ := Team{Client: client, Source: p}.Review(t.Context(), faults)
	if diff := cmp.Diff(resumed, repeated, cmp.AllowUnexported(Review{}, Opinion{})); diff != "" || !used || client.Usage() != (llm.Usage{}) || ranking(repeated[0].Order(faults[0].Suspects))[0] != "C1.m7" {
		t.Errorf("the repeat used %+v, and differs by:\n%s", client.Usage(), diff)
	}
}

func TestFailuresLeaveTheRankingAndOneWarning(t *testing.T) {
	p := newProject()
	faults := []rank.Fault{p.fault(p.failure("CartTest.a", numbered(30, 5)...))}
	stopped := serve(t, fakemodel.Yes())
	running := serve(t, knows("C1.m7"))
	stopped.Close()
	for _, test := range []struct {
		pipeline, url string
		budget        int
		warning       string
	}{
		{"full", stopped.URL, 0, "start it, or correct AGENTFL_BASE_URL"},
		{"paper", stopped.URL, 0, "start it, or correct AGENTFL_BASE_URL"},
		{"full", running.URL, 100, "Raise the token budget"},
		{"fast", running.URL, 0, "use full or paper"},
	} {
		client := connect(t, test.url, llm.Config{TokenBudget: test.budget})
		out, used, warnings := Team{Client: client, Source: p, Pipeline: test.pipeline}.Review(t.Context(), faults)
		if diff := cmp.Diff(faults[0].Suspects, out[0].Order(faults[0].Suspects)); diff != "" || len(out[0].Opinions) > 0 || used || len(warnings) != 1 {
			t.Fatalf("%+v: got used %v, warnings %q and:\n%s", test, used, warnings, diff)
		}
		checkText(t, warnings[0], test.warning)
	}
}

type brokenSource struct{ Source }

func TestAPanicCostsOneTask(t *testing.T) {
	p := newProject()
	faults := []rank.Fault{p.fault(p.failure("CartTest.a", "Cart.total"))}
	out, _, warnings := Team{Client: connect(t, serve(t, fakemodel.Yes()).URL, llm.Config{}), Source: brokenSource{}}.Review(t.Context(), faults)
	checkEqual(t, "ranking", ranking(out[0].Order(faults[0].Suspects)), "Cart.total")
	checkText(t, strings.Join(warnings, "\n"), "internal error")
}

func TestSecretsAreMasked(t *testing.T) {
	p := newProject()
	f := p.failure("CartTest.a", "Vault.checkPassword", "Hash.of")
	f.Message = "expected: <ok> but was: <password=hunter2>"
	f.Output = "GET https://admin:opensesame@db/x\nlogging in with correct-horse"
	for _, run := range f.Trace.Runs[1:] {
		run.Detail = &evidence.Detail{Calls: []evidence.Call{{Arguments: []string{`"correct-horse"`, "7"}, Returned: "false"}}}
	}
	fault := p.fault(f)
	p.accounts[fault.Suspects[1].Element].Facts = []fact.Fact{fact.Called{Name: "of", Call: f.Trace.Runs[1].Detail.Calls[0]}}
	for _, pipeline := range []string{"full", "paper"} {
		o := p.review(t, pipeline, llm.Config{}, knows("Hash.of"), fault)
		sent := strings.Join(mapped(o.requests, func(r fakemodel.Request) string { return r.Prompt }), "\n")
		checkText(t, sent, "!hunter2", "!opensesame", "!correct-horse", "logging in with [masked]", "expected: <ok>")
	}
}

// lengthen gives every method lines of code, and marks one in the middle of each suspect.
func (p *project) lengthen(fault rank.Fault, lines int) {
	for _, m := range p.order {
		body := slices.Repeat([]string{"if (index < values.length) total += values[index];"}, lines)
		body[lines/2] = "the middle of " + m.Name
		p.write(m, body...)
	}
	for _, s := range fault.Suspects {
		p.accounts[s.Element].Lines = []int{s.Element.Line + 1 + lines/2}
	}
}

func TestPromptsFitAnyContext(t *testing.T) {
	p := newProject()
	var failures []*evidence.Failure
	for i := range 6 {
		f := p.failure(fmt.Sprintf("CartTest.t%d", i), append(numbered(120, 60), "BaseTest.fill", "BaseTest.check")...)
		f.Message, f.Output = "the start "+strings.Repeat("длинный ", 500), strings.Repeat("0123456789", 500)
		f.Stack += strings.Repeat("Caused by: x\n\tat shop.CartTest.t0(CartTest.java:1)\n", 100)
		failures = append(failures, f)
	}
	fault := p.fault(failures...)
	p.lengthen(fault, 150)
	for _, m := range p.order {
		p.docs[m] = strings.Repeat("word ", 150)
	}
	for _, test := range []struct {
		pipeline      string
		context, most int
	}{{"full", 4000, 4000}, {"paper", 4000, 4000}, {"paper", 128000, paperContext}} {
		o := p.review(t, test.pipeline, llm.Config{ContextTokens: test.context}, knows("C0.m7", "C0.m8"), fault)
		checkEqual(t, "leader and warnings", append(ranking(o.Suspects)[:1], o.warnings...), "C0.m7")
		for _, r := range o.requests {
			if size := llm.Tokens(r.Prompt) + r.MaxTokens; size > test.most {
				t.Errorf("%+v: %s takes %d tokens", test, r.Task, size)
			}
		}
		if test.pipeline == "full" {
			checkText(t, o.reviewOf("C0.m7"), "the start", "FAILS HERE", "void m7()", "the middle of m7", "\n…\n")
		}
	}
}

func TestATypicalFaultStaysWithinItsCost(t *testing.T) {
	p := newProject()
	fault := p.fault(p.failure("CartTest.a", numbered(80, 8)...))
	p.lengthen(fault, 20)
	for _, m := range p.order {
		p.docs[m] = strings.Repeat("word ", 30*(m.Line/1000%2))
	}
	for name, behavior := range map[string]fakemodel.Behavior{
		"agreeing with the evidence": knows("C0.m0"), "finding nothing": fakemodel.No(),
		"blaming everything": fakemodel.Yes(), "overturning the evidence": knows("C1.m9"),
	} {
		usage := p.review(t, "full", llm.Config{ContextTokens: 128000}, behavior, fault).usage
		if tokens := usage.PromptTokens + usage.CompletionTokens; tokens == 0 || tokens > faultTokens*3/4 {
			t.Errorf("%s took %d tokens", name, tokens)
		}
	}
}

func TestAChosenSuspectIsReviewedAndNoOtherFault(t *testing.T) {
	p := newProject()
	labels := numbered(horizon+10, 5)
	faults := []rank.Fault{p.fault(p.failure("CartTest.a", labels...)), p.fault(p.failure("CartTest.b", labels[:horizon]...))}
	chosen := p.method(labels[horizon+5])
	reviews, _, _ := Team{Client: connect(t, serve(t, fakemodel.No()).URL, llm.Config{}), Source: p, Chosen: chosen}.Review(t.Context(), faults)
	if reviews[0].Opinions[chosen].Rationale == "" || len(reviews[1].Opinions) > 0 {
		t.Errorf("got %+v", reviews)
	}
}

func TestAPatchThatPassedIsOnlyExplained(t *testing.T) {
	p := newProject()
	fault := p.fault(p.failure("CartTest.a", numbered(10, 5)...))
	fault.Failures[0].Fix = &evidence.Proof{}
	o := p.review(t, "full", llm.Config{}, knows("C0.m0", "C0.m1"), fault)
	if len(o.requests) != 1 || o.opinion(0).Verdict != Buggy || o.opinion(0).Fix != "" {
		t.Errorf("got %+v after %d requests", o.opinion(0), len(o.requests))
	}
}
