package trace

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

func TestExperiments(t *testing.T) {
	const jupiter = `@org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.NullSource`
	tests := []struct {
		build, extends, annotation, parameter string
		slow                                  bool
	}{
		{build: "junit5", annotation: jupiter, parameter: "String row"},
		{build: "junit4", annotation: "@org.junit.Test"},
		{build: "junit5-old", annotation: "@org.junit.jupiter.api.Test", slow: true},
		{build: "junit6", annotation: jupiter, parameter: "String row", slow: true},
		{build: "vintage", annotation: "@org.junit.Test", slow: true},
		{build: "junit3", extends: "extends junit.framework.TestCase", slow: true},
		{build: "testng7", annotation: "@org.testng.annotations.Test", slow: true},
	}
	for _, test := range tests {
		t.Run(test.build, func(t *testing.T) {
			if test.slow {
				testenv.Slow(t)
			}
			t.Parallel()
			f := unpack(t, "flips")
			write(t, filepath.Join(f.dir, "src/test/java/app/SumsTest.java"), fmt.Appendf(nil, `package app;
public class SumsTest %s {
  %[2]s public void testSum(%[3]s) { Sums.check(); }
  %[2]s public void testOnce(%[3]s) { Sums.failOnce(); }
}`, test.extends, test.annotation, test.parameter))
			out := t.TempDir()
			option, err := Config{
				Jar: tracerJar(t), Out: out, Classes: []string{"app.Sums", "app.SumsTest"}, Detail: test.build == "junit4",
				Experiment: &Experiment{Targets: []Target{{"app.Sums", 11, 20}, {"app.Sums", 7, 10}}, Budget: 10 * time.Minute},
			}.Option()
			if err != nil {
				t.Fatal(err)
			}
			command := maven(t, f.dir, test.build, "", 17, option)
			command.Dir = f.dir
			if log, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, log)
			}
			set, err := Read(t.Context(), out)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, flip := range set.Flips {
				when := []string{Always: "always", First: "first", Last: "last"}[flip.When]
				got = append(got, fmt.Sprint(flip.Test.Method, " ", flip.Method.Name, ":", flip.Line, " ", when, " ", flip.Passed))
			}
			want := []string{
				"testSum upTo:12 always false", "testSum upTo:12 last true", "testSum upTo:12 first false",
				"testSum upTo:16 always false", "testSum upTo:8 always false",
				"Experiments left out tests, because they pass when repeated: app.SumsTest.testOnce.",
			}
			if diff := cmp.Diff(want, append(got, set.Warnings...)); diff != "" {
				t.Errorf("flips and warnings (-want +got):\n%s", diff)
			}
			reported := reportedTests(t, f.dir)
			if len(reported) != 2 || slices.ContainsFunc(reported, func(r testrun.Test) bool { return r.Status != testrun.Failed }) {
				t.Errorf("the replays changed the report: %+v", reported)
			}
			checkMatches(t, set, reported)
		})
	}
}
