package server

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// calc is a Maven project for the real localizer. Its reports are written by hand, so no JVM runs.
// Test k calls method k of Calc, and nothing else.
type calc struct {
	t    testing.TB
	root string
	// saved counts the comment lines at the top of Calc.java on disk.
	saved int
}

const (
	calcPath    = "src/main/java/calc/Calc.java"
	calcMethods = 5
	comment     = "// 🚚\n"
	noFailure   = -1
)

func newCalc(t testing.TB, root string) *calc {
	c := &calc{t: t, root: root}
	test := "package calc;\nclass CalcTest {\n"
	for k := range calcMethods {
		test += fmt.Sprintf("    @Test void case%d() { Calc.step%[1]d(1); }\n", k)
	}
	c.write("pom.xml", "<project/>")
	c.write("src/test/java/calc/CalcTest.java", test+"}\n")
	c.save(0)
	return c
}

func calcSource(comments int) string {
	source := strings.Repeat(comment, comments) + "package calc;\nclass Calc {\n"
	for k := range calcMethods {
		source += fmt.Sprintf("    static int step%d(int n) {\n        return String.format(\"%%d\", n).length() / n;\n    }\n", k)
	}
	return source + "}\n"
}

// nameLine is the line of method k, from 1.
func nameLine(k, comments int) int { return comments + 3 + 3*k }

func (c *calc) write(path, content string) {
	path = filepath.Join(c.root, path)
	must(c.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(c.t, os.WriteFile(path, []byte(content), 0o644))
}

func (c *calc) save(comments int) {
	c.saved = comments
	c.write(calcPath, calcSource(comments))
}

// report writes one in which only the test failing fails, in two halves as a build might.
func (c *calc) report(failing int, message string) {
	xml := `<testsuite name="calc.CalcTest">`
	for k := range calcMethods {
		xml += fmt.Sprintf(`<testcase classname="calc.CalcTest" name="case%d" time="0.01">`, k)
		if k == failing {
			xml += fmt.Sprintf("<error type=\"java.lang.ArithmeticException\" message=%q>java.lang.ArithmeticException: %[1]s\n"+
				"\tat calc.Calc.step%d(Calc.java:%d)\n\tat calc.CalcTest.case%[2]d(CalcTest.java:%[4]d)\n</error>", message, k, nameLine(k, c.saved)+1, 3+k)
		}
		xml += "</testcase>"
	}
	xml += "</testsuite>"
	const path = "target/surefire-reports/TEST-calc.CalcTest.xml"
	c.write(path, xml[:len(xml)/2])
	c.write(path, xml)
}

// outcome sums up the last result and the warnings in force, and forgets older messages so that a
// long test stays small. e.mu must be held.
func (e *editor) outcome() string {
	const publish = "textDocument/publishDiagnostics"
	latest := map[string]json.RawMessage{}
	for i, params := range sent[struct{ URI string }](e, publish) {
		latest[params.URI] = e.received[publish][i]
	}
	results := e.received[methodResult]
	e.received = map[string][]json.RawMessage{methodResult: results[max(0, len(results)-1):]}
	for _, params := range latest {
		e.received[publish] = append(e.received[publish], params)
	}

	outcome := ""
	for _, last := range sent[sentResult](e, methodResult) {
		outcome = last.State
		for _, fault := range value(last.Result).Faults {
			outcome += " " + fault.FailedTests[0].Message
		}
	}
	for u, diagnostics := range e.diagnostics() {
		for _, d := range diagnostics {
			if d.Severity == 2 {
				outcome += fmt.Sprintf(" %s:%d", filepath.Base(u), d.Range.Start.Line+1)
			}
		}
	}
	return outcome
}

// marked is the outcome of a report in which test k failed.
func marked(k int, message string, comments int) string {
	return fmt.Sprintf("done %s Calc.java:%d", message, nameLine(k, comments))
}
