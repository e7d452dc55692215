package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// steps are the commands that a script has besides those of testscript.
var steps = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"check":    step(check, 1, "check NAME [--FLAG VALUE]..."),
	"commit":   step(commit, 0, "commit"),
	"editor":   step(editorStep, 0, "editor [ANSWER]"),
	"keeps":    step(keeps, 1, "keeps KIND"),
	"requests": step(requests, 0, "requests"),
	"example":  step(example, 1, "example NAME"),
	"methods":  step(methods, 1, "methods FILE"),
	"model":    step(model, 0, "model [FAULTY-METHOD]..."),
	"wander":   step(wander, 1, "wander SEED"),
	"replace":  step(replace, 3, "replace FILE OLD NEW"),
}

func step(run func(*testscript.TestScript, []string), minArgs int, usage string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("usage: %s", usage)
		}
		run(ts, args)
	}
}

// example copies the POM and the source of a project under examples/.
func example(ts *testscript.TestScript, args []string) {
	pom, err := os.ReadFile(testenv.Repo("examples", args[0], "pom.xml"))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs("pom.xml"), pom, 0o644))
	ts.Check(os.CopyFS(ts.MkAbs("src"), os.DirFS(testenv.Repo("examples", args[0], "src"))))
	ts.Check(setTimes(ts.MkAbs("."), scenarioOf(ts).started))
}

// replace edits the first match in a file.
func replace(ts *testscript.TestScript, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o644))
}

// commit commits every file. The first one makes the repository, on the branch main.
func commit(ts *testscript.TestScript, _ []string) {
	ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch=main"))
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Work"))
}

// methods prints what a result in JSON knows of its methods, without the confidence that other suspects bear on.
func methods(ts *testscript.TestScript, args []string) {
	var result localizer.Result
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &result))
	var lines []string
	for _, fault := range result.Faults {
		for _, s := range fault.Suspects {
			if s.Kind == "method" {
				lines = append(lines, fmt.Sprint(s.Label, s.SuspectLines, s.Signals, s.Facts))
			}
		}
	}
	printLines(ts, lines...)
}

// model sets a scripted model that blames the methods with these labels.
func model(ts *testscript.TestScript, labels []string) {
	var faulty []fakemodel.Method
	for _, label := range labels {
		faulty = append(faulty, fakemodel.Method{Label: label})
	}
	server := fakemodel.Start(fakemodel.Knows(faulty...))
	ts.Defer(server.Close)
	scenarioOf(ts).model = server
	ts.Setenv("AGENTFL_MODEL", "scripted")
	ts.Setenv("AGENTFL_BASE_URL", server.URL)
}

// requests prints a line for each request that the scripted model got since the last such step.
func requests(ts *testscript.TestScript, _ []string) {
	s := scenarioOf(ts)
	all := s.model.Requests()
	printLines(ts, describeRequests(all[s.requestsPrinted:], false))
	s.requestsPrinted = len(all)
}

// editorStep opens the project with the default settings, and gives the answer to any question.
// It prints the messages and the result.
func editorStep(ts *testscript.TestScript, answer []string) {
	e := openEditor(ts, object{})
	e.answer = strings.Join(answer, " ")
	e.awaitResult()
	e.close()
	printLines(ts, append(e.messages, resultView(e))...)
}

// printLines gives the next step a stdout to match.
func printLines(ts *testscript.TestScript, lines ...string) {
	_, err := fmt.Fprint(ts.Stdout(), strings.Join(lines, "\n"))
	ts.Check(err)
}

// requestsDuring returns what the scripted model was asked while work ran.
func (s *scenario) requestsDuring(work func()) []fakemodel.Request {
	if s.model == nil {
		work()
		return nil
	}
	before := len(s.model.Requests())
	work()
	return s.model.Requests()[before:]
}
