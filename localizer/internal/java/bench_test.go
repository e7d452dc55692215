//go:build linux

package java

import (
	"archive/zip"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm"

	sitter "github.com/smacker/go-tree-sitter"

	grammar "github.com/smacker/go-tree-sitter/java"
	"golang.org/x/sync/errgroup"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// unpackJDK writes the first files of the JDK's source, up to that many lines.
func unpackJDK(b *testing.B, lines int) (root string, paths []string) {
	archive, err := zip.OpenReader(filepath.Join(testenv.Tool(b, "jdk-17"), "lib", "jvm", "lib", "src.zip"))
	if err != nil {
		b.Fatal(err)
	}
	defer archive.Close()
	root, old := b.TempDir(), time.Now().Add(-time.Hour)
	for _, f := range archive.File {
		if lines <= 0 || !strings.HasSuffix(f.Name, ".java") {
			continue
		}
		data, err := fs.ReadFile(archive, f.Name)
		if err != nil {
			b.Fatal(err)
		}
		path := filepath.Join(write(b, root, map[string]string{f.Name: string(data)}), f.Name)
		if err := os.Chtimes(path, old, old); err != nil {
			b.Fatal(err)
		}
		paths, lines = append(paths, path), lines-strings.Count(string(data), "\n")
	}
	return root, paths
}

func parseBare(b *testing.B, paths []string) {
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() error {
			parser := sitter.NewParser()
			defer parser.Close()
			parser.SetLanguage(grammar.GetLanguage())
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

// BenchmarkLoad reports processor time, which other work on the machine disturbs least.
func BenchmarkLoad(b *testing.B) {
	for _, lines := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(lines), func(b *testing.B) {
			root, paths := unpackJDK(b, lines)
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
				timed(&bare, func() { parseBare(b, paths) })
				timed(&cold, func() { x = load(b, root, nil) })
				timed(&warm, func() { x = load(b, root, x) })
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
		})
	}
}
