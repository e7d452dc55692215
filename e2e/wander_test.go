package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// slip is a mistake that can be put in the project of sequences.txtar, and taken out.
type slip struct {
	path, right, wrong string
	// test is the class that it fails, and culprit the method that must then be a suspect.
	test, culprit string
}

var (
	slips = []slip{
		{"src/main/java/p/Sum.java", "a + b", "a - b", "SumTest", "of"},
		{"src/main/java/p/Rates.java", "VAT = 20", "VAT = 2", "TaxTest", "on"},
		{"src/main/resources/greeting.txt", "Hello", "Hullo", "TextTest", "greeting"},
	}
	typo = slip{path: "src/main/java/p/Unused.java", right: "return 1;", wrong: "return one;"}
)

// wanderer does what a developer does, in a random order, and knows the truth by reading the files.
type wanderer struct {
	*rand.Rand
	ts     *testscript.TestScript
	editor *editor
	// ran holds the classes that have run since the last clean.
	ran map[string]bool
	// knowsAll is set if the last step ran all tests where the server could see how that went.
	knowsAll bool
}

var moves = map[string]func(*wanderer){
	"edit":              func(w *wanderer) { w.set(slips[w.IntN(len(slips))], true) },
	"harmless edit":     func(w *wanderer) { replace(w.ts, []string{slips[0].path, "{", "{\n    // A note."}) },
	"break compilation": func(w *wanderer) { w.set(typo, true) },
	"fix":               (*wanderer).fix,
	"run one test":      func(w *wanderer) { w.maven(slips[w.IntN(len(slips))].test) },
	"run all tests":     func(w *wanderer) { w.maven("") },
	"run in the editor": (*wanderer).runInEditor,
	"clean":             func(w *wanderer) { w.ts.Check(os.RemoveAll(w.ts.MkAbs("target"))); clear(w.ran) },
	"switch branch":     (*wanderer).switchBranch,
	"restart":           func(w *wanderer) { w.editor.close(); w.open() },
}

// wander makes each move at least once, and checks the server after each.
func wander(ts *testscript.TestScript, args []string) {
	seed, err := strconv.ParseUint(args[0], 10, 64)
	ts.Check(err)
	w := &wanderer{Rand: rand.New(rand.NewPCG(seed, 0)), ts: ts, ran: map[string]bool{}}
	// Edits and runs come more often, or little would be known at any time.
	deck := append(slices.Sorted(maps.Keys(moves)), "edit", "edit", "fix", "fix", "run all tests", "run in the editor")
	w.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	w.open()
	for _, name := range append([]string{"clean", "edit", "run all tests"}, deck...) {
		w.knowsAll = false
		moves[name](w)
		result := w.ask("agentfl.localize")
		ts.Logf("%-18s broken %-5v failing %v; the server: %s", name, w.has(typo), w.failing(), w.editor.status.Message)
		if problem := w.judge(result); problem != "" {
			ts.Fatalf("%s:\n%s", problem, w.editor.status.Result)
		}
	}
	w.editor.close()
}

func (w *wanderer) open() { w.editor = openEditor(w.ts, object{"rerun": "always"}) }

func (w *wanderer) has(s slip) bool { return !strings.Contains(w.ts.ReadFile(s.path), s.right) }

func (w *wanderer) set(s slip, wrong bool) {
	switch {
	case wrong && !w.has(s):
		replace(w.ts, []string{s.path, s.right, s.wrong})
	case !wrong && w.has(s):
		replace(w.ts, []string{s.path, s.wrong, s.right})
	}
}

func (w *wanderer) failing() (tests []string) {
	for _, s := range slips {
		if w.has(s) {
			tests = append(tests, s.test)
		}
	}
	return tests
}

func (w *wanderer) fix() {
	all := append([]slip{typo}, slips...)
	if i := slices.IndexFunc(all, w.has); i >= 0 {
		w.set(all[i], false)
	}
}

// maven runs one test class, or all.
func (w *wanderer) maven(test string) {
	args := []string{"-B", "-q", "test"}
	if test != "" {
		args = append(args, "-Dtest="+test)
	}
	_ = w.ts.Exec("mvn", args...) // It fails whenever a test does.
	w.noteRun(test)
	w.knowsAll = test == "" && !w.has(typo)
}

func (w *wanderer) runInEditor() {
	w.ask("agentfl.runTests")
	w.noteRun("")
	w.knowsAll = true
}

func (w *wanderer) noteRun(test string) {
	for _, s := range slips {
		w.ran[s.test] = w.ran[s.test] || !w.has(typo) && (test == "" || test == s.test)
	}
}

func (w *wanderer) switchBranch() {
	w.ts.Check(w.ts.Exec("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--all", "--allow-empty", "--message=Work"))
	w.ts.Check(w.ts.Exec("git", "checkout", "--quiet", "-"))
}

// ask gives a command, and returns its result, or nil if there is none. Clearing first tells its
// answer from that to anything before.
func (w *wanderer) ask(command string) (result *localizer.Result) {
	e := w.editor
	until := func(command string, done func() bool) {
		e.call("workspace/executeCommand", object{"command": command}, new(any))
		for !done() {
			e.receive()
		}
	}
	until("agentfl.clear", func() bool { return e.status.State == "idle" && e.status.Message == "" })
	until(command, func() bool { return !localizer.State(e.status.State).Busy() && e.status.Message != "" })
	if e.status.State != "done" && e.status.State != "idle" {
		w.ts.Fatalf("the server is %s: %s", e.status.State, e.status.Message)
	}
	w.ts.Check(json.Unmarshal(e.status.Result, &result))
	return result
}

// judge says what is false in a result, or "".
func (w *wanderer) judge(r *localizer.Result) string {
	broken, failing := w.has(typo), w.failing()
	switch {
	case w.knowsAll && (r == nil || r.Outdated):
		return "the server does not know how a whole run went"
	case r == nil:
		return ""
	case r.Status == localizer.StatusBuildFailed && (!broken || r.BuildErrors[0].Path != typo.path):
		return "the build is not broken, or not there"
	case broken && r.Status != localizer.StatusBuildFailed && !r.Outdated:
		return "the build is broken, and the result claims to be up to date"
	case broken:
		return ""
	case r.Status == localizer.StatusCrashed || (r.Status == localizer.StatusPassing) != (len(r.Faults) == 0):
		return "the status does not fit the faults"
	}
	listed := map[string]bool{}
	for _, fault := range r.Faults {
		for _, test := range fault.FailedTests {
			s := slips[slices.IndexFunc(slips, func(s slip) bool { return "p."+s.test == test.Class })]
			if listed[s.test] = true; !w.has(s) || test.DidNotReproduce {
				return s.test + " does not fail, and none is flaky"
			}
			if !slices.ContainsFunc(fault.Suspects, func(suspect localizer.Suspect) bool { return suspect.Method == s.culprit }) {
				return s.culprit + " is no suspect"
			}
		}
	}
	for _, test := range failing {
		if !listed[test] && (w.knowsAll || w.ran[test] && r.Status == localizer.StatusPassing && !r.Outdated) {
			return fmt.Sprintf("%s fails, and the result claims to know better", test)
		}
	}
	return ""
}
