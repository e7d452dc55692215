package agents

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

func TestPaperPrompts(t *testing.T) {
	p := newProject()
	p.method("CartTest.unusedHelper")
	p.method("Pricing.notRun")
	fault := p.fault(
		p.failure("CartTest.coupon", "BaseTest.fill", "Cart.total", "Pricing.round", "Pricing.discounted", "Pricing.shipping", "Log.write"),
		p.failure("CartTest.bigCoupon", "Cart.total", "Pricing.discounted"))
	behavior := except(knows("Pricing.round", "Pricing.discounted"), "top_method", says(`{"reason": "it divides first", "method": "Pricing.round()"}`))
	o := p.review(t, "paper", llm.Config{}, behavior, fault)

	checkEqual(t, "tasks", mapped(o.requests, func(r fakemodel.Request) string { return r.Task }),
		"test_behavior", "failure_analysis", "suspicious_class", "method_docs", "related_methods", "method_review", "method_review", "top_method")
	const behaviorText, cause, doc = "Scripted behavior of test behavior.", "Scripted causes of failure analysis.", "Scripted doc of method docs."
	for task, parts := range map[string][]string{
		"test_behavior":    {"Test Code Reviewer", "code of CartTest.coupon", "code of CartTest.bigCoupon", "code of BaseTest.fill", "!unusedHelper", "!message of", "!code of Cart.total"},
		"failure_analysis": {"Software Test Engineer", behaviorText, "code of CartTest.coupon", "message of CartTest.coupon", "at org.junit.Assert.fail", "output of CartTest.bigCoupon"},
		"suspicious_class": {"Software Architect", "message of CartTest.coupon", cause, "shop.Pricing: about Pricing", "shop.Cart: about Cart", "!Log", "!BaseTest", "!code of Pricing"},
		"method_docs":      {"Source Code Reviewer", "about Pricing", "code of Pricing.shipping", "doc of Pricing.shipping", "!notRun", "!Cart"},
		"related_methods":  {"Software Architect", "message of CartTest.coupon", cause, "about Pricing", "Pricing.shipping(): " + doc, "!code of Pricing"},
		"top_method":       {"Software Test Engineer", cause, "code of Pricing.round", "code of Pricing.discounted", "Scripted reason of method review.", "!shipping"},
	} {
		checkText(t, o.asked(task)[0].Prompt, parts...)
	}
	checkText(t, o.reviewOf("Pricing.round"), "Software Test Engineer", "message of CartTest.coupon", cause, "about Pricing", doc,
		"code of Pricing.round", "!code of Pricing.discounted", "!fact of", "!FAILS HERE", "!*|")
	checkEqual(t, "classes", o.asked("suspicious_class")[0].Choices("class"), "shop.Cart", "shop.Pricing")
	checkEqual(t, "methods", o.asked("related_methods")[0].Choices("method"), "Pricing.round()", "Pricing.discounted()", "Pricing.shipping()")

	checkEqual(t, "ranking", ranking(o.Suspects), "Pricing.round", "Pricing.discounted")
	checkEqual(t, "texts", []string{o.Behavior, o.Causes[0], o.SuspiciousClass.Name, o.opinion(0).Rationale, o.opinion(1).Rationale},
		behaviorText, cause, "shop.Pricing", "it divides first", "Scripted reason of method review.")
	checkEqual(t, "warnings", o.warnings)
}

func TestPaperTakesALoneSuspectWithoutAsking(t *testing.T) {
	p := newProject()
	// Both test classes accuse the same method.
	fault := p.fault(p.failure("CartTest.a", "Cart.total", "Pricing.discounted"), p.failure("ShopTest.b", "Pricing.discounted"))
	o := p.review(t, "paper", llm.Config{}, knows("Pricing.discounted"), fault)
	checkEqual(t, "ranking", ranking(o.Suspects), "Pricing.discounted")
	if len(o.asked("top_method")) > 0 || o.opinion(0).Verdict != Buggy || !o.used {
		t.Errorf("got %+v", o)
	}
}

func TestPaperWithTwoFailingTestClasses(t *testing.T) {
	p := newProject()
	fault := p.fault(p.failure("CartTest.a", "Cart.total", "Log.write"), p.failure("StockTest.b", "Log.write", "Stock.take"))
	behavior := except(knows("Cart.total", "Stock.take"), "top_method", knows("Stock.take"))
	o := p.review(t, "paper", llm.Config{}, behavior, fault)

	analyses := o.asked("failure_analysis")
	checkEqual(t, "requests", []int{len(o.requests), len(analyses), len(o.asked("top_method"))}, 13, 2, 1)
	checkText(t, analyses[0].Prompt, "CartTest.a", "!StockTest")
	checkText(t, analyses[1].Prompt, "StockTest.b", "!CartTest")
	checkEqual(t, "finalists", o.asked("top_method")[0].Choices("method"), "Cart.total()", "Stock.take()")
	checkEqual(t, "ranking", ranking(o.Suspects), "Stock.take", "Cart.total")
	checkText(t, o.SuspiciousClass.Name, "shop.Stock")
}

func TestPaperWithNoBuggyVerdict(t *testing.T) {
	p := newProject()
	fault := p.fault(p.failure("CartTest.a", "Cart.total", "Pricing.discounted"))
	o := p.review(t, "paper", llm.Config{}, fakemodel.No(), fault)
	checkEqual(t, "ranking", ranking(o.Suspects), ranking(fault.Suspects)...)
	checkEqual(t, "verdicts", []Verdict{o.opinion(0).Verdict, o.opinion(1).Verdict}, Clean, Unreviewed)
	checkText(t, strings.Join(o.warnings, "\n"), "judged no method buggy")
}

func TestPaperWithNoTrace(t *testing.T) {
	p := newProject()
	f := p.failure("CartTest.a")
	f.Trace = nil
	f.Reached = []code.Reach{{Element: p.method("CartTest.fill")}, {Element: p.method("Cart.total")}}
	f.Frames[0] = append([]evidence.Frame{{Element: p.method("Pricing.discounted")}}, f.Frames[0]...)
	o := p.review(t, "paper", llm.Config{}, knows("Cart.total"), p.fault(f))
	checkText(t, o.asked("test_behavior")[0].Prompt, "code of CartTest.fill")
	checkEqual(t, "classes", o.asked("suspicious_class")[0].Choices("class"), "shop.Pricing", "shop.Cart")
	checkEqual(t, "ranking", ranking(o.Suspects), "Cart.total")
}

func TestPaperLimits(t *testing.T) {
	p := newProject()
	// The first ten classes are only half covered, but C0 is on the stack.
	for i := range 10 {
		p.method(fmt.Sprintf("C%d.notRun", i))
	}
	var failures []*evidence.Failure
	for i := range 7 {
		f := p.failure(fmt.Sprintf("CartTest.t%d", i), numbered(60, 1)...)
		f.Frames = append(f.Frames, []evidence.Frame{{Element: p.method("C0.m0")}})
		f.Output = strings.Repeat("noise\n", 1000) + "last words"
		failures = append(failures, f)
	}
	p.docs[p.method("C0.m0")] = strings.Repeat("word ", 500)
	o := p.review(t, "paper", llm.Config{}, knows("C0.m0"), p.fault(failures...))

	analysis := o.asked("failure_analysis")[0].Prompt
	checkText(t, analysis, "CartTest.t4", "!CartTest.t5", "last words")
	classes := o.asked("suspicious_class")[0].Choices("class")
	checkText(t, strings.Join(classes, " ")+" ", "shop.C0 ", "shop.C59 ", "!shop.C1 ", "!shop.C9 ")
	checkEqual(t, "classes, lines of output of two tokens, and words of doc",
		[]int{len(classes), strings.Count(analysis, "noise") / paperTests, strings.Count(o.asked("method_docs")[0].Prompt, "word")}, 51, 99, 100)
}

func TestADocThatQuotesTheCodeIsDropped(t *testing.T) {
	p := newProject()
	quotes := says(`{"docs": [{"method": "Cart.total()", "doc": "void total() {"}]}`)
	o := p.review(t, "paper", llm.Config{}, except(fakemodel.Yes(), "method_docs", quotes), p.fault(p.failure("CartTest.a", "Cart.total")))
	checkText(t, o.asked("related_methods")[0].Prompt, "Cart.total(): doc of Cart.total")
}
