package jvmtest

import (
	"context"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"golang.org/x/sync/errgroup"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"
)

func parseBare(b *testing.B, grammar *sitter.Language, paths []string) {
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() error {
			parser := sitter.NewParser()
			defer parser.Close()
			parser.SetLanguage(grammar)
			for i := worker; i < len(paths); i += workers {
				data, err := os.ReadFile(paths[i])
				if err != nil {
					return err
				}
				tree, err := parser.ParseCtx(context.Background(), nil, data)
				if err != nil {
					return err
				}
				tree.Close()
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		b.Fatal(err)
	}
}

func usage(b *testing.B) (cpu time.Duration, peakMB int64) {
	var u syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &u); err != nil {
		b.Fatal(err)
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), u.Maxrss >> 10
}

// TimeLoad compares indexing some files with parsing them. It reports processor time, which other
// work on the machine disturbs least.
func TimeLoad(b *testing.B, language jvm.Language, grammar *sitter.Language, root string, paths []string) {
	var bare, cold, warm time.Duration
	var x *jvm.Index
	timed := func(total *time.Duration, work func()) {
		start, _ := usage(b)
		work()
		end, _ := usage(b)
		*total += end - start
	}
	for b.Loop() {
		x = nil
		timed(&bare, func() { parseBare(b, grammar, paths) })
		timed(&cold, func() { x = Load(b, root, nil, language) })
		timed(&warm, func() { x = Load(b, root, x, language) })
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(cold.Milliseconds())/float64(b.N), "cold-cpu-ms")
	b.ReportMetric(float64(cold)/float64(bare), "cold/bare")
	b.ReportMetric(warm.Seconds()*1000/float64(b.N), "warm-cpu-ms")
	b.ReportMetric(float64(memory.HeapAlloc>>20), "heap-MB")
	_, peak := usage(b)
	b.ReportMetric(float64(peak), "peak-MB")
	b.ReportMetric(float64(len(x.Warnings())), "warnings")
}
