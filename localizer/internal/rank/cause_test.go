package rank

import (
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// scene is the evidence of one failed test, whose source starts on line 1.
type scene struct {
	*evidence.Evidence
	failure *evidence.Failure
	class   *code.Class
}

func newScene(testSource string) *scene {
	s := &scene{Evidence: &evidence.Evidence{Bodies: map[*code.Element]code.Body{}}, class: &code.Class{Name: "Cart", Simple: "Cart"}}
	test := s.method("test", testSource)
	test.Test, test.Path, test.Class = true, "CartTest.java", &code.Class{Name: "CartTest", Test: true}
	s.failure = &evidence.Failure{Footprint: &evidence.Footprint{Test: test}}
	s.Failures = append(s.Failures, s.failure)
	return s
}

func (s *scene) method(name, source string) *code.Element {
	m := &code.Element{Kind: code.KindMethod, Path: "Cart.java", Class: s.class, Name: name, StartLine: 1, Line: 1, EndLine: 1 + strings.Count(source, "\n")}
	s.Bodies[m] = code.Body{Text: source, Statements: strings.Count(source, ";"), Branches: strings.Count(source, "if (")}
	return m
}

// ran adds a call of m from a line of caller. All its lines run.
func (s *scene) ran(m, caller *code.Element, line int, start, end int64) *code.Element {
	run := &evidence.Run{Element: m, Detail: &evidence.Detail{Count: 1, First: start, Last: start, Calls: []evidence.Call{{End: end}}}}
	for line := m.StartLine; line <= m.EndLine; line++ {
		run.Lines = append(run.Lines, int32(line))
	}
	if caller != nil {
		run.Detail.Callers, run.Detail.Stack = []*code.Element{caller}, []evidence.Frame{{Element: caller, Line: line}}
	}
	if s.failure.Trace == nil {
		s.failure.Trace = &evidence.Trace{}
	}
	s.failure.Trace.Runs = append(s.failure.Trace.Runs, run)
	return m
}

func (s *scene) expect(t *testing.T, signal string, elements []*code.Element, want ...float64) {
	t.Helper()
	if got := signalOf(t, s.Evidence, signal, elements...); !slices.Equal(got, want) {
		t.Errorf("%s of %v is %v, want %v", signal, elements, got, want)
	}
}

func TestWhatAnAssertionClearedAndWhatOnlyDescribes(t *testing.T) {
	s := newScene("void test() {\nassertTrue(cart.empty());\nassertEquals(one, cart.total());\n}")
	test := s.ran(s.failure.Test, nil, 0, 1, 20)
	empty := s.ran(s.method("empty", "boolean empty() { return n == 0; }"), test, 2, 2, 3)
	total := s.ran(s.method("total", "Sum total() { return sum; }"), test, 3, 4, 5)
	describe := s.ran(s.method("toString", "String toString() { return pad(); }"), test, 3, 6, 9)
	pad := s.ran(s.method("pad", "String pad() { return text; }"), describe, 1, 7, 8)
	s.failure.Frames = [][]evidence.Frame{{{Element: test, Line: 3}}}

	s.expect(t, "sinceCheck", []*code.Element{empty, total}, -1, 1)
	s.expect(t, "onlyChecks", []*code.Element{total, describe, pad}, 0, 1, 1)
	s.failure.Reached = []code.Reach{{Element: describe, Caller: test, Line: 3}}
	s.expect(t, "onlyChecks", []*code.Element{describe, pad}, 0, 0)
}

func TestTheWriterOfWhatAThrowReadsIsNamed(t *testing.T) {
	s := newScene("void test() {\ncart.pay();\n}")
	test := s.ran(s.failure.Test, nil, 0, 1, 20)
	writer := s.ran(s.method("add", "void add(int n) {\ncount -= n;\n}"), test, 2, 2, 3)
	local := s.ran(s.method("tally", "void tally() {\nint count = 0;\ncount++;\n}"), test, 2, 4, 5)
	pay := s.ran(s.method("pay", "void pay() {\nif (count < 0) {\nthrow new Empty();\n}\n}"), test, 2, 6, 7)
	s.failure.Frames = [][]evidence.Frame{{{Element: pay, Line: 3}, {Element: test, Line: 2}}}
	s.expect(t, "wrote", []*code.Element{writer, local, pay}, 1, 0, 0)
}

func TestWithNoTraceASetterAndALaterCallAreTold(t *testing.T) {
	s := newScene("void test() {\ncart.redeem(c);\nassertEquals(1, cart.total());\ncart.clear();\n}")
	methods := []*code.Element{
		s.method("redeem", "void redeem(Coupon c) { this.coupon = c; }"),
		s.method("total", "int total() { return sum - 1; }"),
		s.method("clear", "void clear(int n) { sum = n * 2; }"),
	}
	methods[0].Parameters, methods[2].Parameters = []string{"Coupon"}, []string{"int"}
	for i, m := range methods {
		s.failure.Reached = append(s.failure.Reached, code.Reach{Element: m, Caller: s.failure.Test, Line: 2 + i})
	}
	s.failure.Frames = [][]evidence.Frame{{{Element: s.failure.Test, Line: 3}}}
	s.expect(t, "setter", methods, 1, 0, 0)
	s.expect(t, "calledThere", methods, 0, 1, 0)
	s.expect(t, "calledLater", methods, 0, 0, 1)
}

func TestLogicIsCountedInCodeAlone(t *testing.T) {
	for source, want := range map[string]int{
		`return a <= b && !done;`:                          3,
		`List<Map<K, V>> x = f(y -> y); // a + 1`:          0,
		`log("a + 1 == 2"); return i++ > 0 ? true : flag;`: 5,
	} {
		if got := shapeOf(source).logic; got != want {
			t.Errorf("%s has %d, want %d", source, got, want)
		}
	}
}

func TestPlainInitializersOfAClassAreOneSuspect(t *testing.T) {
	s := newScene("void test() {}")
	var constants []*code.Element
	for _, name := range []string{"RED", "GREEN", "BLUE"} {
		m := s.method(name, name+"(1)")
		m.Kind = code.KindStaticInitializer
		constants = append(constants, s.ran(m, nil, 0, 1, 2))
	}
	if got := mustRank(t, s.Evidence)[0].Suspects; len(got) != 1 {
		t.Errorf("%d suspects, want 1", len(got))
	}
	s.Edits = evidence.Edits{constants[2]: {}}
	if got := Elements(mustRank(t, s.Evidence)[0].Suspects); len(got) != 2 || got[0] != constants[2] {
		t.Errorf("with BLUE edited, the suspects are %v", got)
	}
}

func TestACureThatBreaksNothingCountsMost(t *testing.T) {
	s := newScene("void test() {}")
	var methods []*code.Element
	for _, name := range []string{"idle", "harmful", "clean"} {
		methods = append(methods, s.ran(s.method(name, "int f() { return a + 1; }"), nil, 0, 1, 2))
	}
	s.Experimented, s.failure.Cures = true, []evidence.Cure{
		{Frame: evidence.Frame{Element: methods[1], Line: 1}, Grade: evidence.Grade{Broken: 5}},
		{Frame: evidence.Frame{Element: methods[2], Line: 1}, Grade: evidence.Grade{Broken: 5}},
		{Frame: evidence.Frame{Element: methods[2], Line: 1}, Grade: evidence.Grade{Edited: true, Kept: 5}},
	}
	s.expect(t, "cleanCure", methods, 0, 0, 1)
	if first := mustRank(t, s.Evidence)[0].Suspects[0]; first.Element != methods[2] {
		t.Errorf("first is %v", first.Element)
	}
}

func TestTheBondOfTwoGroupsGrowsWithTheirCommonSuspects(t *testing.T) {
	elements := []*code.Element{{Path: "A"}, {Path: "B"}, {Path: "C"}}
	many := &part{failures: 20, elements: elements[:2], chances: []float64{0.999, 0.001}}
	agrees := &part{failures: 1, elements: elements[:2], chances: []float64{0.01, 0.99}}
	differs := &part{failures: 20, elements: elements[1:], chances: []float64{0.001, 0.999}}
	apart := &part{failures: 1, elements: elements[2:], chances: []float64{1}}
	if many.bond(agrees) < leastBond || many.bond(differs) >= leastBond || many.bond(apart) != noBond {
		t.Errorf("the bonds are %v, %v and %v, and %v joins", many.bond(agrees), many.bond(differs), many.bond(apart), leastBond)
	}
}
