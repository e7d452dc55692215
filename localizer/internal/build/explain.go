package build

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

var (
	unresolved = regexp.MustCompile(`(?i)could not (be )?(resolve|transfer|find artifact)|offline mode|non-resolvable|was not found in any of`)
	// notTheProject matches the problems that come from the machine or the arguments, and not from the project.
	notTheProject = regexp.MustCompile(`(?i)release version \S+ not supported|invalid (target|source) release|invalid flag|No compiler is provided|toolchain|` +
		`Unsupported ?class|more recent version of the Java|requires (JVM|Java|at least JVM|Maven)|Java installation|JAVA_HOME|daemon|SDK location|` +
		`Could not find the selected|Unknown (command-line option|lifecycle phase)|Task '.*' not found|Initialization script|` +
		`No space left|Permission denied|OutOfMemoryError|Timeout waiting to lock|No tests (found|were executed|matching)`)
	compiling = regexp.MustCompile(`(?i)compil`)
	// endedEarly matches a JVM that is gone, and not one whose test framework threw.
	endedEarly = regexp.MustCompile(`forked VM terminated|Test Executor \d+' finished with|Test process encountered`)
)

// failure returns what in the project kept tests from running, if the output of a failed build tells.
// Relative paths start at dir.
func (o *output) failure(dir string) *Failure {
	// A script may call the compiler itself, with no tool to give an account.
	if len(o.compile.errors) > 0 && (slices.ContainsFunc(o.problems, compiling.MatchString) || len(o.problems) == 0 && !o.ranTests) {
		return &Failure{Errors: o.compile.list(dir), Cause: "the sources do not compile: " + strings.Join(o.compile.quotes, "; ")}
	}
	if len(o.problems) == 0 {
		return nil
	}
	problem := o.problems[0]
	if unresolved.MatchString(problem) || notTheProject.MatchString(problem) || o.ranTests && !compiling.MatchString(problem) {
		return nil
	}
	if o.where != "" {
		problem = o.where + ": " + problem
	}
	return &Failure{Cause: problem}
}

// crashOf returns the test JVM that ended early, if one did.
func (o *output) crashOf() *Crash {
	if !o.ranTests || len(o.crashed) == 0 && !endedEarly.MatchString(o.crash) {
		return nil
	}
	text := o.crash
	if !endedEarly.MatchString(text) || strings.Contains(text, "forked VM terminated") {
		text = "The forked VM terminated without properly saying goodbye. VM crash or System.exit called?"
	}
	if o.exitCode != "" {
		text += " Its exit code was " + o.exitCode + "."
	}
	return &Crash{Classes: o.crashed, Text: safe.Line(text, 300)}
}

// explain returns nil if the build did its job, and else says why not and what to do.
func (m *mirror) explain(log *output, exit *exec.ExitError, logPath string) error {
	if m.tool == testrun.Gradle && exit == nil || len(log.problems) == 0 && exit == nil && log.crash == "" {
		return nil
	}
	var cause string
	advice := "check that your own build runs, and pass any arguments that it needs as build arguments"
	failure := log.failure(m.at(m.dir))
	switch {
	case failure != nil:
		if cause = failure.Cause; len(failure.Errors) > 0 {
			advice = "fix that and run the tests again"
		}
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
	cause = oneLine(strings.NewReplacer(m.at(m.dir)+string(filepath.Separator), "", m.at(m.top), m.top).Replace(cause))
	text := fmt.Sprintf("%s failed: %s: %s (its output is in %s)", m.tool, cause, advice, logPath)
	if failure == nil {
		return errors.New(text)
	}
	failure.Cause, failure.text = cause, text
	return failure
}

func oneLine(cause string) string { return strings.TrimRight(safe.Line(cause, 500), ".: ") }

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
