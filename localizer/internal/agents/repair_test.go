package agents

import (
	"context"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// bench passes a patch that holds "right", and notes the files of all.
type bench struct {
	tried []string
	fixed bool
}

func (b *bench) Wants(int) bool { return !b.fixed }

func (b *bench) Try(_ context.Context, _ int, change code.Change) evidence.Attempt {
	b.tried = append(b.tried, change[0].Path)
	if b.fixed = strings.Contains(describeChange(change), "right"); b.fixed {
		return evidence.Attempt{End: evidence.Fixed}
	}
	return evidence.Attempt{End: evidence.StillFailing, Problem: "expected 840 but was 7, password=hunter2"}
}

func (p *project) repair(t *testing.T, behavior fakemodel.Behavior, fault rank.Fault) (outcome, *bench) {
	t.Helper()
	server, b, faults := serve(t, behavior), new(bench), []rank.Fault{fault}
	p.team.Client, p.team.Source = connect(t, server.URL, llm.Config{}), p
	reviews, _, _ := p.team.Review(t.Context(), faults)
	repaired, warnings := p.team.Repair(t.Context(), faults, reviews, b)
	if reviews[0].HasFixed() {
		t.Error("the review that was handed out has changed")
	}
	return outcome{Review: repaired[0], Suspects: repaired[0].Order(fault.Suspects), warnings: warnings, requests: server.Requests()}, b
}

func patches(code string) fakemodel.Behavior {
	return says(`{"reason": "r", "edits": [{"line": 1001, "lastLine": 1002, "code": "` + code + `"}]}`)
}

func TestAFailedFixGetsOneMoreAttempt(t *testing.T) {
	for _, test := range []struct {
		name   string
		patch  fakemodel.Behavior
		trials int
		fix    string
		end    evidence.End
	}{
		{"right", patches("right();"), 2, "right();", evidence.Fixed},
		{"wrong again", patches("wrong();"), 2, "wrong();", evidence.StillFailing},
		{"none", says(`{"reason": "r", "edits": []}`), 1, "Scripted fix = 1;", evidence.StillFailing},
		{"the same", says(`{"reason": "r", "edits": [{"line": 1001, "code": "Scripted fix = 1;"}]}`), 1, "Scripted fix = 1;", evidence.StillFailing},
		{"outside the suspect", says(`{"reason": "r", "edits": [{"line": 2001, "code": "right();"}]}`), 1, "Scripted fix = 1;", evidence.StillFailing},
	} {
		p := newProject()
		o, b := p.repair(t, except(knows("Cart.total"), "patch", test.patch), p.fault(p.failure("CartTest.a", "Cart.total", "Cart.add")))
		if got := o.opinion(0); len(b.tried) != test.trials || got.Fix != test.fix || got.FixEnd != test.end {
			t.Errorf("%s: got %+v after %d trials", test.name, got, len(b.tried))
		}
		checkText(t, o.asked("patch")[0].Prompt, "-        code of Cart.total\n+        Scripted fix = 1;", "a failed test still fails", "but was 7", "!hunter2")
	}
}

func TestAFixThatPassesEndsTheRepair(t *testing.T) {
	p := newProject()
	o, b := p.repair(t, except(fakemodel.Yes(), "method_review", says(`{"reason": "r", "verdict": "buggy", "line": 1001, "fix": "right();"}`)),
		p.fault(p.failure("CartTest.a", "Cart.total", "Stock.take")))
	checkEqual(t, "tried", b.tried, "Cart.java")
	checkEqual(t, "ends", []evidence.End{o.opinion(0).FixEnd, o.opinion(1).FixEnd}, evidence.Fixed, evidence.Untried)
	checkEqual(t, "requests for patches", []int{len(o.asked("patch"))}, 0)
}

func TestATestIsPatchedOnlyIfItIsTheSuspect(t *testing.T) {
	for name, test := range map[string]struct {
		behavior fakemodel.Behavior
		// place is that of the test among the evidence's suspects, or -1.
		place int
		data  []string
		tried []string
	}{
		"first":                {knows("CartTest.a"), 0, nil, []string{"CartTest.java"}},
		"one of many accused":  {fakemodel.Yes(), 1, nil, []string{"Cart.java", "Stock.java"}},
		"its data, among many": {fakemodel.Yes(), -1, []string{"Stock.java"}, []string{"Cart.java"}},
		"only named":           {except(knows("CartTest.a"), "failure_analysis", says(`{"behavior": "b", "causes": [], "unlisted": "CartTest.a"}`)), -1, nil, nil},
	} {
		p := newProject()
		fault := p.fault(p.failure("CartTest.a", "Cart.total", "Stock.take"))
		if e := p.method("CartTest.a"); test.place >= 0 {
			fault.Suspects = append(fault.Suspects[:test.place:test.place], append([]rank.Suspect{{Candidate: evidence.Candidate{Element: e}}}, fault.Suspects[test.place:]...)...)
			p.accounts[e] = &rank.Account{Lines: []int{e.Line + 1}}
		}
		p.team.TestData = test.data
		_, b := p.repair(t, test.behavior, fault)
		checkEqual(t, name, distinct(b.tried), test.tried...)
	}
}

func TestChangeOf(t *testing.T) {
	p := newProject()
	c := &caseFile{inquiry: &inquiry{run: &run{Team: Team{Source: p}}}}
	e := p.method("CartTest.a")
	p.write(e, "run();", "assertEquals(1, total());")
	const guard = "        if (a) {\n            run();\n        }\n"
	for _, test := range []struct {
		edits []lineEdit
		want  string
	}{
		{[]lineEdit{{1001, 0, "if (a) {\n    run();\n}"}}, guard},
		{[]lineEdit{{1001, 1001, "    if (a) {\n        run();\n    }\n"}}, guard},
		{[]lineEdit{{1001, 0, "if (a) {\n        run();\n    }"}}, guard},
		{[]lineEdit{{1001, 0, "```java\n1001*|     if (a) {\n1002|         run();\n1003|     }\n```"}}, guard},
		{[]lineEdit{{1001, 0, "`walk();`"}}, "{\n        walk();\n        assert"},
		{[]lineEdit{{1002, 0, "assertEquals(2, total());"}, {1001, 0, ""}}, "{\n        assertEquals(2, total());\n    }"},
		{[]lineEdit{{1002, 0, "total();"}}, "take an assertion out"},
		{[]lineEdit{{1001, 0, " run( )"}}, "change nothing"},
		{[]lineEdit{{1001, 0, `run("[masked]");`}}, "masked or cut off"},
		{[]lineEdit{{1001, 1004, "a();"}}, "must lie in lines 1000 to 1003"},
		{[]lineEdit{{1001, 1002, "assertA();"}, {1002, 0, "assertB();"}}, "not overlap"},
	} {
		_, change, err := c.changeOf(e, test.edits...)
		got := strings.TrimSpace(change.Apply(e.Path, p.Text(e.Path)))
		if err != nil {
			got = err.Error()
		}
		checkText(t, got, test.want)
	}
}
