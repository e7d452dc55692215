package main

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
)

type outcome struct {
	code           int
	stdout, stderr string
}

func cli(t *testing.T, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	code := execute(t.Context(), root)
	return outcome{code, stdout.String(), stderr.String()}
}

// expect checks the exit code, and that stdout and stderr together hold each text.
func (o outcome) expect(t *testing.T, code int, texts ...string) outcome {
	t.Helper()
	if o.code != code {
		t.Fatalf("exit code %d, want %d\n%s%s", o.code, code, o.stdout, o.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(o.stdout+o.stderr, text) {
			t.Errorf("no %q in:\n%s%s", text, o.stdout, o.stderr)
		}
	}
	return o
}

func (o outcome) result(t *testing.T) *localizer.Result {
	t.Helper()
	var result localizer.Result
	if err := json.Unmarshal([]byte(o.stdout), &result); err != nil {
		t.Fatalf("%v in:\n%s%s", err, o.stdout, o.stderr)
	}
	return &result
}

func expectTracedFault(t *testing.T, result *localizer.Result) {
	t.Helper()
	if !slices.Contains(result.Evidence, "trace") || len(result.Faults) != 1 || result.Faults[0].Suspects[0].Method != "discounted" {
		t.Fatalf("want Pricing.discounted first, from a trace, got %+v", result)
	}
}

// mvnTest runs the tests as a user would. They fail.
func mvnTest(t *testing.T, dir string) {
	t.Helper()
	mvn := exec.Command("mvn", "-B", "test")
	mvn.Dir = dir
	if out, _ := mvn.CombinedOutput(); !bytes.Contains(out, []byte("There are test failures")) {
		t.Fatalf("mvn test did not fail as it should:\n%s", out)
	}
}

func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// closedServer returns the URL of a server of ours that has stopped.
func closedServer() string {
	server := httptest.NewServer(nil)
	server.Close()
	return server.URL
}

func TestWrongUsage(t *testing.T) {
	testenv.Isolate(t)
	empty, blank := t.TempDir(), filepath.Join(t.TempDir(), "TEST-blank.xml")
	if err := os.WriteFile(blank, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		args []string
		text string
	}{
		{[]string{"locat"}, `unknown command "locat"`},
		{[]string{"locate", "--format", "xml"}, "use one of text, json, markdown, sarif"},
		{[]string{"locate", "--formula", "jaccard"}, "barinel, dstar, ochiai, op2, tarantula"},
		{[]string{"locate", "--top", "-1", empty}, "0 or more"},
		{[]string{"locate", "--faults", "-1", empty}, "--faults must be 0 or more"},
		{[]string{"locate", "a", "b"}, "at most 1"},
		{[]string{"locate", filepath.Join(empty, "absent")}, "absent"},
		{[]string{"locate", "--rerun", "never", empty}, "run the tests first"},
		{[]string{"locate", empty}, "pom.xml"},
		{[]string{"locate", "--reports", "absent.xml", empty}, "absent.xml"},
		{[]string{"reports"}, "at least 1"},
		{[]string{"reports", empty}, "no test reports"},
		{[]string{"reports", blank}, "TEST-blank.xml"},
		{[]string{"locate", "--reports", blank, empty}, "no test reports"},
		{[]string{"run"}, "at least 1"},
	} {
		t.Run(test.text, func(t *testing.T) {
			if out := cli(t, test.args...).expect(t, 2, test.text); out.stdout != "" {
				t.Errorf("stdout holds %q", out.stdout)
			}
		})
	}
}

func TestLocateFromNothing(t *testing.T) {
	testenv.Isolate(t)
	shop := testenv.Shop(t)
	cli(t, "locate", shop).expect(t, 0,
		"1 of 18 tests failed",
		"#1  Pricing.discounted(int, Coupon)  src/main/java/shop/Pricing.java:12",
		"15 | discount = amount * (coupon.percent() / 100);",
		"discounted(1050, Coupon) returned 1050")

	first := cli(t, "locate", "--rerun", "never", "--format", "json", shop).expect(t, 0)
	expectTracedFault(t, first.result(t))
	if again := cli(t, "locate", "--format", "json", shop); again != first {
		t.Errorf("a second run, which has every trace, differs:\n%s", cmp.Diff(first, again, cmp.AllowUnexported(outcome{})))
	}
	for formula, want := range map[string]float64{"barinel": 0.5, "dstar": 1, "op2": 1 - 1./18} {
		top := cli(t, "locate", "--formula", formula, "--format", "json", shop).result(t).Faults[0].Suspects[0]
		if top.Method != "redeem" || top.Score != want {
			t.Errorf("%s puts %s first with %v, want redeem with %v", formula, top.Method, top.Score, want)
		}
	}
	cli(t, "locate", "--format", "markdown", shop).expect(t, 0, "#### 1. `Pricing.discounted(int, Coupon)`")
	cli(t, "locate", "--format", "sarif", shop).expect(t, 0, `"2.1.0"`, "src/main/java/shop/Pricing.java")
	cli(t, "reports", shop).expect(t, 0, "FAILED shop.CartTest.appliesCoupon", "at shop.CartTest.appliesCoupon(CartTest.java:36)")
	cli(t, "doctor", shop).expect(t, 0, "ok    JDK", "ok    tracer", "4 reports with 18 tests, 1 failed")
	cli(t, "doctor", t.TempDir()).expect(t, 1, "MEND  build", "ok    JDK")

	t.Run("unreachable model", func(t *testing.T) {
		t.Setenv("AGENTFL_MODEL", "absent")
		t.Setenv("AGENTFL_BASE_URL", closedServer())
		out := cli(t, "locate", "--format", "json", shop).expect(t, 0, "warning:", "AGENTFL_BASE_URL")
		expectTracedFault(t, out.result(t))
		if slices.Contains(out.result(t).Evidence, "agents") {
			t.Error("the evidence lists agents that gave no answer")
		}
		cli(t, "doctor", shop).expect(t, 1, "MEND  model")
	})
}

func TestLocateAfterTheUsersBuild(t *testing.T) {
	testenv.Isolate(t)
	shop := testenv.Shop(t)
	mvnTest(t, shop)
	untraced := cli(t, "locate", "--rerun", "never", "--top", "0", "--format", "json", shop).result(t)
	if diff := cmp.Diff([]string{"report"}, untraced.Evidence); diff != "" {
		t.Error(diff)
	}
	if !slices.ContainsFunc(untraced.Faults[0].Suspects, func(s localizer.Suspect) bool { return s.Method == "discounted" }) {
		t.Error("the calls in source do not lead to Pricing.discounted")
	}

	t.Run("no JDK", func(t *testing.T) {
		t.Setenv("PATH", t.TempDir())
		t.Setenv("JAVA_HOME", "")
		cli(t, "locate", shop).expect(t, 0, "could not be traced", "JDK", "#1 ")
	})

	before := snapshot(t, shop)
	traced := cli(t, "locate", "--format", "json", shop).expect(t, 0, "Tracing 1 failed test class", "0 of 17 passing tests").result(t)
	expectTracedFault(t, traced)
	if diff := cmp.Diff(before, snapshot(t, shop)); diff != "" {
		t.Errorf("the re-run changed the project:\n%s", diff)
	}

	pricing := filepath.Join(shop, "src/main/java/shop/Pricing.java")
	t.Run("build that fails", func(t *testing.T) {
		testenv.Replace(t, pricing, "int discount = 0;", "int discount = 0")
		cli(t, "locate", shop).expect(t, 0, "The build failed", "Pricing.java:13", "from before the build broke", "#1 ")
		testenv.Replace(t, pricing, "int discount = 0", "int discount = 0;")
	})
	t.Run("failure that passes on the re-run", func(t *testing.T) {
		testenv.Replace(t, pricing, "(coupon.percent() / 100)", "coupon.percent() / 100")
		cli(t, "locate", shop).expect(t, 0, "0 of 18 tests failed (1 fixed since the last report)")
	})
}

func TestRun(t *testing.T) {
	testenv.Isolate(t)
	t.Chdir(testenv.Shop(t))
	out := cli(t, "run", "--format", "json", "--", "mvn", "-B", "test").expect(t, 1, "BUILD FAILURE")
	expectTracedFault(t, out.result(t))
	if again := cli(t, "locate", "--format", "json"); again.stdout != out.stdout || again.stderr != "" {
		t.Errorf("locate did not take the traces of the run as they are:\n%s%s", again.stdout, again.stderr)
	}
	cli(t, "run", "--", "sh", "-c", "exit 7").expect(t, 7, "wrote no test report")
	cli(t, "run", "--", "no-such-program").expect(t, 127, "no-such-program")
}

func TestExperiments(t *testing.T) {
	testenv.Isolate(t)
	shop := testenv.Shop(t)
	pricing := filepath.Join(shop, "src/main/java/shop/Pricing.java")
	testenv.Replace(t, pricing, "(coupon.percent() / 100)", "coupon.percent() / 100")
	testenv.Replace(t, pricing, "amount >= FREE_SHIPPING_FROM", "amount > FREE_SHIPPING_FROM")
	const cure = `Changing line 22 to "if (amount == 0 || amount >= FREE_SHIPPING_FROM) {" makes the test pass, and breaks none of 5`
	cli(t, "locate", "--experiments", "on", shop).expect(t, 0, "#1  Pricing.shipping(int)", cure, "traces, experiments.")
	cli(t, "locate", "--experiments", "on", "--rerun", "never", shop).expect(t, 0, cure)
	if off := cli(t, "locate", shop); strings.Contains(off.stdout, "makes the test pass") || strings.Contains(off.stdout, "experiments") {
		t.Errorf("experiments count although they are off:\n%s", off.stdout)
	}
}
