package localizer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// TestRetriesBySource holds reports in which Gradle's retries and different tests look alike.
func TestRetriesBySource(t *testing.T) {
	fails := func(class, name, method string) string {
		return failed(class, name, "java.lang.IllegalStateException: busy", class+"."+method+"(T.java:1)")
	}
	setUp := fails("p.T", "initializationError", "open")
	retried := fails("p.T", "a()", "a") + passed("p.T", "a()")
	const plain = "class T { @BeforeAll static void open() {} @Test void a() {} @Test void b() {} }"
	for _, c := range []struct{ name, source, cases, want string }{
		{"a retry", plain, retried, "0 of 1 test failed, 1 flaky"},
		{"rows of a class", "@ParameterizedClass " + plain, retried, "1 of 2 tests failed"},
		{"rows of a class that both fail", "@ParameterizedClass " + plain, strings.Repeat(fails("p.T", "a()", "a"), 2), "2 of 2 tests failed"},
		{"rows by an ancestor's own annotation", "@ClassTemplate @interface Rows {} @Rows class Base {} class T extends Base { @Test void a() {} }", retried, "1 of 2 tests failed"},
		{"rows with one name", `class T { @ParameterizedTest(name = "{displayName}") void a(int n) {} }`,
			fails("p.T", "a(int)", "a") + passed("p.T", "a(int)"), "1 of 2 tests failed"},
		{"retries of a numbered row", "class T { @ParameterizedTest void a(int n) {} }", strings.Repeat(fails("p.T", "[1] 5", "a"), 2), "1 of 1 test failed"},
		{"a nested test of two heirs", "abstract class T { @Nested class In { @Test void a() {} } } class A extends T {} class B extends T {}",
			fails("p.T$In", "a()", "a") + passed("p.T$In", "a()"), "1 of 2 tests failed"},
		{"a retry of a nested test", "class T { @Nested class In { @Test void a() {} } }",
			fails("p.T$In", "a()", "a") + passed("p.T$In", "a()"), "0 of 1 test failed, 1 flaky"},

		{"set-up that passed on a retry", plain, setUp + passed("p.T", "a()") + passed("p.T", "b()"), "0 of 2 tests failed, 1 flaky"},
		{"a test that fails after such set-up", plain, setUp + setUp + fails("p.T", "a()", "a"), "1 of 1 test failed"},
		{"set-up that never passed", plain, setUp + setUp, "1 of 1 test failed"},
		{"set-up that failed last", plain, passed("p.T", "a()") + setUp, "1 of 2 tests failed"},
		{"set-up of one row of a class", "@ParameterizedClass " + plain, setUp + passed("p.T", "a()"), "1 of 2 tests failed"},
		{"a provider of arguments", "class T { static int[] open() { return null; } @Test void a() {} }", setUp + passed("p.T", "a()"), "1 of 2 tests failed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t)
			p.write("src/test/java/p/T.java", "package p; "+c.source)
			p.write("build/test-results/test/TEST-p.T.xml", "<testsuite>"+c.cases+"</testsuite>")
			if got := p.localize(localizer.Options{}).Tests.String(); got != c.want {
				t.Errorf("%s, want %s", got, c.want)
			}
		})
	}
}

func TestResultsOfADeletedHeirAreDropped(t *testing.T) {
	p := newProject(t)
	p.write("src/test/java/p/T.java", "package p; abstract class T { @Nested class In { @Test void a() {} } }")
	for heir, result := range map[string]string{"A": passed("p.T$In", "a"), "B": failed("p.T$In", "a", "p.E: m", "p.T$In.a(T.java:1)")} {
		p.write("src/test/java/p/"+heir+".java", "package p; class "+heir+" extends T {}")
		p.write("target/test-classes/p/"+heir+".class", "")
		p.write("target/surefire-reports/TEST-p."+heir+".xml",
			`<testsuite name="p.`+heir+`" xsi:noNamespaceSchemaLocation="surefire-test-report.xsd">`+result+"</testsuite>")
	}
	if got := p.localize(localizer.Options{}).Tests.String(); got != "1 of 2 tests failed" {
		t.Errorf("with both heirs: %s", got)
	}
	p.check(os.Remove(filepath.Join(p.dir, "src/test/java/p/B.java")))
	p.check(os.Remove(filepath.Join(p.dir, "target/test-classes/p/B.class")))
	if got := p.localize(localizer.Options{}).Tests.String(); got != "0 of 1 test failed" {
		t.Errorf("with the passing heir alone: %s", got)
	}
}
