package rank

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

func shuffle[T any](random *rand.Rand, items []T) {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

func mustRank(t testing.TB, e *evidence.Evidence) []Fault {
	t.Helper()
	faults, err := Faults(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	return faults
}

// signalOf returns a signal of each element, in the first fault.
func signalOf(t *testing.T, e *evidence.Evidence, name string, elements ...*code.Element) (values []float64) {
	t.Helper()
	accounts, _ := mustRank(t, e)[0].Explain(t.Context(), elements)
	for _, account := range accounts {
		values = append(values, account.Signals[name])
	}
	return values
}

func TestSharingAFootprintChangesNothing(t *testing.T) {
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 1))
		shared := generate(random, 1+random.IntN(5), random.IntN(10), 30, 1+random.IntN(15))
		apart := *shared
		originals := shared.Failures
		shared.Failures, apart.Failures = nil, nil
		for _, f := range originals {
			for range 1 + random.IntN(4) {
				row, twin := *f, *f
				twin.Footprint = new(*f.Footprint)
				shared.Failures, apart.Failures = append(shared.Failures, &row), append(apart.Failures, &twin)
			}
		}
		if !slices.EqualFunc(mustRank(t, shared), mustRank(t, &apart), func(a, b Fault) bool {
			return len(a.Failures) == len(b.Failures) && slices.Equal(a.Suspects, b.Suspects)
		}) {
			t.Fatalf("seed %d: the rankings differ", seed)
		}
	}
}

func TestCancellingEndsRankingAndExplaining(t *testing.T) {
	e := generate(rand.New(rand.NewPCG(1, 2)), 3, 3, 30, 10)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Faults(ctx, e); !errors.Is(err, context.Canceled) {
		t.Errorf("ranking gave %v", err)
	}
	fault := mustRank(t, e)[0]
	if _, err := fault.Explain(ctx, Elements(fault.Suspects)); !errors.Is(err, context.Canceled) {
		t.Errorf("explaining gave %v", err)
	}
	if accounts, err := fault.Explain(t.Context(), Elements(fault.Suspects)); err != nil || len(accounts[0].Facts) == 0 {
		t.Errorf("after a cancelled call, got %v and %v", accounts, err)
	}
}

func TestRankingProperties(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		e := generate(random, 1+random.IntN(5), random.IntN(10), 30, 1+random.IntN(15))
		faults := mustRank(t, e)

		var placed []*evidence.Failure
		for _, fault := range faults {
			placed = append(placed, fault.Failures...)
			accounts, _ := fault.Explain(t.Context(), Elements(fault.Suspects))
			sum := fault.Unexplained
			for i, s := range fault.Suspects {
				sum += s.Confidence
				if i > 0 && s.Score > fault.Suspects[i-1].Score || len(accounts[i].Facts) == 0 {
					t.Fatalf("seed %d: suspect %d is out of order or has no fact: %+v", seed, i, s)
				}
			}
			if !(math.Abs(sum-1) < 1e-9) {
				t.Fatalf("seed %d: the confidences add up to %v", seed, sum)
			}
		}
		if len(placed) != len(e.Failures) || slices.ContainsFunc(e.Failures, func(f *evidence.Failure) bool { return !slices.Contains(placed, f) }) {
			t.Fatalf("seed %d: not every failure is in exactly one fault", seed)
		}

		shuffle(random, e.Passing)
		for _, f := range e.Failures {
			shuffle(random, f.Trace.Runs)
		}
		sameSuspect := func(a, b Suspect) bool { return a.Element == b.Element && a.Score == b.Score }
		if !slices.EqualFunc(faults, mustRank(t, e), func(a, b Fault) bool { return slices.EqualFunc(a.Suspects, b.Suspects, sameSuspect) }) {
			t.Fatalf("seed %d: the order of the traces changed the ranking", seed)
		}
	}
}

func TestWords(t *testing.T) {
	for _, test := range []struct{ got, want []string }{
		{words("testParseXMLFile_utf8"), []string{"8", "file", "parse", "utf", "xml"}},
		{words("größeÄndern"), []string{"größe", "ändern"}},
		{stems("appliesCoupons"), stems("applyCoupon")},
		{classWords("a.b.CartTestCase$1"), []string{"cart"}},
		{classWords("Base64IT"), []string{"64", "base"}},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestTheAssertionsValueIsRecognized(t *testing.T) {
	for _, test := range []struct {
		message, recorded string
		same              bool
	}{
		{"expected: <840> but was: <1050>", "1050", true},
		{"expected: <840> but was: <1050>", "840", false},
		{"expected: <840> but was: <>", "", false},
		{"total expected:<a[b]c> but was:<a[x]c>", `"axc"`, true},
		{"expected:<...ng te[x]t> but was:<...ng te[s]t>", `"a long test"`, true},
		{"expected: java.lang.Long@1f<1> but was: java.lang.Integer@2e<1>", "1", true},
		{"expected [RED] but found [BLUE]", "Colour.BLUE", true},
		{"expected [5] but found [5]", "1.5", false},
		{"\nexpected: \"a\"\n but was: \"b\\c\"", `"b\\c"`, true},
		{"\nExpected: is <3L>\n     but: was <4L>", "4", true},
		{"expected: <a> but was: <abcdef>", `"abc"...(length 6)`, true},
		{"\nExpecting value to be true but was false", "false", true},
		{"expected: not <null>", "null", true},
		{"connection refused", "null", false},
	} {
		actual, ok := actualValue(&evidence.Failure{Message: test.message})
		if got := ok && sameValue(test.recorded, actual); got != test.same {
			t.Errorf("%q against %s: got %v, reading %q", test.message, test.recorded, got, actual)
		}
	}
}

func TestTheWrongValueIsFollowedToItsSource(t *testing.T) {
	class := &code.Class{Name: "A"}
	test := &code.Element{Test: true, Class: &code.Class{Name: "ATest", Test: true}, Name: "test"}
	trace := &evidence.Trace{}
	bodies := map[*code.Element]code.Body{}
	call := func(name string, caller *code.Element, start, end int64, returned string) *code.Element {
		m := &code.Element{Class: class, Name: name}
		bodies[m] = code.Body{}
		detail := &evidence.Detail{Count: 1, First: start, Last: start, Callers: []*code.Element{caller}, Calls: []evidence.Call{{Returned: returned, End: end}}}
		trace.Runs = append(trace.Runs, &evidence.Run{Element: m, Detail: detail})
		return m
	}
	earlier := call("earlier", test, 1, 2, "7")
	outer := call("outer", test, 3, 10, "7")
	inner := call("inner", outer, 4, 7, "7")
	call("innermost", inner, 5, 6, "3")
	call("log", outer, 8, 9, "")

	failure := &evidence.Failure{Message: "expected: <6> but was: <7>", Footprint: &evidence.Footprint{Trace: trace}}
	e := &evidence.Evidence{Failures: []*evidence.Failure{failure}, Bodies: bodies}
	if got := signalOf(t, e, "wrongValueSource", earlier, outer, inner); !slices.Equal(got, []float64{0, 0, 1}) {
		t.Errorf("got %v, want only inner", got)
	}

	linesOnly := &evidence.Trace{Runs: []*evidence.Run{{Element: inner}}}
	e.Failures = append(e.Failures, &evidence.Failure{Footprint: &evidence.Footprint{Trace: linesOnly}})
	if got := signalOf(t, e, "wrongValueSource", inner); got[0] != 1 {
		t.Errorf("a trace of lines alone made it %v", got[0])
	}
}

func TestRareWordsMakeCodeLikeATest(t *testing.T) {
	f := &evidence.Footprint{}
	e := &evidence.Evidence{Failures: []*evidence.Failure{{Footprint: f}}, Bodies: map[*code.Element]code.Body{}}
	method := func(text string, test bool) *code.Element {
		m := &code.Element{Test: test, Class: &code.Class{Test: test}}
		e.Bodies[m], f.Reached = code.Body{Text: text}, append(f.Reached, code.Reach{Element: m})
		return m
	}
	rare, common := method("return escapeQuotes(text);", false), method("return text;", false)
	method("return trim(text);", false)
	unrelated, helper := method("count++;", false), method("quoted text", true)
	f.Test, e.Edits = method("assertEquals(x, quoted(TEXT_1));", true), evidence.Edits{helper: {}}

	got := signalOf(t, e, "testWords", rare, common, unrelated, helper)
	if got[0] <= got[1] || got[1] <= 0 || got[0] > 1 || got[2]+got[3] != 0 {
		t.Errorf("a rare word, a common one, none and test code give %v", got)
	}
}
