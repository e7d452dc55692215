package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/localizer"
)

func TestPairsShareALibraryAndNoBug(t *testing.T) {
	var bugs []corpus.Bug
	for i := range 21 {
		library := fmt.Sprint("lib", i%3)
		bugs = append(bugs, corpus.Bug{ID: fmt.Sprint(i), Library: library, Class: library, Method: fmt.Sprint(i), TestClasses: []string{"T"}})
	}
	plans, seen := pairPlans(bugs, 50), map[string]bool{}
	if len(plans) != 9 {
		t.Fatalf("%d pairs of three libraries of seven bugs, want 9", len(plans))
	}
	for _, p := range plans {
		for _, e := range p.Edits {
			if seen[e.Key] || !strings.HasPrefix(e.Key, p.Library+"#") || len(p.TestClasses) != 1 {
				t.Errorf("bad pair %+v", p)
			}
			seen[e.Key] = true
		}
	}
	slices.Reverse(bugs)
	if diff := cmp.Diff(plans[:4], pairPlans(bugs, 4)); diff != "" {
		t.Errorf("a smaller sample is not the start of a larger:\n%s", diff)
	}
}

// resultOf makes a fault of each word, whose letters are its methods in order.
func resultOf(faults string) *localizer.Result {
	result := new(localizer.Result)
	for _, methods := range strings.Fields(faults) {
		var fault localizer.Fault
		for i, name := range methods {
			fault.Suspects = append(fault.Suspects, localizer.Suspect{Class: "p.C$D", Method: string(name), Score: float64(-i)})
		}
		result.Faults = append(result.Faults, fault)
	}
	return result
}

func TestWorsePlace(t *testing.T) {
	for faults, want := range map[string]corpus.Place{
		"ax bx":   {Ahead: 0, Tied: 1},
		"xyab":    {Ahead: 3, Tied: 1},
		"axyb xb": {Ahead: 1, Tied: 1},
		"ax xy":   {},
	} {
		if got := worsePlace(resultOf(faults), []corpus.Bug{{Method: "a"}, {Method: "b"}}); got != want {
			t.Errorf("%s: got %+v, want %+v", faults, got, want)
		}
	}
}

func TestEditPlanPrefersWhatTheTestsRun(t *testing.T) {
	bug := corpus.Bug{ID: "x", Library: "lib", Older: "2", File: "C.java", Class: "p.C", Method: "bug"}
	far := corpus.Harmless{Library: "lib", Older: "1", Methods: []string{"p.C#bug()", "p.C#near()", "p.C.D#r()"}}
	for i := range 30 {
		far.Methods = append(far.Methods, fmt.Sprintf("p.C#m%d()", i))
	}
	got := editPlan(bug, []corpus.Harmless{
		{Library: "other", Older: "2", Methods: []string{"p.C.D#s()"}},
		{Library: "lib", Older: "2", Methods: []string{"p.C#near()"}},
		far,
	}, resultOf("rs")).Edits
	want := []edit{{"2", "C.java", "p.C#bug()"}, {"1", "", "p.C.D#r()"}, {"2", "", "p.C#near()"}}
	if len(got) != 21 || !slices.Equal(got[:3], want) {
		t.Errorf("got %v, want 21 edits that start with %v", got, want)
	}
}

func TestStrayFailure(t *testing.T) {
	bug := corpus.Bug{FailingTests: []string{"p.Base#parses"}}
	for name, want := range map[string]string{"parses": "", "parses(int)[2]": "", "parses[#1]": "", "arses()": "p.T#arses()"} {
		result := &localizer.Result{Faults: []localizer.Fault{{FailedTests: []localizer.FailedTest{{Class: "p.T", Name: name}}}}}
		if got := strayFailure(bug, result); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
