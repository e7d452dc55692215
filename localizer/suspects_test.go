package localizer_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	settings = "src/main/resources/application.properties"
	page     = "src/main/resources/templates/cart/view.html"
	order    = "src/main/java/shop/Order.java"
)

// newApplication adds to the example what a framework would read, and commits it all.
func newApplication(t *testing.T) project {
	p := newProject(t)
	p.write(settings, "# Sizes\nshop.page-size=20\nshop.currency=EUR\n")
	p.write("src/main/resources/application.yml", "shop:\n  mail:\n    sender: shop@example.invalid\n    retries: 3\n")
	p.write(page, "<html>\n<body>\n  <h1 th:text=\"#{cart.title}\"></h1>\n  <p th:text=\"${cart.total}\"></p>\n</body>\n</html>\n")
	p.write(order, `package shop;

@Entity
class Order {
    static final int MOST_ITEMS = 50;

    @Size(max = 30)
    String customer;

    interface Repository {
        @Query("select o from Order o")
        Order findByCustomer(String customer);

        long count();
    }
}
`)
	p.git("init", "--initial-branch=main")
	p.git("add", ".")
	p.git("commit", "-m", "start")
	return p
}

func contextFails(class, name, cause string) string {
	return failed(class, name, "java.lang.IllegalStateException: Failed to load ApplicationContext for [Merged@1f testClass = "+class+", classes = [shop.App]]",
		"org.framework.Loader.load(Loader.java:1)\nCaused by: org.framework.BeanException: "+cause, "org.framework.Beans.make(Beans.java:2)")
}

func TestAnEditOfAnyKindIsASuspectWithItsDiff(t *testing.T) {
	for _, test := range []struct {
		path, old, replacement string
		kind                   localizer.Kind
		label                  string
		line                   int
	}{
		{settings, "=20", "=many", localizer.KindResource, "application.properties: shop.page-size", 2},
		{settings, "shop.page-size=20\n", "", localizer.KindResource, "application.properties: shop.page-size", 2},
		{"src/main/resources/application.yml", "3", "x", localizer.KindResource, "application.yml: shop.mail.retries", 4},
		{page, "cart.total", "cart.sum", localizer.KindResource, `view.html: <p th:text="${cart.sum}"></p>`, 4},
		{"pom.xml", "5.14.4", "5.1.0", localizer.KindBuild, "pom.xml: junit-jupiter", 17},
		{order, "= 50", "= 5", localizer.KindField, "Order.MOST_ITEMS", 5},
		{order, "max = 30", "max = 3", localizer.KindField, "Order.customer", 7},
		{order, "@Entity\n", "", localizer.KindClass, "Order", 3},
		{order, "from Order", "from Orders", localizer.KindMethod, "Repository.findByCustomer(String)", 11},
		{order, "findByCustomer", "findByClient", localizer.KindMethod, "Repository.findByClient(String)", 12},
		{order, "\n        long count();\n", "", localizer.KindMethod, "Repository.count()", 13},
	} {
		for _, baseline := range []string{"git", "the last pass"} {
			t.Run(test.label+" against "+baseline, func(t *testing.T) {
				p := newApplication(t)
				if baseline != "git" {
					p.check(os.RemoveAll(filepath.Join(p.dir, ".git")))
					p.report("a", couponPasses)
					p.localize(localizer.Options{})
				}
				before, err := os.ReadFile(filepath.Join(p.dir, test.path))
				p.check(err)
				p.edit(test.path, test.old, test.replacement)
				p.report("a", contextFails("shop.CartTest", "appliesCoupon", "it went wrong"))
				result := p.localize(localizer.Options{Changes: true})
				first := result.Faults[0].Suspects[0]
				if first.Label != test.label || first.Kind != test.kind || first.Path != test.path || first.Line > test.line+1 ||
					test.replacement != "" && !slices.Equal(first.SuspectLines, []int{test.line}) {
					t.Errorf("the first suspect is %+v", first)
				}
				if inFile := test.kind == localizer.KindResource || test.kind == localizer.KindBuild; inFile != (first.Class+first.Method == "") {
					t.Errorf("its class and method are %q and %q", first.Class, first.Method)
				}
				p.write("edit.patch", "--- a/"+test.path+"\n+++ b/"+test.path+"\n"+first.Edit[max(strings.Index(first.Edit, "@@"), 0):])
				p.git("apply", "--reverse", "--unidiff-zero", "edit.patch")
				if undone, err := os.ReadFile(filepath.Join(p.dir, test.path)); err != nil || string(undone) != string(before) {
					t.Errorf("undoing its diff does not give the old text (%v):\n%s", err, first.Edit)
				}
			})
		}
	}
}

func TestAResultHoldsNoSecretOfTheSettings(t *testing.T) {
	p := newApplication(t)
	key := strings.Repeat("MIIE", 16)
	p.edit(settings, "=20", "=many\ndb.password=hunter2")
	p.write("src/main/resources/mail.xml", "<mail>\n<password>opensesame</password>\n"+key+"\n</mail>\n")
	p.report("a", contextFails("shop.CartTest", "appliesCoupon", "refused hunter3 and opensesam"))
	data, err := json.Marshal(p.localize(localizer.Options{Changes: true}))
	p.check(err)
	if text := string(data); !strings.Contains(text, "db.password=[masked]") ||
		slices.ContainsFunc([]string{"hunter2", "opensesame", key[:20]}, func(secret string) bool { return strings.Contains(text, secret) }) {
		t.Errorf("got %s", text)
	}
}

func TestCommentsInResourcesAreNoEdits(t *testing.T) {
	p := newApplication(t)
	p.edit(settings, "# Sizes", "# How much is shown")
	p.edit(page, "<body>", "<body>\n<!-- The\ncart -->")
	p.report("a", couponFails)
	if result := p.localize(localizer.Options{Changes: true}); slices.Contains(result.Evidence, "changes") || result.AlsoChanged != nil {
		t.Errorf("got the evidence %v, and %v", result.Evidence, result.AlsoChanged)
	}
}

func TestEditsOfTheBranchAndOfTheWorkTreeCountTogether(t *testing.T) {
	p := newApplication(t)
	p.git("checkout", "-b", "work")
	p.edit(pricing, "amount - discount", "amount + discount")
	p.git("commit", "-am", "step")
	p.edit("src/main/java/shop/Cart.java", "items.add(item);", "items.add(item); System.out.println();")
	p.edit(settings, "EUR", "CHF")
	p.report("a", couponFails)
	result := p.localize(localizer.Options{Changes: true, Top: 2})
	var got []string
	for _, s := range result.Faults[0].Suspects {
		got = append(got, s.Method+": "+s.Facts[0])
	}
	if slices.Sort(got); !slices.Equal(got, []string{"add: Changed since the last commit", "discounted: Changed on this branch"}) {
		t.Errorf("got %q", got)
	}
	if want := []localizer.Step{{Label: "application.properties: shop.currency", Path: settings, Line: 3}}; !slices.Equal(result.AlsoChanged, want) {
		t.Errorf("also changed: %v", result.AlsoChanged)
	}
}

func TestAMessageLeadsToWhatItNames(t *testing.T) {
	for cause, want := range map[string]string{
		`Exception evaluating expression (template: "cart/view" - line 4, col 6)`:     `view.html: <p th:text="${cart.total}"></p>`,
		"Failed to bind properties under 'shop.mail.retries' to int":                  "application.yml: shop.mail.retries",
		"Could not resolve placeholder 'shop.page-sizes'":                             "application.properties: shop.page-size",
		"Could not create query for findByCustomer":                                   "Repository.findByCustomer(String)",
		"Method <shop.Item.cost()> calls method <System.exit(int)> in (Item.java:12)": "Item.cost()",
	} {
		p := newApplication(t)
		p.report("a", contextFails("shop.AppTest", "starts", cause))
		if got := firstSuspects(p.localize(localizer.Options{})); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q, want %q", cause, got, want)
		}
	}
}

func TestOneRootCauseIsOneFault(t *testing.T) {
	p := newApplication(t)
	const echo = "java.lang.IllegalStateException: ApplicationContext failure threshold (1) exceeded: skipping repeated attempt to load context for " +
		"[Merged@2e testClass = shop.CartTest, classes = [shop.App]]"
	p.report("a", failed("shop.CartTest", "appliesCoupon", echo), contextFails("shop.CartTest", "sumsItems", "No qualifying bean"),
		contextFails("shop.PricingTest", "shipsLargeOrdersFree", "No qualifying bean"))
	faults := p.localize(localizer.Options{}).Faults
	if want := (localizer.RootCause{Type: "org.framework.BeanException", Message: "No qualifying bean"}); len(faults) != 1 || faults[0].RootCause == nil || *faults[0].RootCause != want {
		t.Errorf("got %+v", faults)
	}
}

func TestOneThrowSiteIsOneFault(t *testing.T) {
	p := newProject(t)
	var cases []string
	p.write("src/main/java/shop/Rate.java", "package shop;\nclass Rate {\nRate() { throw new IllegalStateException(); }\n}")
	for _, name := range strings.Fields("Book Pen Lamp Desk Chair") {
		p.write("src/main/java/shop/"+name+".java", fmt.Sprintf("package shop;\nclass %s {\nstatic void price%[1]s() { new Rate(); }\n}", name))
		p.write("src/test/java/shop/"+name+"Test.java", fmt.Sprintf("package shop;\nclass %sTest {\n@Test void price%[1]s() { %[1]s.price%[1]s(); }\n}", name))
		cases = append(cases, failed("shop."+name+"Test", "price"+name, "java.lang.IllegalStateException: "+name, "shop.Rate.<init>(Rate.java:3)",
			fmt.Sprintf("shop.%s.price%[1]s(%[1]s.java:3)", name), fmt.Sprintf("shop.%sTest.price%[1]s(%[1]sTest.java:3)", name)))
	}
	p.report("a", cases...)
	if got := firstSuspects(p.localize(localizer.Options{})); !slices.Equal(got, []string{"Rate.Rate()"}) {
		t.Errorf("got %q", got)
	}
}

func TestConfidenceLeavesRoomForWhatCannotBeFollowed(t *testing.T) {
	unexplained := func(prepare func(project), frames ...string) float64 {
		p := newApplication(t)
		prepare(p)
		frames = append(frames, "shop.Item.cost(Item.java:12)", "shop.ItemTest.multipliesByQuantity(ItemTest.java:11)")
		p.report("a", failed("shop.ItemTest", "multipliesByQuantity", "java.lang.ArithmeticException: overflow", frames...))
		fault := p.localize(localizer.Options{Changes: true}).Faults[0]
		sum := fault.Unexplained
		for _, s := range fault.Suspects {
			sum += s.Confidence
		}
		if math.Abs(sum-1) > 0.005 {
			t.Errorf("the chances add up to %v", sum)
		}
		return fault.Unexplained
	}
	plain := unexplained(func(project) {})
	deleted := unexplained(func(p project) { p.check(os.Remove(filepath.Join(p.dir, page))) })
	scala := unexplained(func(p project) {
		p.write("src/main/scala/shop/Money.scala", "package shop")
		p.git("add", ".")
		p.git("commit", "-m", "step")
	}, "shop.Money.times(Money.scala:3)")
	if plain <= 0 || plain > 0.25 || deleted < 0.5 || scala < 0.5 {
		t.Errorf("unexplained is %v, with a deleted file %v, and through Scala %v", plain, deleted, scala)
	}
}
