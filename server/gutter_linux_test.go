package server

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// BenchmarkGutter runs one test of the example under Eclipse's runner, in turn without and with the
// option that the real server gives. It times both, and the way from the JVM's end to the marks.
func BenchmarkGutter(b *testing.B) {
	binary := testenv.Binary(b)
	testenv.Isolate(b)
	for name, lines := range map[string]int{"example": 0, "million-lines": 1_000_000} {
		b.Run(name, func(b *testing.B) {
			gutter := testenv.Gutter{T: b, Dir: testenv.Shop(b)}
			gutter.Compile()
			unpackJDK(&calc{t: b, root: gutter.Dir}, lines)
			benchmarkGutter(b, binary, gutter)
		})
	}
}

func benchmarkGutter(b *testing.B, binary string, gutter testenv.Gutter) {
	const test = "shop.CartTest:appliesCoupon"
	e := connectTo(b, gutter.Dir, func(ctx context.Context, _ *editor, in, out *os.File) error {
		command := exec.CommandContext(ctx, binary, "serve")
		command.Stdin, command.Stdout, command.Stderr = in, out, os.Stderr
		return command.Run()
	})
	// Reading values would start JVMs beside those that are timed.
	e.initialize(fullCapabilities, object{"rerun": "always", "values": false}, e.root)
	option := e.jvmOption(nil)
	marked := func() bool {
		return slices.ContainsFunc(e.diagnostics()[e.uri("src/main/java/shop/Pricing.java")], func(d diagnostic) bool { return strings.Contains(d.Message, "CartTest.appliesCoupon") })
	}
	timed := func(do func()) time.Duration {
		start := time.Now()
		do()
		return time.Since(start)
	}
	var plain, traced, marks []time.Duration
	round := func() {
		plain = append(plain, timed(func() { gutter.Run(test) }))
		traced = append(traced, timed(func() { gutter.Run(test, option) }))
		marks = append(marks, timed(func() { await(e, true, marked) }))
		must(b, e.run("agentfl.clear", nil, nil))
		await(e, false, marked)
	}
	round()
	first := marks[0]
	plain, traced, marks = nil, nil, nil
	for b.Loop() {
		round()
	}
	median := func(all []time.Duration) float64 { return slices.Sorted(slices.Values(all))[len(all)/2].Seconds() }
	b.ReportMetric(first.Seconds(), "first-marks-s")
	b.ReportMetric(median(marks), "marks-s")
	b.ReportMetric(slices.Max(marks).Seconds(), "slowest-marks-s")
	b.ReportMetric(median(plain), "plain-s")
	b.ReportMetric(median(traced)-median(plain), "added-s")
	b.ReportMetric(median(traced)/median(plain), "traced/plain")
}
