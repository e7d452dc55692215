//go:build linux

package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	exitSource = "app/src/test/java/ledger/app/ExitTest.java"
	exitTest   = "package ledger.app;\nclass ExitTest { @org.junit.jupiter.api.Test void exits() { System.exit(3); } }\n"
)

func (l *ledger) outcomeOf(args ...string) Outcome {
	l.Helper()
	_, outcome, err := Command{Args: args, Dir: l.Root, Stdout: io.Discard, Stderr: new(bytes.Buffer)}.Run(l.Context(), "")
	check(l, err)
	return outcome
}

// cannotFindFifth checks the failure of a build whose Fees divides by an unknown name.
func (l *ledger) cannotFindFifth(outcome Outcome) {
	l.Helper()
	if outcome.Failure == nil {
		l.Fatal("the build has no failure")
	}
	column := 1 + strings.Index(strings.Split(readText(l.path(feesSource)), "\n")[7], "fifth")
	same(l, "the errors", outcome.Failure.Errors, []CompileError{{l.path(feesSource), 8, column, "cannot find symbol: variable fifth"}})
}

func TestMavenOutcomes(t *testing.T) {
	l := newLedger(t, "maven")
	write(t, l.Root, exitSource, exitTest)
	classes := []Class{{Name: "ledger.app.ExitTest"}}
	outcome, err := l.RerunReports(t.Context(), "", classes, 0, ignoreReports)
	check(t, err)
	want := Outcome{Crash: &Crash{
		Classes: []string{"ledger.app.ExitTest"},
		Text:    "The forked VM terminated without properly saying goodbye. VM crash or System.exit called? Its exit code was 3.",
	}}
	same(t, "the re-run's crash", outcome.Crash, want.Crash)
	same(t, "the command's outcome", l.outcomeOf("mvn", "-q", "test"), want)

	l.edit(feesSource, "cents / 5", "cents / fifth")
	outcome, _ = l.RunAll(t.Context(), "")
	l.cannotFindFifth(outcome)
}

func TestCompilersFormats(t *testing.T) {
	for text, want := range map[string]CompileError{
		"1. ERROR in /p/A.java (at line 3)\n\treturn x;\n\t       ^\nx cannot be resolved\n----------": {"/p/A.java", 3, 0, "x cannot be resolved"},
		"e: file:///p/my%20app/A.kt:3:5 Unresolved reference 'x'.":                                     {"/p/my app/A.kt", 3, 5, "Unresolved reference 'x'."},
		"[ERROR] /p/A.kt: (3, 5) Unresolved reference 'x'.":                                            {"/p/A.kt", 3, 5, "Unresolved reference 'x'."},
		"src/A.java:3: error: ';' expected\n  int x\n       ^\n1 error":                                {"/p/src/A.java", 3, 8, "';' expected"},
	} {
		log := &output{}
		lines := &lineWriter{log: log}
		must(io.WriteString(lines, text))
		lines.flush()
		same(t, text, log.failure("/p").Errors, []CompileError{want})
	}
}

func TestWaitForTheCopyIsNotCounted(t *testing.T) {
	const limit = 100 * time.Millisecond
	root := tree(t, "pom.xml", "", ".mvn/wrapper/maven-wrapper.properties", "", "mvnw", "#!/bin/sh\nexec sleep 600\n")
	p := must(Detect(root))
	m := must(openMirror(t.Context(), p.units[0]))
	time.AfterFunc(3*limit, func() { m.close(true) })
	read := false
	outcome, err := p.RerunReports(t.Context(), "", []Class{{Name: "A"}}, limit, func([]string) { read = true })
	if !errors.Is(err, context.DeadlineExceeded) || outcome.Waited <= limit || !read || !holds(m.slot, "last-run.log") {
		t.Errorf("got %v after a wait of %v; reports were read: %v", err, outcome.Waited, read)
	}
}

func TestDaemonThatHoldsTheOutput(t *testing.T) {
	var out bytes.Buffer
	code, _, err := Command{Args: []string{"sh", "-c", "sleep 600 & echo $!; seq 100000; echo end >&2"}, Stdout: &out, Stderr: &out}.Run(t.Context(), "")
	check(t, err)
	var daemon int
	must(fmt.Sscan(out.String(), &daemon))
	check(t, syscall.Kill(daemon, syscall.SIGKILL))
	same(t, "the exit code, and all output in order", fmt.Sprint(code, strings.HasSuffix(out.String(), "\n100000\nend\n")), "0 true")
}
