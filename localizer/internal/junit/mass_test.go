package junit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/ctxio"
)

const massFrames = 70

// massFailure writes reports of n failures that have one cause, and each its own message. Rows
// share their stack; tests differ in one frame.
func massFailure(t testing.TB, n, files int, rows bool) (paths []string) {
	var runner strings.Builder
	for i := range massFrames - 2 {
		fmt.Fprintf(&runner, "\tat org.junit.jupiter.engine.execution.InvocationInterceptorChain.proceed%d(InvocationInterceptorChain.java:%d)\n", i, 60+i)
	}
	dir := t.TempDir()
	for f := range files {
		var xml strings.Builder
		xml.WriteString(`<testsuite name="shop.CartTest" xsi:noNamespaceSchemaLocation="surefire">`)
		for i := f; i < n; i += files {
			name, method := fmt.Sprint("total", i), fmt.Sprint("total", i)
			if rows {
				name, method = fmt.Sprintf("total(int)[%d]", i), "total"
			}
			fmt.Fprintf(&xml, `<testcase name="%s"><error message="no %d" type="java.lang.Error"><![CDATA[java.lang.Error: no %[2]d`, name, i)
			fmt.Fprintf(&xml, "\n\tat shop.Cart.<init>(Cart.java:5)\n\tat shop.CartTest.%s(CartTest.java:9)\n%s]]></error></testcase>\n", method, &runner)
		}
		paths = append(paths, create(t, dir, file{path: fmt.Sprintf("TEST-%d.xml", f), text: xml.String() + "</testsuite>"})...)
	}
	return paths
}

func checkWhole(t testing.TB, set *Set, n int) {
	t.Helper()
	if len(set.Tests) != n {
		t.Fatalf("got %d tests, want %d", len(set.Tests), n)
	}
	for _, test := range set.Tests {
		if f := test.Failure; len(f.Chain[0].Frames) != massFrames || strings.Count(f.Stack, "\tat ") != massFrames {
			t.Fatalf("%s has %d frames, and the text %s", test.Name, len(f.Chain[0].Frames), f.Stack)
		}
	}
}

func TestMassFailureLosesNoFrames(t *testing.T) {
	const n = 1500
	checkWhole(t, load(t, new(Loader), massFailure(t, n, 1, false)), n)
}

func TestEqualFailuresShareMemory(t *testing.T) {
	rows := load(t, new(Loader), massFailure(t, 2, 2, true)).Tests
	if a, b := rows[0].Failure, rows[1].Failure; &a.Chain[0].Frames[0] != &b.Chain[0].Frames[0] || a.Message == b.Message {
		t.Errorf("rows in two files do not share just their frames: %q, %q", a.Message, b.Message)
	}
	twins := mustParse(t, suite(fails("a", "m"), fails("b", "m"), fails("c", "other"))).Tests
	if a, b, c := twins[0].Failure, twins[1].Failure, twins[2].Failure; &a.Chain[0] != &b.Chain[0] || &a.Chain[0] == &c.Chain[0] {
		t.Error("not just the equal chains are shared")
	}
}

func TestTextsPastTheirBudget(t *testing.T) {
	long := strings.Repeat("x", 2000)
	trace := func(method string) string { return strings.Repeat("\tat p.T."+method+"(T.java:1)\n", 100) }
	p := newParser(strings.NewReader(""), "r.xml", newPool())
	first := p.failure("p.T", "p.E", long, trace("a"))
	p.keptText, p.pool.stackTextBytes = clipTextsAfterBytes+1, clipStacksAfterBytes+1
	check(t, p.failure("p.T", "p.E", long, trace("a")), first)
	other := p.failure("p.T", "p.E", long+"y", trace("b"))
	check(t, []int{len(other.Message), len(other.Stack), len(other.Chain[0].Frames)},
		[]int{clippedTextBytes + len(elision), clippedStackBytes + len(elision), 100})
}

// endless is a report's output that goes on for ever, and calls read whenever it is read.
type endless struct{ read func() }

func (e endless) Read(p []byte) (int, error) {
	e.read()
	return len(p), nil
}

func TestCancelEndsAnEndlessReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	report := io.MultiReader(strings.NewReader("<testsuite><system-out>"+strings.Repeat(" ", 1<<16)), endless{cancel})
	if _, err := parse(ctxio.Reader(ctx, report), "r.xml", newPool()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCancelledLoadIsNotKept(t *testing.T) {
	paths := massFailure(t, 3, 1, true)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var loader Loader
	if _, err := loader.Load(ctx, paths); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	checkWhole(t, load(t, &loader, paths), 3)
}

// BenchmarkMassFailure loads failures of 70 frames each. MB-kept is the size of the result.
func BenchmarkMassFailure(b *testing.B) {
	heap := func() float64 {
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		return float64(memory.HeapAlloc) / 1e6
	}
	for _, c := range []struct {
		n    int
		kind string
	}{{500, "tests"}, {5000, "tests"}, {2000, "rows"}, {20_000, "rows"}} {
		for _, files := range []int{1, 100} {
			b.Run(fmt.Sprintf("%d %s in %d files", c.n, c.kind, files), func(b *testing.B) {
				paths := massFailure(b, c.n, files, c.kind == "rows")
				before := heap()
				var set *Set
				for b.Loop() {
					set = load(b, new(Loader), paths)
				}
				b.ReportMetric(heap()-before, "MB-kept")
				checkWhole(b, set, c.n)
			})
		}
	}
}
