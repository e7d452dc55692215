// Package mass measures the real binary on runs in which thousands of tests fail.
package mass

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// BenchmarkMassFailure gives the median CPU time and the peak memory of locate on each shape's larger
// run, the ratio to the time of its smaller run, and the longest that a signal took to end it.
func BenchmarkMassFailure(b *testing.B) {
	binary := os.Getenv("AGENTFL_BINARY")
	if binary == "" {
		binary = testenv.Binary(b)
	}
	testenv.Isolate(b)
	locate := func(root string) *exec.Cmd { return exec.Command(binary, "locate", "--rerun", "never", root) }
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			small, large := s.write(b, s.small), s.write(b, s.large)
			var smalls, larges []cost
			for b.Loop() {
				smalls, larges = append(smalls, measure(b, locate(small), s.small)), append(larges, measure(b, locate(large), s.large))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(larges).cpu.Seconds(), "cpu-s")
			b.ReportMetric(float64(median(larges).cpu)/float64(median(smalls).cpu), "cpu-ratio")
			b.ReportMetric(slices.MaxFunc(larges, func(a, b cost) int { return cmp.Compare(a.megabytes, b.megabytes) }).megabytes, "peak-MB")

			const moments = 10
			var slowest time.Duration
			for i := 1; i < moments; i++ {
				slowest = max(slowest, interrupt(b, locate(large), median(larges).wall*time.Duration(i)/moments))
			}
			b.ReportMetric(float64(slowest.Milliseconds()), "signal-ms")
		})
	}
}

type cost struct {
	cpu, wall time.Duration
	megabytes float64
}

func measure(b *testing.B, locate *exec.Cmd, failures int) cost {
	started := time.Now()
	out, err := locate.Output()
	must(b, err)
	if want := fmt.Sprintf("%d of %[1]d tests failed", failures); !strings.Contains(string(out), want) || !strings.Contains(string(out), "#5 ") {
		b.Fatalf("want %q and five suspects in:\n%s", want, out)
	}
	state := locate.ProcessState
	return cost{state.UserTime() + state.SystemTime(), time.Since(started), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

func median(costs []cost) cost {
	return slices.SortedFunc(slices.Values(costs), func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })[len(costs)/2]
}

// interrupt sends SIGTERM after a while, and returns how long the process then took to end.
func interrupt(b *testing.B, locate *exec.Cmd, after time.Duration) time.Duration {
	must(b, locate.Start())
	time.Sleep(after)
	sent := time.Now()
	must(b, locate.Process.Signal(syscall.SIGTERM))
	_ = locate.Wait() // It may have ended by itself.
	return time.Since(sent)
}
