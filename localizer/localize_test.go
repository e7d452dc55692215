package localizer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func firstSuspects(r *localizer.Result) []string {
	var labels []string
	for _, fault := range r.Faults {
		if len(fault.Suspects) == 0 {
			labels = append(labels, "")
		} else {
			labels = append(labels, fault.Suspects[0].Label)
		}
	}
	slices.Sort(labels)
	return labels
}

func TestReportsAlone(t *testing.T) {
	for name, test := range map[string]struct {
		prepare func(project)
		total   int
		first   []string
		warning string
	}{
		"green": {
			prepare: func(p project) { p.report("a", couponPasses) },
			total:   1,
		},
		"two faults": {
			prepare: func(p project) { p.report("a", itemFails, shippingFails) },
			total:   2, first: []string{"Item.cost()", "Pricing.shipping(int)"},
		},
		"one fault in two test classes": {
			prepare: func(p project) {
				p.report("a", itemFails, failed("shop.CartTest", "sumsItems", "java.lang.ArithmeticException: overflow",
					"shop.Item.cost(Item.java:12)", "shop.Cart.subtotal(Cart.java:26)", "shop.Cart.total(Cart.java:31)", "shop.CartTest.sumsItems(CartTest.java:22)"))
			},
			total: 2, first: []string{"Item.cost()"},
		},
		"half-written report": {
			prepare: func(p project) {
				p.write("target/surefire-reports/TEST-cut.xml", "<testsuite>"+itemFails+"<testcase na")
			},
			total: 1, first: []string{"Item.cost()"}, warning: "TEST-cut.xml",
		},
		"source that does not parse": {
			prepare: func(p project) {
				p.edit(pricing, "int discount = 0;", "int discount = = ;")
				p.report("a", shippingFails)
			},
			total: 1, first: []string{"Pricing.shipping(int)"}, warning: pricing,
		},
		"lines that moved after the run": {
			prepare: func(p project) {
				p.edit(pricing, "package shop;", "package shop;"+strings.Repeat("\n", 30))
				p.report("a", failed("shop.ItemTest", "rejectsZeroQuantity", "java.lang.Error: x", "shop.Pricing.shipping(Pricing.java:25)"))
			},
			total: 1, first: []string{"Pricing.shipping(int)"},
		},
		"deleted test class": {
			prepare: func(p project) {
				p.report("a", couponPasses)
				p.report("gone", passed("shop.GoneTest", "b"), failed("shop.GoneTest", "a", "java.lang.Error: x", "shop.GoneTest.a(GoneTest.java:3)"))
			},
			total: 1, warning: "no longer exist, in target/surefire-reports/TEST-gone.xml",
		},
		"deleted test class beside another language's failure": {
			prepare: func(p project) {
				p.report("all", failed("shop.GoneTest", "a", "java.lang.Error: x", "shop.GoneTest.a(GoneTest.java:3)"),
					failed("shop.GroovyTest", "a", "java.lang.Error: y", "shop.GroovyTest.a(GroovyTest.groovy:3)"))
			},
			total: 1, first: []string{""}, warning: "no longer exist",
		},
		"deleted test class that passed": {
			prepare: func(p project) {
				p.write("target/test-classes/shop/CartTest.class", "")
				p.report("a", couponPasses)
				p.report("gone", passed("shop.GoneTest", "a"), passed("shop.GoneTest", "b"))
			},
			total: 1, warning: "no longer exist, in target/surefire-reports/TEST-gone.xml",
		},
		"failure of a class from a jar, in a package of ours": {
			prepare: func(p project) {
				p.write("target/test-classes/shop/CartTest.class", "")
				p.report("a", passed("shop.GoneTest", "a"), failed("shop.SharedTest", "a", "java.lang.Error: x"))
			},
			total: 1, first: []string{""}, warning: "no Java or Kotlin source",
		},
		"passing tests with no Java source": {
			prepare: func(p project) {
				p.write("target/test-classes/shop/GroovyTest.class", "")
				p.report("a", passed("shop.GroovyTest", "a"), passed("org.tck.FromAJarTest", "a"), passed("shop.A display name", "a"))
			},
			total: 3,
		},
		"renamed test method": {
			prepare: func(p project) {
				p.report("a", couponPasses, failed("shop.CartTest", "old", "java.lang.Error: x", "shop.CartTest.old(CartTest.java:36)"))
			},
			total: 1, warning: "no longer exist",
		},
		"another language": {
			prepare: func(p project) { p.report("a", failed("tests.test_cart", "test_total", "AssertionError: 1 != 2")) },
			total:   1, first: []string{""}, warning: "No other language is indexed",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			test.prepare(p)
			result := p.localize(localizer.Options{})
			if result.Tests.Total != test.total {
				t.Errorf("%d tests, want %d", result.Tests.Total, test.total)
			}
			if diff := cmp.Diff(test.first, firstSuspects(result)); diff != "" {
				t.Errorf("first suspects (-want +got):\n%s", diff)
			}
			if warnings := strings.Join(result.Warnings, "\n"); !strings.Contains(warnings, test.warning) || test.warning == "" && warnings != "" {
				t.Errorf("warnings are %q, want %q", warnings, test.warning)
			}
			if diff := cmp.Diff(result, p.localize(localizer.Options{})); diff != "" {
				t.Errorf("equal input gave another result:\n%s", diff)
			}
		})
	}
}

func TestRecentEdits(t *testing.T) {
	breakPricing := func(p project) { p.edit(pricing, "amount - discount", "amount + discount") }
	commit := func(p project) {
		p.git("add", "src")
		p.git("commit", "-m", "step")
	}
	repository := func(p project) {
		p.git("init", "--initial-branch=main")
		commit(p)
	}
	greenRun := func(p project) {
		p.report("a", couponPasses)
		p.localize(localizer.Options{})
	}
	type step = func(project)
	const discounted = "Pricing.discounted(int, Coupon): "
	for name, test := range map[string]struct {
		steps []step
		want  string
	}{
		"since the last pass": {[]step{greenRun, breakPricing}, discounted + "Changed since this test last passed"},
		"a pass outranks git": {[]step{repository, breakPricing, greenRun}, ""},
		"working tree":        {[]step{repository, breakPricing}, discounted + "Changed since the last commit"},
		"branch": {
			[]step{repository, func(p project) { p.git("checkout", "-b", "work") }, breakPricing, commit},
			discounted + "Changed on this branch",
		},
		"test helper": {
			[]step{greenRun, func(p project) { p.edit(cartTest, `"pen", 50`, `"pen", 60`) }},
			"CartTest.bookAndPen(): Changed since this test last passed",
		},
		"comment":           {[]step{repository, func(p project) { p.edit(pricing, "int discount = 0;", "int discount = 0; // cents") }}, ""},
		"nothing committed": {[]step{func(p project) { p.git("init") }}, ""},
		"no history":        {[]step{breakPricing}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			for _, step := range test.steps {
				step(p)
			}
			p.report("a", couponFails)
			result := p.localize(localizer.Options{Changes: true})
			var got string
			if top := result.Faults[0].Suspects[0]; slices.Contains(result.Evidence, "changes") {
				got = top.Label + ": " + top.Facts[0]
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if off := p.localize(localizer.Options{}); slices.Contains(off.Evidence, "changes") {
				t.Error("edits counted although they are turned off")
			}
		})
	}
}
