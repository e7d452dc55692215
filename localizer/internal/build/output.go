package build

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
)

// output is what matters in a build's output, in bounded memory.
type output struct {
	// started is set once the tool itself speaks, and not only its wrapper.
	started  bool
	ranTests bool
	skipped  bool
	compile  compileLog
	// problems holds the tool's own accounts of what failed, and where is the place of Gradle's first.
	problems []string
	where    string
	// crash is the account of a test JVM that ended early or never started, and crashed what it was running.
	crash    string
	crashed  []string
	exitCode string
	// found is the answer of one of our Gradle scripts, or Maven's local repository.
	found string
	last  []string
}

var (
	colour       = regexp.MustCompile("\x1b\\[[0-9;]*m")
	toolsOwn     = regexp.MustCompile(`^(\[INFO\] Scanning for projects|\[ERROR\] .*\[Help 1\]|> Task |FAILURE: |BUILD |Unable to parse command line|Unknown command-line option)`)
	testsRun     = regexp.MustCompile(`^(\[\w+\] )?(Tests run: [1-9]|Running [\pL_$][\pL\pN_$.]*$)|^agentfl: test started|^\d+ tests? completed, `)
	mavenProblem = regexp.MustCompile(`^\[(ERROR|FATAL)\] +(Failed to execute goal|\[(ERROR|FATAL)\] [^S]|(Non-\w+|Malformed) .*POM|Plugin |Could not find the selected|Unresolveable )`)
	testGoal     = regexp.MustCompile(`Failed to execute goal \S*(surefire|failsafe)(-plugin)?:`)
	testFailure  = regexp.MustCompile(`There (are|was a|were) (test failure|timeout)|on project \S+:$`)
	crashed      = regexp.MustCompile(`forked VM terminated|error in the forked process|Error occurred (in starting fork|during initialization)|Error opening zip file|Unrecognized (VM )?option|Could not create the Java Virtual|Test Executor \d+' finished with|Test process encountered`)
	crashedClass = regexp.MustCompile(`^\[ERROR\] ([\pL_$][\pL\pN_$.]*)$`)
	exitValue    = regexp.MustCompile(`^\[ERROR\] Process Exit Code: (\d+)`)
	gradlePlace  = regexp.MustCompile(`^(?:Build file|Settings file|Script) '(.+)' line: (\d+)$`)
	answer       = regexp.MustCompile(`^(?:agentfl: found|\[DEBUG\] Using local repository at) (.+)`)
)

// lineWriter feeds one stream of a build's output to a log. It keeps the start of a long line.
type lineWriter struct {
	log  *output
	line []byte
	// problem is Gradle's account so far, and inCrashed is set within Surefire's list of classes.
	problem   []string
	inCrashed bool
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for part := range bytes.Lines(data) {
		w.line = append(w.line, part[:min(len(part), 4096-len(w.line))]...)
		if part[len(part)-1] == '\n' {
			w.endLine()
		}
	}
	return len(data), nil
}

func (w *lineWriter) flush() {
	w.endLine()
	w.endProblem()
}

func (w *lineWriter) endLine() {
	line := strings.TrimRight(colour.ReplaceAllString(string(w.line), ""), " \r\n")
	w.line = w.line[:0]
	if w.inCrashed {
		if match := crashedClass.FindStringSubmatch(line); match != nil && len(w.log.crashed) < 100 {
			w.log.ranTests, w.log.crashed = true, appendNew(w.log.crashed, match[1])
			return
		}
	}
	w.inCrashed = line == "[ERROR] Crashed tests:"
	switch {
	case line == "* What went wrong:":
		w.problem = []string{}
	case w.problem != nil && (strings.HasPrefix(line, "* ") || len(w.problem) == 6):
		w.endProblem()
	case w.problem != nil:
		if line != "" {
			w.problem = append(w.problem, strings.TrimLeft(line, " >"))
		}
	case line != "" && !strings.HasPrefix(line, "\tat "):
		w.log.add(line)
	}
}

func (w *lineWriter) endProblem() {
	if w.problem != nil {
		w.log.addProblem(strings.Join(w.problem, " "))
		w.problem = nil
	}
}

func (o *output) add(line string) {
	if o.last = append(o.last, line); len(o.last) > 20 {
		o.last = o.last[1:]
	}
	o.started = o.started || toolsOwn.MatchString(line)
	text := strings.TrimPrefix(line, "[ERROR] ")
	switch {
	case testsRun.MatchString(line):
		// Tools give their account last, so any before this was printed by a test.
		o.ranTests, o.problems = true, nil
	case strings.HasSuffix(line, "Tests are skipped."):
		o.skipped = true
	case o.compile.add(line):
	case mavenProblem.MatchString(line):
		o.addProblem(strings.TrimSpace(text))
	case o.crash == "" && crashed.MatchString(line):
		o.crash = text
	default:
		if match := answer.FindStringSubmatch(line); match != nil {
			o.found = match[1]
		} else if match := exitValue.FindStringSubmatch(line); match != nil {
			o.exitCode = match[1]
		} else if match := gradlePlace.FindStringSubmatch(line); match != nil && len(o.problems) == 0 {
			o.where = match[1] + ":" + match[2]
		}
	}
}

func (o *output) addProblem(text string) {
	text, _, _ = strings.Cut(text, " -> [Help")
	switch {
	case strings.Contains(text, "There were failing tests"):
		o.ranTests = true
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
