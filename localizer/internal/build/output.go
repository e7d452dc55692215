package build

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// output is what matters in a build's output, in bounded memory.
type output struct {
	ranTests bool
	skipped  bool
	// compile holds the compiler's first errors, and problems the tool's own accounts of what failed.
	compile, problems []string
	// crash is the account of a test JVM that ended early or never started.
	crash string
	// found is the answer of one of our Gradle scripts, or Maven's local repository.
	found string
	last  []string
}

var (
	colour       = regexp.MustCompile("\x1b\\[[0-9;]*m")
	testsRun     = regexp.MustCompile(`^(\[\w+\] )?(Tests run: [1-9]|Running [\pL_$][\pL\pN_$.]*$)|^agentfl: test started`)
	compileError = regexp.MustCompile(`^\[ERROR\] \S.*\.(java|kt|groovy):\[\d+|^\S.*\.java:\d+: error: |^e: \S`)
	mavenProblem = regexp.MustCompile(`^\[(ERROR|FATAL)\] +(Failed to execute goal|\[(ERROR|FATAL)\] [^S]|(Non-\w+|Malformed) .*POM|Plugin |Could not find the selected|Unresolveable )`)
	testGoal     = regexp.MustCompile(`Failed to execute goal \S*maven-(surefire|failsafe)-plugin`)
	testFailure  = regexp.MustCompile(`There (are|was a|were) (test failure|timeout)|on project \S+:$`)
	crashed      = regexp.MustCompile(`forked VM terminated|error in the forked process|Error occurred (in starting fork|during initialization)|Error opening zip file|Unrecognized (VM )?option|Could not create the Java Virtual|Test Executor \d+' finished with|Test process encountered`)
	answer       = regexp.MustCompile(`^(?:agentfl: found|\[DEBUG\] Using local repository at) (.+)`)
)

func (o *output) read(r io.Reader) {
	reader := bufio.NewReader(r)
	var problem []string // Gradle's account, which takes several lines
	for {
		data, more, err := reader.ReadLine()
		line := strings.TrimRight(colour.ReplaceAllString(string(data), ""), " \r")
		for more && err == nil {
			_, more, err = reader.ReadLine()
		}
		switch {
		case line == "* What went wrong:":
			problem = []string{}
		case problem != nil && (err != nil || strings.HasPrefix(line, "* ") || len(problem) == 6):
			o.addProblem(strings.Join(problem, " "))
			problem = nil
		case problem != nil:
			if line != "" {
				problem = append(problem, strings.TrimLeft(line, " >"))
			}
		case line != "" && !strings.HasPrefix(line, "\tat "):
			o.add(line)
		}
		if err != nil {
			return
		}
	}
}

func (o *output) add(line string) {
	if o.last = append(o.last, line); len(o.last) > 20 {
		o.last = o.last[1:]
	}
	text := strings.TrimPrefix(line, "[ERROR] ")
	switch {
	case testsRun.MatchString(line):
		// Tools give their account last, so any before this was printed by a test.
		o.ranTests, o.problems = true, nil
	case strings.HasSuffix(line, "Tests are skipped."):
		o.skipped = true
	case compileError.MatchString(line):
		if len(o.compile) < 3 && !slices.Contains(o.compile, text) {
			o.compile = append(o.compile, text)
		}
	case mavenProblem.MatchString(line):
		o.addProblem(strings.TrimSpace(text))
	case o.crash == "" && crashed.MatchString(line):
		o.crash = text
	default:
		if match := answer.FindStringSubmatch(line); match != nil {
			o.found = match[1]
		}
	}
}

func (o *output) addProblem(text string) {
	text, _, _ = strings.Cut(text, " -> [Help")
	switch {
	case crashed.MatchString(text) || testGoal.MatchString(text) && (o.ranTests || o.crash != "" || testFailure.MatchString(text)):
		// How tests ended is no failure of the build, if any began.
		if o.crash == "" {
			o.crash = text
		}
	case len(o.problems) < 3:
		o.problems = append(o.problems, text)
	}
}

func (o *output) lastLines() string {
	lines := slices.DeleteFunc(slices.Clone(o.last), func(line string) bool { return strings.HasPrefix(line, "Picked up ") })
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "[ERROR] ") }); i >= 0 {
		return safe.Line(strings.TrimPrefix(lines[i], "[ERROR] "), 400)
	}
	return safe.Line(strings.Join(lines[max(0, len(lines)-3):], "\n"), 400)
}

var unresolved = regexp.MustCompile(`(?i)could not (be )?(resolve|transfer|find artifact)|offline mode|non-resolvable`)

// explain returns nil if the build did its job, and else says why not and what to do.
func (m *mirror) explain(log *output, exit *exec.ExitError, logPath string) error {
	var cause string
	advice := "check that your own build runs, and pass any arguments that it needs as build arguments"
	switch {
	case m.tool == testrun.Gradle && exit == nil:
		return nil
	case len(log.problems) > 0 && len(log.compile) > 0:
		cause, advice = "the sources do not compile: "+strings.Join(log.compile, "; "), "fix that and run the tests again"
	case len(log.problems) > 0:
		cause = log.problems[0]
		if unresolved.MatchString(cause) {
			advice = "run your own build once, so that it downloads what it needs"
		}
	case log.crash != "" && !log.ranTests:
		cause = "the test JVM did not start: " + log.crash
	case exit != nil && log.crash == "":
		cause = fmt.Sprintf("%s (%v)", log.lastLines(), exit)
	default:
		return nil
	}
	cause = strings.NewReplacer(m.at(m.dir)+string(filepath.Separator), "", m.at(m.top), m.top).Replace(cause)
	return fmt.Errorf("%s failed: %s: %s (its output is in %s)", m.tool, strings.TrimRight(safe.Line(cause, 500), ".: "), advice, logPath)
}

func noTests(tool testrun.Tool, classes []Class, log *output) error {
	const advice = "if they need a profile or a property, pass it as a build argument"
	switch {
	case log.skipped:
		return fmt.Errorf("%s %w, because the build skips tests: %s", tool, ErrNoTests, advice)
	case len(classes) == 0:
		return fmt.Errorf("%s %w: %s", tool, ErrNoTests, advice)
	}
	names := safe.Line(classes[0].Name, 200)
	if len(classes) > 1 {
		names += fmt.Sprintf(" and %d more", len(classes)-1)
	}
	return fmt.Errorf("%s %w of %s: if the reports are out of date, run a clean build; %s", tool, ErrNoTests, names, advice)
}
