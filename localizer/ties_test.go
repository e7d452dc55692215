package localizer_test

import (
	"slices"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const ownerPages = `package shop;

@RequestMapping("/owners")
class OwnerPages {
    static final int PAGE_SIZE = 5;

    @Value("${shop.currency}")
    String currency;

    @GetMapping("/{id}/visits")
    String visits(int id) {
        return "cart/view" + PAGE_SIZE + currency;
    }

    @GetMapping("/{id}/invoice")
    String bills(int id) {
        return "";
    }
}
`

// factsOf fails a test that has this body, and returns the facts of each suspect by its label.
func factsOf(p project, body, exception string) map[string][]string {
	p.write("src/main/java/shop/OwnerPages.java", ownerPages)
	p.write("src/test/java/shop/WebTest.java", "package shop;\nclass WebTest {\n@Test void works() {\n"+body+"\n}\n}")
	p.report("a", failed("shop.WebTest", "works", exception, "shop.WebTest.works(WebTest.java:4)"))
	facts := map[string][]string{}
	for _, s := range p.localize(localizer.Options{}).Faults[0].Suspects {
		facts[s.Label] = s.Facts
	}
	return facts
}

func TestWhatNeverRanIsTiedToTheFailure(t *testing.T) {
	const visits, notFound = `mvc.perform(get("/owners/7/visits?page=2"));`, "java.lang.AssertionError: Status expected:<200> but was:<404>"
	for _, test := range []struct{ name, body, exception, label, fact string }{
		{"a route", visits, notFound, "OwnerPages.visits(int)", `Its path fits "/owners/7/visits", which the failed test asks for`},
		{"a slip in a route", `get("/owners/7/invoices");`, notFound, "OwnerPages.bills(int)", `Has "/invoice", which the failure or its test spells a little differently`},
		{"a constant", "new OwnerPages().visits(1);", notFound, "OwnerPages.PAGE_SIZE", "Used by OwnerPages.visits(int), on line 12"},
		{"a setting behind a field", "new OwnerPages().visits(1);", notFound, "application.properties: shop.currency", "Used by OwnerPages.visits(int), on line 12"},
		{"a template", "new OwnerPages().visits(1);", notFound, `view.html: <p th:text="${cart.total}"></p>`, "Its file is used by OwnerPages.visits(int), on line 12"},
		{"a value", "", "java.lang.AssertionError: expected: <CHF> but was: <EUR>", "application.properties: shop.currency", `Shares "EUR" with the failure's message`},
	} {
		t.Run(test.name, func(t *testing.T) {
			if facts := factsOf(newApplication(t), test.body, test.exception); !slices.Contains(facts[test.label], test.fact) {
				t.Errorf("got %q", facts)
			}
		})
	}
}

func TestWhatNothingTiesIsNoSuspect(t *testing.T) {
	facts := factsOf(newApplication(t), `get("/owners/7/visits");`, "java.lang.AssertionError: Status expected:<200> but was:<404>")
	for _, label := range []string{"Order.MOST_ITEMS", "application.properties: shop.page-size", "Repository.count()", "application.yml: shop.mail.retries"} {
		if facts[label] != nil {
			t.Errorf("%s is a suspect, with %q", label, facts[label])
		}
	}
}
