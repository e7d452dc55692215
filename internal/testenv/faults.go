package testenv

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// ManyFaults writes a Maven project whose reports hold n failures with nothing in common, and
// returns its folder. The test in PartKTest fails five calls deep in class PartK.
func ManyFaults(t testing.TB, n int) string {
	t.Helper()
	const depth = 5
	files := map[string]string{"pom.xml": "<project/>"}
	for k := range n {
		class := fmt.Sprint("Part", k)
		source, stack := "package parts;\nclass "+class+" {\n", ""
		for d := range depth {
			body := fmt.Sprintf("step%d(n)", d+1)
			if d == depth-1 {
				body = "1 / n"
			}
			source += fmt.Sprintf("    static int step%d(int n) {\n        return %s;\n    }\n", d, body)
			stack = fmt.Sprintf("\tat parts.%s.step%d(%[1]s.java:%[3]d)\n", class, d, 4+3*d) + stack
		}
		files["src/main/java/parts/"+class+".java"] = source + "}\n"
		files["src/test/java/parts/"+class+"Test.java"] = fmt.Sprintf(
			"package parts;\nclass %sTest {\n    @Test void divides() { %[1]s.step0(0); }\n}\n", class)
		files["target/surefire-reports/TEST-parts."+class+"Test.xml"] = fmt.Sprintf(
			`<testsuite name="parts.%sTest"><testcase classname="parts.%[1]sTest" name="divides">`+
				`<error type="java.lang.ArithmeticException" message="/ by zero">java.lang.ArithmeticException: / by zero`+
				"\n%s\tat parts.%[1]sTest.divides(%[1]sTest.java:3)\n</error></testcase></testsuite>", class, stack)
	}
	dir := t.TempDir()
	// In this order the reports are newer than the sources.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(files[name]), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
