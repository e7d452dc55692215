package localizer_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// fixing returns a model that blames a suspect, and gives a fix for one line and then a patch for it.
func fixing(t *testing.T, label string, line int, fix, patch string) (localizer.Model, *fakemodel.Server) {
	knows := fakemodel.Knows(fakemodel.Method{Label: label})
	server := fakemodel.Start(func(r fakemodel.Request) string {
		switch {
		case r.Task == "patch":
			return fmt.Sprintf(`{"reason": "Another way.", "edits": [{"line": %d, "code": %q}]}`, line, patch)
		case r.Task == "method_review" && r.Choices("method")[0] == label:
			return fmt.Sprintf(`{"reason": "It is wrong.", "verdict": "buggy", "line": %d, "fix": %q}`, line, fix)
		case r.Task == "top_method":
			// The comparisons leave the rank to the trial.
			return fakemodel.No()(r)
		}
		return knows(r)
	})
	t.Cleanup(server.Close)
	// Ports come round again, and the name keeps one model's kept answers from another.
	return localizer.Model{Name: fix + patch, BaseURL: server.URL}, server
}

func promptOf(server *fakemodel.Server, task string) (prompts string) {
	for _, r := range server.Requests() {
		if r.Task == task {
			prompts += r.Prompt
		}
	}
	return prompts
}

func (p project) runTests() {
	p.Helper()
	maven := exec.Command("mvn", "-B", "-q", "test", "-Dmaven.test.failure.ignore")
	maven.Dir = p.dir
	if out, err := maven.CombinedOutput(); err != nil {
		p.Fatalf("%v\n%s", err, out)
	}
}

func suspectCalled(t *testing.T, r *localizer.Result, label string) localizer.Suspect {
	t.Helper()
	i := slices.IndexFunc(r.Faults[0].Suspects, func(s localizer.Suspect) bool { return s.Label == label })
	if i < 0 {
		t.Fatalf("%s is no suspect of %+v", label, r)
	}
	return r.Faults[0].Suspects[i]
}

func TestAModelsFixIsTried(t *testing.T) {
	const total, right = "Cart.total()", "return Pricing.discounted(subtotal(), coupon);"
	p := newProject(t)
	p.edit(pricing, "amount * (coupon.percent() / 100)", "amount * coupon.percent() / 100")
	// No small edit mends this.
	p.edit("src/main/java/shop/Cart.java", right, "return subtotal();")
	p.runTests()
	opts := localizer.Options{Rerun: true, Values: true, Experiments: true, Budget: 2 * time.Second}
	fix := func() *localizer.Mend {
		mend, err := localizer.Fix(t.Context(), p.dir, opts, nil)
		p.check(err)
		return mend
	}

	t.Run("only when a fix is asked for", func(t *testing.T) {
		opts.Model, _ = fixing(t, total, 31, right, "")
		if s := suspectCalled(t, p.localize(opts), total); s.Fix != right || s.FixVerdict != localizer.OutcomeUntried || s.Proof != nil {
			t.Errorf("got %+v", s)
		}
	})
	opts.Experiments = false

	t.Run("a reviewer has a test run for values", func(t *testing.T) {
		server := fakemodel.Start(func(r fakemodel.Request) string {
			if r.Task != "method_review" || r.Choices("method")[0] != total || !slices.Contains(r.Choices("verdict"), "unsure") {
				return fakemodel.No()(r)
			}
			return `{"reason": "More is needed.", "verdict": "unsure", "open": "CartTest.appliesCoupon", "valuesAt": 36}`
		})
		defer server.Close()
		opts.Model = localizer.Model{Name: "curious", BaseURL: server.URL}
		warnings := p.localize(opts).Warnings
		if prompts := promptOf(server, "method_review"); !strings.Contains(prompts, "As line 36 of CartTest.appliesCoupon() begins: ") || !strings.Contains(prompts, "cart.coupon = ") {
			t.Errorf("warned %q, and asked:\n%s", warnings, prompts)
		}
	})

	t.Run("a wrong one is no proof", func(t *testing.T) {
		var server *fakemodel.Server
		opts.Model, server = fixing(t, total, 31, "return 840;", "return 841;")
		mend := fix()
		if s := suspectCalled(t, mend.Result, total); mend.Diff != "" || mend.Result.Faults[0].Proof != nil || s.Proof != nil || s.Fix != "return 841;" || s.FixVerdict != localizer.OutcomeFailing {
			t.Errorf("got %q and %+v, with warnings %q", mend.Diff, s, mend.Result.Warnings)
		}
		if prompt := promptOf(server, "patch"); !strings.Contains(prompt, "but other tests fail") || !strings.Contains(prompt, "but was: <840>") {
			t.Errorf("asked:\n%s", prompt)
		}
	})

	t.Run("a right one decides the rank", func(t *testing.T) {
		var server *fakemodel.Server
		opts.Model, server = fixing(t, total, 31, "return discountedTotal();", right)
		mend := fix()
		first := mend.Result.Faults[0].Suspects[0]
		if first.Label != total || first.Confidence < 0.89 || first.Proof == nil || first.FixVerdict != localizer.OutcomeFixed || first.Rationale == "" ||
			!strings.Contains(mend.Diff, "\n+        "+right+"\n") || mend.Passed < 7 {
			t.Errorf("got %q and %+v, with warnings %q", mend.Diff, first, mend.Result.Warnings)
		}
		if prompt := promptOf(server, "patch"); !strings.Contains(prompt, "does not compile") || !strings.Contains(prompt, "cannot find symbol") {
			t.Errorf("asked:\n%s", prompt)
		}
		if text, err := os.ReadFile(filepath.Join(p.dir, first.Path)); err != nil || strings.Contains(string(text), right) {
			t.Errorf("the user's file is now %s (%v)", text, err)
		}
	})
}

func TestAModelsFixOfAResourceIsProved(t *testing.T) {
	testenv.Slow(t)
	p := newProject(t)
	p.edit(pricing, "amount * (coupon.percent() / 100)", `amount * coupon.percent() / Integer.parseInt(java.util.ResourceBundle.getBundle("rates").getString("whole"))`)
	p.write("src/main/resources/rates.properties", "currency=EUR\nwhole=37\n")
	p.runTests()
	model, _ := fixing(t, "rates.properties: whole", 2, "whole=100", "")
	mend, err := localizer.Fix(t.Context(), p.dir, localizer.Options{Model: model, Budget: 2 * time.Second}, nil)
	p.check(err)
	if first := mend.Result.Faults[0].Suspects[0]; first.Kind != localizer.KindResource || first.Proof == nil || !strings.Contains(mend.Diff, "\n+whole=100\n") {
		t.Errorf("got %q and %+v, with warnings %q", mend.Diff, first, mend.Result.Warnings)
	}
}
