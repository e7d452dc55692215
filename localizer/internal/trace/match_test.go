package trace

import (
	"slices"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// TestMatch covers what the runs of TestFrameworks do not: reports of another run than the traces.
func TestMatch(t *testing.T) {
	class := &scope{class: "a.T", display: "T"}
	jupiter := func(method, legacy, display string, outcome Outcome) *Trace {
		return &Trace{Class: "a.T", Method: method, Outcome: outcome, scope: &scope{parent: class, method: method, legacy: legacy, display: display}}
	}
	testNG := func(legacy string) *Trace {
		return &Trace{Class: "a.T", Method: "m", scope: &scope{method: "m", legacy: legacy, display: "m"}}
	}
	loadedFrom := func(origin string) *Trace {
		trace := jupiter("m", "m()", "m()", Passed)
		trace.Runs = []Run{{Method: &Method{Class: "a.T", Origin: origin}}}
		return trace
	}
	inherited := func(heir string) *Trace {
		nested := &scope{parent: &scope{class: heir}, class: "a.T$In"}
		return &Trace{Class: "a.T$In", Method: "m", scope: &scope{parent: nested, method: "m", legacy: "m()"}}
	}
	under := func(heir string, test testrun.Test) testrun.Test {
		test.Class, test.Suite = "a.T$In", heir
		return test
	}
	passed := func(name string) testrun.Test { return testrun.Test{Class: "a.T", Name: name} }
	failed := func(name, frame string) testrun.Test {
		chain := []testrun.Throwable{{Frames: []testrun.Frame{{Method: frame}}}}
		return testrun.Test{Class: "a.T", Name: name, Status: testrun.Failed, Failure: &testrun.Failure{Chain: chain}}
	}
	tests := []struct {
		name   string
		traces []*Trace
		tests  []testrun.Test
		want   []int // indexes of traces; -1 for none
	}{
		{"a row that did not run", []*Trace{jupiter("m", "m(int)[1]", "[1] 5", Passed)},
			[]testrun.Test{passed("m(int)[2]"), passed("[2] 6"), passed("other")}, []int{-1, -1, -1}},
		{"overloads", []*Trace{jupiter("m", "m(int)[1]", "[1] 5", Passed), jupiter("m", "m(long)[1]", "[1] 5", Passed)},
			[]testrun.Test{passed("m(long)[1]"), passed("m{int}[1]")}, []int{1, 0}},
		{"a twin that passes this time", []*Trace{jupiter("m", "", "[1] a", Passed), jupiter("n", "", "[1] a", Passed)},
			[]testrun.Test{passed("[1] a"), failed("[1] a", "n")}, []int{0, 1}},
		{"a retry", []*Trace{jupiter("m", "m()", "m()", Failed), jupiter("m", "m()", "m()", Passed)},
			[]testrun.Test{{Class: "a.T", Name: "m", Status: testrun.Flaky}}, []int{1}},
		{"arguments that change", []*Trace{jupiter("m", "", "[1] X@1f", Passed), jupiter("m", "", "[2] 10:31", Passed)},
			[]testrun.Test{passed("[2] 10:30"), passed("[1] X@7ab3")}, []int{1, 0}},
		{"characters that XML forbids", []*Trace{jupiter("m", "", "a\x01", Passed), jupiter("m", "", "b\x02", Passed)},
			[]testrun.Test{passed("b?"), passed("a&amp#1;")}, []int{1, 0}},
		{"other spellings of the class", []*Trace{jupiter("m", "", "m()", Passed), jupiter("n", "", "n()", Passed)},
			[]testrun.Test{{Class: "a.T(jdk17)", Name: "m"}, {Class: "T", Name: "n"}, {Class: "b.T", Name: "m"}}, []int{0, 1, -1}},
		{"TestNG's rows", []*Trace{testNG("m[1, \x00]"), testNG("m[11, \x00]"), testNG("m[2, \x00]")},
			[]testrun.Test{passed("m[11, x](0)"), passed("m[2](2, x)"), passed("m[3, x]")}, []int{1, 2, -1}},
		{"one class in two modules", []*Trace{loadedFrom("/cache/copy/p/web/target/test-classes")},
			[]testrun.Test{{Class: "a.T", Name: "m", Run: &testrun.Run{Module: "/p/web/api"}}, {Class: "a.T", Name: "m", Run: &testrun.Run{Module: "/p/web"}}},
			[]int{-1, 0}},
		{"a module known only by name", []*Trace{loadedFrom("/p/api/target/test-classes"), loadedFrom("/p/web/target/test-classes")},
			[]testrun.Test{{Class: "a.T", Name: "m", Run: &testrun.Run{ModuleName: "web"}}, {Class: "a.T", Name: "m", Run: &testrun.Run{ModuleName: "api"}}},
			[]int{1, 0}},
		{"a twin that fails in a lambda", []*Trace{jupiter("m", "", "[1] a", Failed), jupiter("n$x", "", "[1] a", Failed)},
			[]testrun.Test{failed("[1] a", "lambda$n$x$0"), failed("[1] a", "other")}, []int{1, 0}},
		{"a pass of another heir", []*Trace{inherited("a.B")},
			[]testrun.Test{under("a.A", failed("m", "m")), under("a.B", passed("m"))}, []int{-1, 0}},
		{"a pass of one of two unnamed heirs", []*Trace{inherited("a.B")},
			[]testrun.Test{under("", failed("m()", "m")), under("", passed("m()"))}, []int{-1, 0}},
		{"braces for parentheses", []*Trace{jupiter("", "", "Going 3 km (by day)", Passed)}, []testrun.Test{passed("Going 3 km {by day}")}, []int{0}},
		{"empty names", []*Trace{jupiter("m", "m(int)[1]", "[1] 5", Passed), jupiter("m", "m(int)[2]", "[2] 6", Failed)},
			[]testrun.Test{failed("", "m"), passed("")}, []int{1, 0}},
		{"a class's failure and a pass", []*Trace{jupiter("m", "m()", "m()", Passed)}, []testrun.Test{failed("", "x")}, []int{-1}},
		{"failed set-up", []*Trace{{Class: "a.T", SetUp: true, Outcome: Failed}},
			[]testrun.Test{failed("", "x"), failed("initializationError", "x"), failed("classMethod", "x"), passed("m")}, []int{0, 0, 0, -1}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []int
			for _, trace := range mustMatch(t, &Set{Traces: test.traces}, test.tests) {
				got = append(got, slices.Index(test.traces, trace))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("want %v, got %v", test.want, got)
			}
		})
	}
}
