package localizer_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

const sumsSource = `package app;

public final class Sums {
  private final int[] seen = {1, 2, 3, 4, 5, 6, 7};

  public long upTo(int n, String password) {
    long sum = 0;
    for (int i = 1; i <= n; i++) {
      sum += i;
    }
    int rest = 0;
    while (rest < 0) { // Inverted, it does not end.
      rest += 0;
    }
    return sum + 0 * seen.length * password.length();
  }

  public static void check(int n, int wanted) {
    if (new Sums().upTo(n, "hunter2") != wanted) {
      throw new AssertionError("not " + wanted);
    }
  }
}
`

// countBuilds puts a tool on PATH that notes each of its runs, and returns what counts them.
func countBuilds(t *testing.T, tool string) func() int {
	t.Helper()
	program, err := exec.LookPath(tool)
	dir := t.TempDir()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, tool), fmt.Appendf(nil, "#!/bin/sh\necho >>'%s/runs'\nexec '%s' \"$@\"\n", dir, program), 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() int {
		runs, _ := os.ReadFile(filepath.Join(dir, "runs"))
		return len(runs)
	}
}

// TestTrialsNeedNoBuild has each framework's test proved, watched and flipped, with one run of the build tool.
func TestTrialsNeedNoBuild(t *testing.T) {
	const jupiter = `@org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.NullSource`
	testenv.Isolate(t)
	// Building the tracer would ask the build tool for ASM.
	asm, err := os.ReadFile(filepath.Join(testenv.Tool(t, "tracer"), "asm", "classpath"))
	if _, built := trace.Jar(t.Context(), func(context.Context, string, string, string) (string, error) { return string(asm), err }); built != nil {
		t.Fatal(built)
	}
	for _, c := range []struct {
		build, extends, annotation, parameter, gradle string
		jdk                                           int
		modular, slow                                 bool
	}{
		{build: "junit4", jdk: 8, annotation: "@org.junit.Test"},
		{build: "junit5", annotation: jupiter, parameter: "String row", gradle: "useJUnitPlatform()"},
		{build: "testng7", jdk: 17, annotation: "@org.testng.annotations.Test"},
		{build: "junit5", jdk: 17, annotation: jupiter, parameter: "String row", modular: true, slow: true},
		{build: "junit5-old", jdk: 8, annotation: "@org.junit.jupiter.api.Test", slow: true},
		{build: "junit6", jdk: 25, annotation: jupiter, parameter: "String row", slow: true},
		{build: "vintage", jdk: 17, annotation: "@org.junit.Test", slow: true},
		{build: "junit3", jdk: 8, extends: "extends junit.framework.TestCase", slow: true},
	} {
		t.Run(strings.TrimSpace(c.build+" "+c.gradle), func(t *testing.T) {
			if c.slow {
				testenv.Slow(t)
			}
			p, tool, sums := project{t, t.TempDir()}, "mvn", "src/main/java/app/Sums.java"
			opts := localizer.Options{Rerun: true, Changes: true, Prove: true, Values: true, Experiments: true}
			settings := filepath.Join(testenv.Tool(t, "tracer"), c.build)
			if c.gradle != "" {
				// The edit is in another module, which the tests get as a jar.
				libraries, err := os.ReadFile(filepath.Join(settings, "classpath"))
				p.check(err)
				tool, sums = "gradle", "core/"+sums
				p.write("settings.gradle", "include 'core'")
				p.write("core/build.gradle", "plugins { id 'java' }")
				p.write("build.gradle", fmt.Sprintf("plugins { id 'java' }\ndependencies { testImplementation project(':core'), files(%q.split(':')) }\ntest { %s }", libraries, c.gradle))
			} else {
				pom, err := os.ReadFile(filepath.Join(settings, "pom.xml"))
				p.check(err)
				p.write("pom.xml", string(pom))
				opts.BuildArgs = []string{"-Djvm=" + filepath.Join(testenv.Tool(t, fmt.Sprint("jdk-", c.jdk)), "bin", "java")}
			}
			if c.modular {
				p.edit("pom.xml", "release>8<", "release>17<")
				p.write("src/main/java/module-info.java", "module app {}")
			}
			p.write(sums, sumsSource)
			p.write("src/test/java/app/SumsTest.java", fmt.Sprintf(`package app;
public class SumsTest %s {
  %[2]s public void testSum(%[3]s) { Sums.check(4, 10); }
  %[2]s public void testNone(%[3]s) { Sums.check(0, 0); }
}`, c.extends, c.annotation, c.parameter))
			p.commitAll()
			p.edit(sums, "i <= n", "i < n")
			p.edit(sums, `"not "`, `"is not "`)
			builds := countBuilds(t, tool)

			r := p.localize(opts)
			if len(r.Faults) != 1 || len(r.Warnings) > 0 || builds() != 1 {
				t.Fatalf("%d faults after %d builds, with warnings %q", len(r.Faults), builds(), r.Warnings)
			}
			first := r.Faults[0].Suspects[0]
			if first.Method != "upTo" || first.Proof == nil || !strings.Contains(first.Proof.Diff, "+    for (int i = 1; i <= n; i++)") || strings.Contains(first.Proof.Diff, "not") {
				t.Errorf("first is %s, with the proof %+v", first.Label, first.Proof)
			}
			facts := fmt.Sprint(first.Facts, r.Faults[0].Suspects[1:])
			for _, want := range []string{
				`Changing line 8 to "for (int i = 1; i <= n; i++) {" makes the test pass, and breaks none of 1 passing`,
				"Inverting the condition on line 19 makes the test pass, but breaks 1 of 1 passing",
			} {
				if !strings.Contains(facts, want) {
					t.Errorf("no %q among %s", want, facts)
				}
			}
			values := fmt.Sprint(first.Values)
			for _, want := range []string{"i = 3, sum = 6", "this.seen = [1, 2, 3, 4, 5, ... 2 more], password = [masked]"} {
				if !strings.Contains(values, want) {
					t.Errorf("the values lack %q: %s", want, values)
				}
			}
		})
	}
}
