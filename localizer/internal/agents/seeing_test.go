package agents

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

func TestNoLineThatRanIsCutWhileItFits(t *testing.T) {
	for _, test := range []struct{ context, lines, every int }{{4000, 400, 10}, {128000, 3000, 8}} {
		p := newProject()
		f := p.failure("CartTest.a", "Log.write", "Stock.take", "Cart.total")
		body, run := slices.Repeat([]string{"idle(value, other, more);"}, test.lines), f.Trace.Runs[3]
		run.Lines = nil
		for i := 0; i < len(body); i += test.every {
			body[i], run.Lines = fmt.Sprintf("ran%d();", i), append(run.Lines, int32(1001+i))
		}
		long := "check(" + strings.Repeat("value, ", 60) + "theEnd);"
		body[0] = long
		p.write(p.method("Cart.total"), body...)
		o := p.review(t, "full", llm.Config{ContextTokens: test.context}, knows("Cart.total"), p.fault(f))

		checkEqual(t, "leader and warnings", append(ranking(o.Suspects)[:1], o.warnings...), "Cart.total")
		for _, prompt := range []string{o.reviewOf("Cart.total"), o.asked("top_method")[0].Prompt} {
			if ran := strings.Count(prompt, "*|     ran"); ran != len(run.Lines)-1 || !strings.Contains(prompt, long) || !strings.Contains(prompt, "\n…\n") {
				t.Errorf("%+v: %d of %d lines are in:\n%s", test, ran, len(run.Lines)-1, prompt)
			}
		}
	}
}

func TestALongMethodIsWholeInALargeContext(t *testing.T) {
	p := newProject()
	fault := p.fault(p.failure("CartTest.a", "Log.write", "Stock.take", "Cart.total"))
	p.lengthen(fault, 200)
	o := p.review(t, "full", llm.Config{ContextTokens: 128000}, knows("Cart.total"), fault)
	checkText(t, o.asked("top_method")[0].Prompt[strings.Index(o.asked("top_method")[0].Prompt, "# Method"):], "!\n…\n", "1201| }")
}

func TestTheBriefingHoldsOtherFailuresAndTheTestsData(t *testing.T) {
	p := newProject()
	var failures []*evidence.Failure
	for i := range 20 {
		failures = append(failures, p.failure(fmt.Sprintf("CartTest.t%d", i), "Cart.total"))
		failures[i].Message = "the usual"
	}
	failures[19].Message = "an odd one"
	p.write(p.method("CartTest.t0"), `@MethodSource("rows")`, `load("/data/cart.csv", LIMIT);`)
	for _, label := range []string{"CartTest.rows", "CartTest.LIMIT", "CartTest.UNUSED"} {
		p.method(label)
	}
	p.method("CartTest.LIMIT").Kind, p.method("CartTest.UNUSED").Kind = code.KindStaticInitializer, code.KindStaticInitializer
	p.data = map[string]string{"test/data/cart.csv": "book,1050\npassword=hunter2", "test/loaded.sql": "insert one", "test/other.csv": "unrelated"}
	failures[0].Trace.Loaded = []string{"test/loaded.sql"}

	server := serve(t, fakemodel.No())
	team := Team{Client: connect(t, server.URL, llm.Config{}), Source: p, TestData: []string{"test/data/cart.csv", "test/loaded.sql", "test/other.csv"}, Chosen: p.method("Cart.total")}
	team.Review(t.Context(), []rank.Fault{p.fault(failures...), p.fault(p.failure("StockTest.b", "Stock.take"))})
	checkText(t, server.Requests()[0].Prompt, "CartTest.t19: AssertionError: an odd one", "9 that are not listed", "another cause\n- StockTest.b: AssertionError: message of StockTest.b",
		"code of CartTest.rows", "code of CartTest.LIMIT", "!UNUSED", "1| book,1050", "!hunter2", "insert one", "!unrelated")
}

func TestTheRunnersNoiseIsDropped(t *testing.T) {
	p := newProject()
	f := p.failure("CartTest.a", "Cart.total")
	f.Cause, f.Message = "NumberFormatException", "Failed to load ApplicationContext for [WebMergedContextConfiguration@1f testClass = CartTest, locations = []]"
	f.Stack = "NumberFormatException\n\tat java.lang.Integer.parseInt(Integer.java:1)\n\tat java.lang.Integer.valueOf(Integer.java:2)\n\tat shop.CartTest.a(CartTest.java:1001)\n" +
		"\tat org.junit.Runner.run(Runner.java:3)\n\tSuppressed: AssertionError: the second\n"
	f.Output = strings.Join([]string{
		"total is 1050", "again", "again", `  .   ____          _            __ _ _`, " :: Spring Boot ::                (v3.4.1)",
		"2026-01-02T10:11:12.131Z  INFO 77 --- [shop] [           main] o.s.b.w.embedded.tomcat.TomcatWebServer  : Tomcat started",
		"2026-01-02T10:11:12.131Z  WARN 77 --- [shop] [           main] o.s.web.servlet.PageNotFound : No mapping for GET /carts",
		"10:11:12.131 [main] INFO shop.Cart -- \x1b[32mno coupon\x1b[0m", "SLF4J: No SLF4J providers were found.", "\tat org.junit.Printed.frame(Printed.java:4)",
		"unique-id: [engine:junit-jupiter]", "        View name = null", "discount = null", "WARNING: A Java agent has been loaded dynamically",
	}, "\n")
	checkText(t, p.review(t, "full", llm.Config{}, fakemodel.No(), p.fault(f)).reviewOf("Cart.total"),
		"```\ntotal is 1050\nagain\nWARN o.s.web.servlet.PageNotFound : No mapping for GET /carts\nINFO shop.Cart -- no coupon\ndiscount = null\n```",
		"ApplicationContext for […]", "Integer.parseInt", "!Integer.valueOf", "!org.junit", "Suppressed: AssertionError: the second")
}

// reviewing gives the reviews of one suspect another behaviour.
func reviewing(usual fakemodel.Behavior, label string, other fakemodel.Behavior) fakemodel.Behavior {
	return except(usual, "method_review", func(r fakemodel.Request) string {
		if r.Choices("method")[0] == label+"()" {
			return other(r)
		}
		return usual(r)
	})
}

func TestWhatTheModelNamesBecomesACandidate(t *testing.T) {
	labels := numbered(horizon+10, 5)
	for _, culprit := range []string{"Hidden.rate", labels[horizon+5]} {
		for name, behavior := range map[string]fakemodel.Behavior{
			"as unlisted":   except(knows(culprit), "failure_analysis", says(`{"behavior": "b", "causes": [], "methods": [], "unlisted": "shop.`+culprit+`(int)"}`)),
			"in a cause":    except(knows(culprit), "failure_analysis", says(`{"behavior": "b", "causes": ["Math.abs(x), CartTest.a or `+culprit+` may be wrong."], "methods": []}`)),
			"by a reviewer": reviewing(except(knows(culprit), "failure_analysis", fakemodel.No()), "C0.m1", says(`{"reason": "It only passes it on.", "verdict": "clean", "culprit": "`+culprit+`"}`)),
		} {
			p := newProject()
			fault := p.fault(p.failure("CartTest.a", labels...))
			p.method(culprit)
			o := p.review(t, "full", llm.Config{}, behavior, fault)
			checkEqual(t, name, append(ranking(o.Suspects), o.warnings...), distinct(append([]string{culprit}, labels...))...)
			if o.Suspects[0].Confidence < 0.66 || o.reviewOf("CartTest.a") != "" {
				t.Errorf("%s: got %+v", name, o.Suspects[0])
			}
		}
	}
}

func TestANameAloneMovesNothing(t *testing.T) {
	p := newProject()
	fault := p.fault(p.failure("CartTest.a", "Cart.total", "Cart.add"))
	p.method("Hidden.rate")
	o := p.review(t, "full", llm.Config{}, except(fakemodel.No(), "method_review", says(`{"reason": "r", "verdict": "clean", "culprit": "Hidden.rate"}`)), fault)
	checkEqual(t, "ranking", ranking(o.Suspects), "Cart.total", "Cart.add", "Hidden.rate")
	checkEqual(t, "confidences", mapped(o.Suspects, func(s rank.Suspect) float64 { return s.Confidence }), fault.Suspects[0].Confidence, fault.Suspects[1].Confidence, 0)
}

func TestResolve(t *testing.T) {
	p := newProject()
	c := &caseFile{inquiry: &inquiry{run: &run{Team: Team{Source: p}}}, fault: p.fault(p.failure("CartTest.a", "Cart.add", "Cart.Cart"))}
	overload := p.method("Cart.overload")
	overload.Name, overload.Parameters = "add", []string{"Item", "int"}
	p.method("Stock.take")
	for name, want := range map[string]string{
		"add": "Cart.add()", "`shop.Cart#add`": "Cart.add()", "Cart.add(Item,int)": "Cart.add(Item, int)", "Cart.add(item, 2)": "Cart.add()", "Cart.<init>": "Cart.Cart()",
		"Outer$Stock.take()": "Stock.take()", "take": "<nil>", "": "<nil>", "none": "<nil>", "Stock.add": "<nil>", "nothing to add": "<nil>",
	} {
		checkEqual(t, name, []string{fmt.Sprint(c.resolve(name))}, want)
	}
}

func TestAReviewerMayAskABoundedNumberOfTimes(t *testing.T) {
	p := newProject()
	f := p.failure("CartTest.a", "Cart.total", "Pricing.rate")
	p.method("Hidden.more")
	var watched []string
	p.team.Watch = func(_ context.Context, _ int, e *code.Element) []evidence.Values {
		watched = append(watched, e.String())
		return []evidence.Values{{Line: 1001, Before: []evidence.Variable{{Name: "sum", Value: "1050"}, {Name: "url", Value: `"db://me:hunter2@host"`}}}}
	}
	var prompts []string
	insatiable := func(r fakemodel.Request) string {
		if prompts = append(prompts, r.Prompt); !slices.Contains(r.Choices("verdict"), "unsure") {
			return fakemodel.Yes()(r)
		}
		return []string{
			`{"reason": "r", "verdict": "unsure", "open": "Pricing.rate", "valuesAt": 1001}`, `{"reason": "r", "verdict": "unsure", "open": "Hidden.more"}`,
		}[len(prompts)-1]
	}
	o := p.review(t, "full", llm.Config{}, reviewing(fakemodel.No(), "Cart.total", insatiable), p.fault(f))
	checkEqual(t, "watched", watched, "Cart.total()")
	if len(prompts) != mostAsks+1 || o.opinion(0).Verdict != Buggy || len(o.warnings) > 0 {
		t.Fatalf("got %+v and %q after %d prompts", o.opinion(0), o.warnings, len(prompts))
	}
	checkText(t, prompts[0], "!code of Pricing.rate", "!sum = 1050", `"valuesAt"`)
	checkText(t, prompts[1], "1001*?|     code of Pricing.rate", "As line 1001 of Cart.total() begins: sum = 1050", "!hunter2", "!code of Hidden.more")
	checkText(t, prompts[2], "code of Pricing.rate", "sum = 1050", "code of Hidden.more", "!unsure")
}

func TestAQuestionWithNoAnswerEndsTheAsking(t *testing.T) {
	p := newProject()
	vague := func(r fakemodel.Request) string {
		if slices.Contains(r.Choices("verdict"), "unsure") {
			return `{"reason": "r", "verdict": "unsure", "open": "Math.abs"}`
		}
		return fakemodel.No()(r)
	}
	o := p.review(t, "full", llm.Config{}, except(fakemodel.No(), "method_review", vague), p.fault(p.failure("CartTest.a", "Cart.total")))
	reviews := o.asked("method_review")
	checkEqual(t, "reviews and verdict", []int{len(reviews), int(o.opinion(0).Verdict)}, 2, int(Clean))
	// With no kept values and no leave to run a test, none are offered.
	checkText(t, reviews[0].Prompt, "!valuesAt")
	checkText(t, reviews[1].Prompt, "no source for Math.abs")
}

func TestTheTriageMayChooseNothing(t *testing.T) {
	p := newProject()
	none := says(`{"behavior": "It fails.", "causes": [], "methods": [], "unlisted": ""}`)
	o := p.review(t, "full", llm.Config{}, except(knows("C0.m0"), "failure_analysis", none), p.fault(p.failure("CartTest.a", numbered(30, 5)...)))
	if r := o.requests[0]; !strings.Contains(r.Prompt, "a list of none to") || r.Choices("method")[0] != "C0.m0()" || len(o.warnings) > 0 || o.SuspiciousClass != nil {
		t.Errorf("got %q and %+v for %+v", o.warnings, o.Review, r.Schema)
	}
}
