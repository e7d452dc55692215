package plan

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// shop has one suspect, Price.net, and test classes that say more or less of it.
func shop() (Situation, map[string]*Class) {
	texts := map[string]string{"Calls": "new Price().net();", "Names": "new Price();", "Slow": "new Price().net();"}
	net := &code.Element{Class: &code.Class{Name: "Price", Simple: "Price"}, Name: "net"}
	s := Situation{
		Faults: []rank.Fault{{Failures: []*evidence.Failure{{}}, Suspects: []rank.Suspect{{Candidate: evidence.Candidate{Element: net}, Confidence: 1}}}},
		Text:   func(path string) string { return texts[path] },
	}
	byName := map[string]*Class{}
	add := func(name string, seconds time.Duration, c Class) {
		c.Source, c.Cost, c.Untraced = &code.Class{Name: name, Path: name}, seconds*time.Second, true
		s.Classes, byName[name] = append(s.Classes, &c), &c
	}
	add("far.Distant", 2, Class{})
	add("Slow", 60, Class{})
	add("Names", 1, Class{})
	add("Calls", 1, Class{})
	add("FailsSlowly", 40, Class{Failed: true})
	add("Fails", 1, Class{Failed: true})
	add("FailsOnAServer", 2, Class{Failed: true, Integration: true})
	return s, byName
}

// follow takes each step as if it went well, and describes it.
func follow(s Situation, p Policy) (steps []string) {
	var taken []Kind
	for step, ok := Next(s, p, taken); ok; step, ok = Next(s, p, taken) {
		words := []string{map[Kind]string{TraceFailing: "failing", Prove: "prove", TracePassing: "passing", Experiment: "experiment", Review: "review"}[step.Kind]}
		for _, c := range step.Classes {
			words = append(words, c.Source.Name)
			c.Untraced, c.Untried, s.Traced = false, c.Failed && step.Kind != Experiment, true
		}
		taken, steps = append(taken, step.Kind), append(steps, strings.Join(words, " "))
	}
	return steps
}

func TestSteps(t *testing.T) {
	const budget = 30 * time.Second
	failures := []string{"Fails", "FailsSlowly"}
	for name, test := range map[string]struct {
		policy Policy
		traced []string
		want   []string
	}{
		"nothing allowed": {},
		"a review alone":  {policy: Policy{Review: true, Experiments: true}, want: []string{"review"}},
		"everything": {
			policy: Policy{Rerun: true, IntegrationTests: true, Experiments: true, Review: true},
			want:   []string{"failing Fails FailsOnAServer", "passing Calls Names", "experiment Fails FailsOnAServer", "review"},
		},
		"the only class runs whatever it costs": {Policy{Rerun: true}, []string{"Fails", "Calls"}, []string{"failing FailsSlowly", "passing Names"}},
		"a repeat traces what tells the most":   {Policy{Rerun: true}, append(failures, "Names"), []string{"passing Calls"}},
		"a repeat leaves what tells little":     {Policy{Rerun: true}, append(failures, "Calls"), nil},
	} {
		s, classes := shop()
		for _, name := range test.traced {
			classes[name].Untraced, s.Traced = false, true
		}
		test.policy.Budget = budget
		if got := follow(s, test.policy); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}

	s, _ := shop()
	if forbidden, slow := LeftOut(s, Policy{Budget: budget}); forbidden != 1 || slow != 1 {
		t.Errorf("left out %d forbidden and %d slow classes, want one of each", forbidden, slow)
	}
	s.Faults, s.Classes = nil, s.Classes[:1]
	if steps := follow(s, Policy{Rerun: true, Review: true, Budget: budget}); steps != nil {
		t.Errorf("with no fault, got %q", steps)
	}
	s.Classes[0].Unconfirmed = true
	if steps := follow(s, Policy{Rerun: true, Review: true, Budget: budget}); !slices.Equal(steps, []string{"failing far.Distant"}) {
		t.Errorf("with a class that may fail, got %q", steps)
	}
}

func TestAProofSparesThePassingTests(t *testing.T) {
	s, _ := shop()
	s.Unproved = true
	policy := Policy{Rerun: true, Prove: true, Budget: 30 * time.Second}
	if step, _ := Next(s, policy, []Kind{TraceFailing}); step.Kind != Prove {
		t.Errorf("after the failed tests comes %+v", step)
	}
	s.Traced, s.Faults[0].Failures[0].Undo = true, &evidence.Proof{Places: map[*code.Element][]int{s.Faults[0].Suspects[0].Element: {1}}}
	if step, more := Next(s, policy, []Kind{TraceFailing, Prove}); more {
		t.Errorf("after the proof comes %+v", step)
	}
}

func TestAModelsCodeRunsOnlyWhenAFixIsAskedFor(t *testing.T) {
	s, _ := shop()
	s.Repairable = true
	for p, want := range map[Policy]bool{
		{Rerun: true, Review: true, Fix: true}:                       true,
		{Rerun: true, Review: true, Experiments: true, Values: true}: false,
		{Review: true, Fix: true}:                                    false,
	} {
		if step, ok := Next(s, p, []Kind{Review}); ok != want || ok && step.Kind != Repair {
			t.Errorf("%+v: got %+v and %v", p, step, ok)
		}
	}
}
