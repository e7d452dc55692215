package mass

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Each test reaches classes times methodsPerClass methods.
const classes, methodsPerClass = 30, 10

// shape is a way in which many tests fail.
type shape struct {
	name         string
	small, large int
	// perClass is the number of test methods in a class. With 0, all are rows of one method.
	perClass int
	// faults is the number of methods that throw. With 0, it is one constructor.
	faults int
}

var shapes = []shape{
	{name: "tests", small: 500, large: 5_000, perClass: 50},
	{name: "tests_of_one_class", small: 500, large: 5_000, perClass: 5_000},
	{name: "tests_of_300_faults", small: 500, large: 5_000, perClass: 50, faults: 300},
	{name: "rows", small: 2_000, large: 20_000},
}

var verbs = []string{"check", "price", "load", "merge", "round", "format", "store", "split", "count", "audit"}

// runnerFrames stands for the frames that JUnit and Surefire put under a test's.
var runnerFrames = strings.Repeat("\tat org.junit.platform.engine.support.hierarchical.NodeTestTask.executeRecursively(NodeTestTask.java:151)\n", 60)

// write makes a Maven project's source, and the reports of a run in which that many tests failed.
func (s shape) write(b *testing.B, failures int) (root string) {
	root = b.TempDir()
	write := func(path, text string) {
		path = filepath.Join(root, path)
		must(b, os.MkdirAll(filepath.Dir(path), 0o755))
		must(b, os.WriteFile(path, []byte(text), 0o644))
		must(b, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	}
	write("pom.xml", "<project/>")
	engine := "package app;\nclass Engine {\nEngine() { throw new IllegalStateException(); }\nint run(int amount) {\n"
	for c := range classes {
		text := fmt.Sprintf("package app;\nclass Stage%d {\n", c)
		for m, verb := range verbs[:methodsPerClass] {
			text += fmt.Sprintf("static int %sOrder%d(int amount) { return amount > %d ? amount - 1 : amount + 1; }\n", verb, c, m)
			engine += fmt.Sprintf("amount = Stage%d.%sOrder%d(amount);\n", c, verb, c)
		}
		write(fmt.Sprintf("src/main/java/app/Stage%d.java", c), text+"}\n")
	}
	write("src/main/java/app/Engine.java", engine+"return amount;\n}\n}\n")

	must(b, os.MkdirAll(filepath.Join(root, "target/surefire-reports"), 0o755))
	perClass := s.perClass
	if perClass == 0 {
		perClass = failures
	}
	for first := 0; first < failures; first += perClass {
		class := fmt.Sprintf("Order%dTest", first/perClass)
		// A child's peak memory starts at its parent's, so large reports go straight to disk.
		report, err := os.Create(filepath.Join(root, "target/surefire-reports/TEST-app."+class+".xml"))
		must(b, err)
		fmt.Fprint(report, "<testsuite>")
		var source strings.Builder
		fmt.Fprintf(&source, "package app;\nclass %s {\n", class)
		if s.perClass == 0 {
			source.WriteString("@ParameterizedTest void pricesOrder(int n) { assertEquals(n, new Engine().run(n)); }\n")
		}
		for i := first; i < min(first+perClass, failures); i++ {
			method, name, line := "pricesOrder", fmt.Sprintf("pricesOrder(int)[%d]", i+1), 3
			if s.perClass > 0 {
				method = fmt.Sprintf("%ssOrder%d", verbs[i%len(verbs)], i)
				name, line = method, 3+i-first
				fmt.Fprintf(&source, "@Test void %s() { assertEquals(%d, new Engine().run(%[2]d)); }\n", method, i)
			}
			fmt.Fprintf(report, `<testcase classname="app.%s" name="%s"><error type="java.lang.IllegalStateException" message="order %d">`, class, name, i)
			fmt.Fprintf(report, "java.lang.IllegalStateException: order %d\n%s\tat app.%s.%s(%[3]s.java:%[5]d)\n%s</error></testcase>\n", i, s.frames(i), class, method, line, runnerFrames)
		}
		write("src/test/java/app/"+class+".java", source.String()+"}\n")
		fmt.Fprint(report, "</testsuite>")
		must(b, report.Close())
	}
	return root
}

// frames returns the production frames of a failure.
func (s shape) frames(failure int) string {
	if s.faults == 0 {
		return "\tat app.Engine.&lt;init&gt;(Engine.java:3)\n"
	}
	c, m := failure%s.faults/methodsPerClass, failure%s.faults%methodsPerClass
	return fmt.Sprintf("\tat app.Stage%d.%sOrder%[1]d(Stage%[1]d.java:%[3]d)\n", c, verbs[m], 3+m)
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
