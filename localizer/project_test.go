package localizer_test

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// project is a copy of the example whose reports the test writes, so that no JVM is needed.
type project struct {
	*testing.T
	dir string
}

const (
	pricing  = "src/main/java/shop/Pricing.java"
	cartTest = "src/test/java/shop/CartTest.java"
)

func newProject(t *testing.T) project {
	testenv.Isolate(t)
	p := project{t, testenv.Shop(t)}
	// File times are coarse: old sources keep a report written now from seeming to be of the same moment.
	sources, _ := filepath.Glob(filepath.Join(p.dir, "src/*/java/shop/*.java"))
	for _, source := range sources {
		p.check(os.Chtimes(source, time.Time{}, time.Now().Add(-time.Hour)))
	}
	return p
}

func (p project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) write(path, text string) {
	p.Helper()
	path = filepath.Join(p.dir, path)
	p.check(os.MkdirAll(filepath.Dir(path), 0o755))
	p.check(os.WriteFile(path, []byte(text), 0o644))
}

func (p project) edit(path, old, replacement string) {
	p.Helper()
	testenv.Replace(p, filepath.Join(p.dir, path), old, replacement)
}

func (p project) report(name string, cases ...string) {
	p.Helper()
	p.write("target/surefire-reports/TEST-"+name+".xml", "<testsuite>"+strings.Join(cases, "")+"</testsuite>")
}

func (p project) git(args ...string) {
	p.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"}, args...)...)
	git.Dir = p.dir
	if out, err := git.CombinedOutput(); err != nil {
		p.Fatalf("git %s: %v\n%s", args, err, out)
	}
}

func (p project) localize(opts localizer.Options) *localizer.Result {
	p.Helper()
	result, err := localizer.Localize(p.Context(), p.dir, opts, nil)
	p.check(err)
	return result
}

func passed(class, name string) string {
	return fmt.Sprintf(`<testcase classname=%q name=%q/>`, class, name)
}

func failed(class, name, exception string, frames ...string) string {
	kind, message, _ := strings.Cut(exception, ": ")
	stack := strings.Join(append([]string{exception}, frames...), "\n\tat ")
	return fmt.Sprintf(`<testcase classname=%q name=%q><failure type=%q message="%s">%s</failure></testcase>`,
		class, name, kind, html.EscapeString(message), html.EscapeString(stack))
}

var (
	couponPasses = passed("shop.CartTest", "appliesCoupon")
	couponFails  = failed("shop.CartTest", "appliesCoupon", "java.lang.AssertionError: expected: <840> but was: <1050>",
		"shop.CartTest.appliesCoupon(CartTest.java:36)")
	itemFails = failed("shop.ItemTest", "multipliesByQuantity", "java.lang.ArithmeticException: overflow",
		"shop.Item.cost(Item.java:12)", "shop.ItemTest.multipliesByQuantity(ItemTest.java:11)")
	shippingFails = failed("shop.PricingTest", "shipsLargeOrdersFree(int, int)[2]", "java.lang.IllegalStateException: no rate",
		"shop.Pricing.shipping(Pricing.java:25)", "shop.PricingTest.shipsLargeOrdersFree(PricingTest.java:18)")
)
