package trace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// massFailure describes a run in which each test runs the same 300 methods and fails.
type massFailure struct {
	name string
	// test gives the names that the tracer records of the i-th test, and the one in the report.
	test   func(i int) (method, display, legacy, reported string)
	testNG bool
}

var massFailures = []massFailure{
	{name: "tests", test: func(i int) (string, string, string, string) {
		method := fmt.Sprint("t", i)
		return method, method + "()", method + "()", method
	}},
	{name: "rows", test: func(i int) (string, string, string, string) {
		return "t", fmt.Sprintf("[%d] x", i), fmt.Sprintf("t(int)[%d]", i), fmt.Sprintf("t(int)[%d]", i)
	}},
	{name: "methods of one name", test: func(i int) (string, string, string, string) { return fmt.Sprint("t", i), "works", "", "works" }},
	{name: "rows of one name", test: func(int) (string, string, string, string) { return "t", "works", "", "works" }},
	{name: "TestNG rows", testNG: true, test: func(i int) (string, string, string, string) {
		return "t", "t", fmt.Sprintf("t[\x00, true, %d]", i), fmt.Sprintf("t[Cart, true, %d](%d)", i, i)
	}},
}

// generate returns a trace file and its reported tests, which are in the opposite order.
func (m massFailure) generate(n int) (data []byte, tests []testrun.Test) {
	const methods = 300
	data = []byte(header)
	ran := []any{methods}
	for id := range methods {
		data = append(data, record(methodRecord, id, "app.Steps", fmt.Sprint("m", id), "()V", "Steps.java", "", 2, id+1, id+2, 0)...)
		ran = append(ran, id, byte(0b11))
	}
	class := 0
	if !m.testNG {
		class = n + 1
		data = append(data, record(openRecord, class, setUpScope, 0, "app.T", "", "T", "app.T", 0)...)
	}
	runner := slices.Repeat([]testrun.Frame{{Method: "lambda$execute$0"}}, 69)
	for i := 1; i <= n; i++ {
		method, display, legacy, reported := m.test(i)
		data = append(data, record(openRecord, i, testScope, class, "app.T", method, display, legacy, 0)...)
		data = append(data, record(runsRecord, append([]any{1, i}, ran...)...)...)
		data = append(data, record(detailRecord, i, 1, 0, 1, i, i, 0, 0)...)
		data = append(data, record(closeRecord, i, int(Failed))...)
		chain := []testrun.Throwable{{Frames: []testrun.Frame{{Method: method}}}, {Frames: runner}}
		tests = append(tests, testrun.Test{Class: "app.T", Name: reported, Status: testrun.Failed, Failure: &testrun.Failure{Chain: chain}})
	}
	if !m.testNG {
		data = append(data, record(closeRecord, class, int(Passed))...)
	}
	slices.Reverse(tests)
	return data, tests
}

func hasDetail(t *Trace) bool {
	return slices.ContainsFunc(t.Runs, func(run Run) bool { return run.Detail != nil })
}

func TestMassFailure(t *testing.T) {
	const n = detailOfAnyClass + 50
	for _, m := range massFailures {
		t.Run(m.name, func(t *testing.T) {
			data, tests := m.generate(n)
			set := readBytes(t, data)
			for i, trace := range set.Traces {
				past := i >= detailOfAnyClass
				if len(trace.Runs) != 300 || hasDetail(trace) == past || (&trace.Runs[0] == &set.Traces[n-1].Runs[0]) != past {
					t.Fatalf("trace %d has %d runs, detail %v, or shares them wrongly", i, len(trace.Runs), hasDetail(trace))
				}
			}
			got := mustMatch(t, set, tests)
			if m.name != "rows of one name" { // Only their order tells those apart.
				slices.Reverse(got)
			}
			if !slices.Equal(got, set.Traces) {
				t.Error("a test has another's trace")
			}
		})
	}
}

// A build may start a JVM for each class.
func TestDetailQuotaSpansJVMs(t *testing.T) {
	var files [][]byte
	for class := range 100 {
		data, _ := massFailures[0].generate(10)
		files = append(files, []byte(strings.ReplaceAll(string(data), "app.T", fmt.Sprintf("T%04d", class))))
	}
	got := make([]int, len(files))
	for i, trace := range readBytes(t, files...).Traces {
		if hasDetail(trace) {
			got[i/10]++
		}
	}
	if want := slices.Concat(slices.Repeat([]int{10}, 20), slices.Repeat([]int{3}, 33), []int{1}, make([]int, 46)); !slices.Equal(got, want) {
		t.Errorf("failures with detail, by class: got %v, want %v", got, want)
	}
}

func TestTracerKeepsToTheDetailQuota(t *testing.T) {
	t.Parallel()
	f := unpack(t, "mass")
	option, out := f.attach(t, tracerJar(t), true)
	_ = junitCore(t, 17, f.compile(t, 17), "app.MassTest", option).Run()
	files, _ := filepath.Glob(filepath.Join(out, "*.trace"))
	data, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	// Read has the quota too, so the values are counted in the file.
	rows, late := strings.Count(string(data), `"of a row"`), strings.Count(string(data), `"of a late class"`)
	if traces := mustRead(t, out).Traces; rows != detailOfAnyClass || late != detailOfEachClass || len(traces) != 260 {
		t.Errorf("%d rows and %d later tests of %d have detail", rows, late, len(traces))
	}
}

func TestReadAndMatchEndWithTheirContext(t *testing.T) {
	data, tests := massFailures[0].generate(3)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, readErr := Read(ctx, filepath.Dir(write(t, filepath.Join(t.TempDir(), "1.trace"), data)))
	_, matchErr := readBytes(t, data).Match(ctx, tests)
	if !errors.Is(readErr, context.Canceled) || !errors.Is(matchErr, context.Canceled) {
		t.Errorf("got %v and %v", readErr, matchErr)
	}
}

// BenchmarkMassFailure reads and matches failures that each ran the same 300 methods.
func BenchmarkMassFailure(b *testing.B) {
	for _, m := range massFailures {
		for _, n := range []int{2000, 20_000} {
			b.Run(fmt.Sprint(n, " ", m.name), func(b *testing.B) {
				data, tests := m.generate(n)
				out := filepath.Dir(write(b, filepath.Join(b.TempDir(), "1.trace"), data))
				b.ReportAllocs()
				for b.Loop() {
					if slices.Contains(mustMatch(b, mustRead(b, out), tests), nil) {
						b.Fatal("a test has no trace")
					}
				}
			})
		}
	}
}
