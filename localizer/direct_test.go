package localizer_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

const (
	coupon        = "shop.CartTest:appliesCoupon"
	rightDiscount = "amount * coupon.percent() / 100"
	wrongDiscount = "amount * (coupon.percent() / 100)"
)

// clicked is the example, with tests that are run from an editor's gutter.
type clicked struct {
	project
	testenv.Gutter
	option string
}

var tracerCache string

func newClicked(t *testing.T) clicked {
	p := newProject(t)
	// The tracer is built once, and without asking the build tool for ASM.
	if tracerCache != "" {
		p.check(os.CopyFS(filepath.Join(os.Getenv("AGENTFL_CACHE_DIR"), "tracer"), os.DirFS(tracerCache)))
	}
	_, err := trace.Jar(t.Context(), func(context.Context, string, string, string) (string, error) {
		return testenv.Libraries(t, "asm")[0], nil
	})
	p.check(err)
	c := clicked{project: p, Gutter: testenv.Gutter{T: t, Dir: p.dir}}
	c.option, err = localizer.JVMOption(t.Context(), p.dir, localizer.Options{})
	p.check(err)
	return c
}

func (c clicked) click(selection string, options ...string) {
	c.Helper()
	c.Run(selection, append(options, "-XX:TieredStopAtLevel=1", c.option)...)
}

// expect localizes with no re-run, and checks the counts and the failed tests, each of which must have a trace.
func (c clicked) expect(counts string, failures ...string) *localizer.Result {
	c.Helper()
	r := c.localize(localizer.Options{})
	var got []string
	for _, f := range r.Faults {
		for _, t := range f.FailedTests {
			got = append(got, t.Name)
		}
	}
	if slices.Sort(got); r.Tests.String() != counts || !slices.Equal(got, failures) {
		c.Fatalf("%s: %q, want %s: %q; warnings: %q", r.Tests, got, counts, failures, r.Warnings)
	}
	return r
}

func (c clicked) expectTraced(r *localizer.Result) {
	c.Helper()
	if len(r.Warnings) > 0 || slices.ContainsFunc(r.Faults, func(f localizer.Fault) bool { return f.Untraced }) {
		c.Fatalf("evidence %q, warnings %q", r.Evidence, r.Warnings)
	}
}

func TestDirectRuns(t *testing.T) {
	// One cache holds the tracer for all.
	newClicked(t)
	tracerCache = filepath.Join(os.Getenv("AGENTFL_CACHE_DIR"), "tracer")
	defer func() { tracerCache = "" }()
	for name, test := range map[string]func(clicked){
		"need no report":                  needNoReport,
		"replace only their own results":  replaceOnlyTheirOwn,
		"replace rows":                    replaceRows,
		"tell of set-up and exits":        tellOfSetUp,
		"count once beside reports":       countOnce,
		"outlast their own reports":       outlastTheirReports,
		"are proved with no build":        areProved,
		"are a base for verify":           areVerified,
		"reach a watcher":                 reachAWatcher,
		"of other projects are left out":  ofOthersAreLeftOut,
		"come from a command with no XML": comeFromACommand,
	} {
		t.Run(name, func(t *testing.T) { test(newClicked(t)) })
	}
}

func needNoReport(c clicked) {
	// The option is older than these classes.
	c.write("src/main/java/shop/Till.java", `package shop;
public class Till {
  public static int parse(String price) {
    try { return Integer.parseInt(price); }
    catch (NumberFormatException e) { throw new Jam(e); }
  }
  static class Jam extends RuntimeException {
    Jam(Throwable cause) { super(cause); }
    @Override public String getMessage() { return pad("jammed\nfor good"); }
    static String pad(String text) { return text; }
  }
}`)
	c.write("src/test/java/shop/TillTest.java", `package shop;
class TillTest {
  @org.junit.jupiter.api.Test void readsCents() { Till.parse("1.5"); }
}`)
	c.Compile()
	c.click("shop.TillTest")
	r := c.expect("1 of 1 test failed", "readsCents")
	c.expectTraced(r)
	f := r.Faults[0]
	if test := f.FailedTests[0]; test.Type != "shop.Till$Jam" || test.Message != "jammed\nfor good" || f.RootCause == nil ||
		f.RootCause.Type != "java.lang.NumberFormatException" || f.Suspects[0].Method != "parse" {
		c.Errorf("the fault is %+v", f)
	}
	if slices.ContainsFunc(f.Suspects, func(s localizer.Suspect) bool { return s.Method == "pad" }) {
		c.Error("the tracer's own call of getMessage counts for the test")
	}

	c.check(os.Remove(filepath.Join(c.dir, "src/test/java/shop/TillTest.java")))
	c.click(coupon)
	c.expectTraced(c.expect("1 of 1 test failed", "appliesCoupon"))
}

func replaceOnlyTheirOwn(c clicked) {
	sumsFails := failed("shop.CartTest", "sumsItems", "java.lang.AssertionError: no", "shop.CartTest.sumsItems(CartTest.java:22)")
	c.report("shop.CartTest", couponPasses, sumsFails, passed("shop.CartTest", "startsEmpty"))
	c.Compile()
	c.click(coupon)
	// A file that is taken in twice counts once.
	file := cached("inbox-v1/*.trace")
	data, err := os.ReadFile(file)
	c.check(err)
	c.expect("2 of 3 tests failed", "appliesCoupon", "sumsItems")
	c.check(os.WriteFile(file, data, 0o600))
	c.expect("2 of 3 tests failed", "appliesCoupon", "sumsItems")
	c.click("shop.CartTest:sumsItems")
	if r := c.expect("1 of 3 tests failed", "appliesCoupon"); r.Fixed != 1 {
		c.Errorf("%d fixed", r.Fixed)
	}

	// A newer report wins, and what it replaced stays gone after a clean build.
	c.report("shop.CartTest", couponPasses)
	c.check(os.Chtimes(filepath.Join(c.dir, "target/surefire-reports/TEST-shop.CartTest.xml"), time.Time{}, time.Now().Add(time.Minute)))
	c.expect("0 of 2 tests failed")
	c.check(os.RemoveAll(filepath.Join(c.dir, "target")))
	c.expect("0 of 1 test failed")

	// A run that is taken in after an edit is of the old code.
	c.click(coupon)
	c.edit(cartTest, "@Test\n    void appliesCoupon", "@Test @org.junit.jupiter.api.Disabled\n    void appliesCoupon")
	if r := c.expect("1 of 2 tests failed", "appliesCoupon"); !r.Outdated || !r.Faults[0].Untraced {
		c.Errorf("outdated: %v, untraced: %v", r.Outdated, r.Faults[0].Untraced)
	}
	c.Compile()
	c.click("shop.CartTest")
	c.expect("0 of 6 tests failed, 1 skipped")
}

func replaceRows(c clicked) {
	const couponTest = "src/test/java/shop/CouponTest.java"
	const row = "[engine:junit-jupiter]/[class:shop.CouponTest]/[test-template:needsItsMinimum(int, boolean)]/[test-template-invocation:#%d]"
	c.edit(couponTest, `"499, false", "500, true", "501, true"`, `"499, true", "500, true", "501, false"`)
	c.Compile()
	c.click("shop.CouponTest")
	c.expectTraced(c.expect("2 of 5 tests failed", "needsItsMinimum(int, boolean)[1]", "needsItsMinimum(int, boolean)[3]"))
	c.edit(couponTest, `"499, true", "500, true", "501, false"`, `"499, false", "500, true"`)
	c.Compile()
	c.click(fmt.Sprintf(row, 1))
	c.expect("1 of 5 tests failed", "needsItsMinimum(int, boolean)[3]")
	c.click("shop.CouponTest:needsItsMinimum(int,boolean)")
	c.expect("0 of 4 tests failed")
}

func tellOfSetUp(c clicked) {
	c.write("src/test/java/shop/OddTest.java", `package shop;
import org.junit.jupiter.api.*;
class OddTest {
  @BeforeAll static void open() { if (Boolean.getBoolean("shut")) new Coupon("BAD", -1, 0); }
  @Test void sells() { if (Boolean.getBoolean("exit")) System.exit(0); if (Boolean.getBoolean("stop")) Runtime.getRuntime().halt(0); }
}`)
	c.Compile()
	c.click("shop.OddTest", "-Dshut=true")
	c.expectTraced(c.expect("1 of 1 test failed", ""))
	c.click("shop.OddTest:sells", "-Dexit=true")
	if r := c.expect("1 of 1 test failed", "sells"); r.Status != localizer.StatusCrashed {
		c.Errorf("status %s", r.Status)
	}
	c.click("shop.OddTest:sells")
	// This is what the debugger's stop button does.
	c.click("shop.OddTest:sells", "-Dstop=true")
	c.expect("0 of 1 test failed")
}

func countOnce(c clicked) {
	mvn := exec.CommandContext(c.Context(), "mvn", "--batch-mode", "--quiet", "test", "-DargLine="+c.option)
	mvn.Dir = c.dir
	if out, _ := mvn.CombinedOutput(); !strings.Contains(string(out), "Tests run: 18, Failures: 1") {
		c.Fatalf("Maven said:\n%s", out)
	}
	c.expectTraced(c.expect("1 of 18 tests failed", "appliesCoupon"))
	c.Compile()
	c.click("shop.CouponTest")
	c.click(coupon)
	c.expectTraced(c.expect("1 of 18 tests failed", "appliesCoupon"))
}

// neotest-java deletes its reports as soon as it has read them, and the server may be quicker.
func outlastTheirReports(c clicked) {
	builds := countBuilds(c.project.T, "mvn")
	c.Compile()
	java := exec.CommandContext(c.Context(), "java", c.option, "-jar", testenv.Libraries(c, "console")[0], "execute",
		"-cp", "bin/main"+string(os.PathListSeparator)+"bin/test", "-c", "shop.CartTest", "--reports-dir=target/junit-reports/1")
	java.Dir = c.dir
	_ = java.Run() // A test fails.
	c.expectTraced(c.expect("1 of 6 tests failed", "appliesCoupon()"))
	c.check(os.RemoveAll(filepath.Join(c.dir, "target")))
	c.expectTraced(c.expect("1 of 6 tests failed", "appliesCoupon()"))
	if r := c.localize(localizer.Options{Rerun: true, Values: true}); !hasValues(r) || builds() > 0 {
		c.Errorf("after %d builds, the suspects are %+v", builds(), r.Faults[0].Suspects)
	}
}

func hasValues(r *localizer.Result) bool {
	return slices.ContainsFunc(r.Faults[0].Suspects, func(s localizer.Suspect) bool { return len(s.Values) > 0 })
}

func areProved(c clicked) {
	builds := countBuilds(c.project.T, "mvn")
	c.edit(pricing, wrongDiscount, rightDiscount)
	c.edit(cartTest, "Cart cart = bookAndPen();\n        cart.redeem(new Coupon(\"SPRING\"",
		"Cart cart = bookAndPen(); new java.io.File(System.getProperty(\"marks\"), \"ran\").mkdir(); new java.io.File(\"ran\").mkdir();\n        cart.redeem(new Coupon(\"SPRING\"")
	c.git("init")
	c.git("add", ".")
	c.git("commit", "-m", "Start")
	c.edit(pricing, rightDiscount, wrongDiscount)
	c.edit(pricing, "return 495;", "return 490 + 5;")
	c.Compile()
	// A trial must not wait for a debugger, write the user's coverage, or write to their folders.
	coverage, ran := filepath.Join(c.TempDir(), "jacoco.exec"), filepath.Join(c.dir, "ran")
	c.click(coupon, "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0", "-Dmarks="+c.dir,
		"-javaagent:"+testenv.Libraries(c, "jacoco")[0]+"=includes=shop.*,destfile="+coverage)
	c.check(os.Remove(coverage))
	c.check(os.Remove(ran))
	c.expectTraced(c.expect("1 of 1 test failed", "appliesCoupon"))

	prove := func(wantBuilds int) {
		c.Helper()
		c.check(os.RemoveAll(cached("trials-*")))
		r := c.localize(localizer.Options{Rerun: true, Changes: true, Prove: true, Values: true})
		first := r.Faults[0].Suspects[0]
		if first.Method != "discounted" || first.Proof == nil || len(first.Values) == 0 || builds() != wantBuilds || len(r.Warnings) > 0 {
			c.Fatalf("after %d builds, the first suspect is %+v; warnings: %q", builds(), first, r.Warnings)
		}
	}
	prove(0)
	for _, path := range []string{coverage, ran} {
		if _, err := os.Stat(path); err == nil {
			c.Errorf("a trial wrote %s", path)
		}
	}
	// Classes that were compiled after the run may be of other source. The build's launch is kept in turn.
	c.Compile()
	prove(1)
	prove(1)
}

// A change that cures the one test that was clicked must not pass for a fix while it breaks another.
func areVerified(c clicked) {
	c.Compile()
	c.click(coupon)
	c.expect("1 of 1 test failed", "appliesCoupon")
	c.edit(pricing, wrongDiscount, rightDiscount)
	c.edit("src/main/java/shop/Coupon.java", "percent > 100", "percent > 101")
	// The server's re-run does not take away what is verified against.
	if r := c.localize(localizer.Options{Rerun: true}); r.Status != localizer.StatusPassing || r.Fixed != 1 {
		c.Errorf("%s, %d fixed; warnings: %q", r.Status, r.Fixed, r.Warnings)
	}
	v, err := localizer.Verify(c.Context(), c.dir, nil, localizer.Options{Rerun: true}, nil)
	if c.check(err); v.Verdict != localizer.OutcomeBroke || len(v.Fixed) != 1 || v.Passed != 17 {
		c.Errorf("the verdict is %+v", v)
	}
}

// cached returns a file of the project's folder in the cache, or "".
func cached(pattern string) string {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("AGENTFL_CACHE_DIR"), "workspaces", "*", pattern))
	return append(paths, "")[0]
}

func reachAWatcher(c clicked) {
	c.Compile()
	w := c.watch(localizer.Options{})
	w.until(localizer.StateIdle)
	failing := func(n int) {
		c.Helper()
		w.untilUpdate(func(u localizer.Update) bool { return u.State == localizer.StateDone && u.Result.Tests.Failed == n })
	}
	c.click(coupon)
	failing(1)
	w.Clear()
	w.until(localizer.StateIdle)
	c.check(os.RemoveAll(os.Getenv("AGENTFL_CACHE_DIR")))
	c.click(coupon)
	failing(1)
	c.edit(pricing, wrongDiscount, rightDiscount)
	c.Compile()
	c.click(coupon)
	// The watcher hears of a run that another process takes in.
	c.expect("0 of 1 test failed")
	failing(0)
}

func ofOthersAreLeftOut(c clicked) {
	other := testenv.Gutter{T: c, Dir: testenv.Shop(c)}
	other.Compile()
	other.Run(coupon, c.option)
	c.report("shop.CartTest", couponPasses)
	c.check(os.Chtimes(filepath.Join(c.dir, "target/surefire-reports/TEST-shop.CartTest.xml"), time.Time{}, time.Now().Add(-time.Minute)))
	c.expect("0 of 1 test failed")
}

func comeFromACommand(c clicked) {
	c.check(os.Remove(filepath.Join(c.dir, "pom.xml")))
	c.Compile()
	console := []string{"java", "-jar", testenv.Libraries(c, "console")[0], "execute", "-cp", "bin/main" + string(os.PathListSeparator) + "bin/test", "-c", "shop.CartTest"}
	// Where both options reach one JVM, its results count once.
	code, r, err := localizer.Run(c.Context(), c.dir, localizer.Command{Args: slices.Insert(slices.Clone(console), 1, c.option)}, localizer.Options{}, nil)
	c.check(err)
	if c.expectTraced(r); code != 1 || r.Tests.String() != "1 of 6 tests failed" {
		c.Fatalf("exit code %d, %s", code, r.Tests)
	}

	// Its values are read with no build file, from the class path that the launcher gave the tests.
	java := exec.CommandContext(c.Context(), console[0], slices.Insert(console[1:], 0, c.option)...)
	java.Dir = c.dir
	_ = java.Run() // A test fails.
	r = c.localize(localizer.Options{Rerun: true, Values: true})
	if c.expectTraced(r); !hasValues(r) {
		c.Errorf("no suspect has values: %+v", r.Faults[0].Suspects)
	}
}
