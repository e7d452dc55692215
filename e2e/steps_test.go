package e2e

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// steps are the commands that a script has besides those of testscript.
var steps = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"check":   step(check, 1, "check NAME [--FLAG VALUE]..."),
	"commit":  step(commit, 0, "commit"),
	"example": step(example, 1, "example NAME"),
	"model":   step(model, 0, "model [FAULTY-METHOD]..."),
	"replace": step(replace, 3, "replace FILE OLD NEW"),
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
