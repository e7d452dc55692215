package server

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

// BenchmarkServer runs the real binary on the JDK's source. An operation goes from writing a report
// to having its diagnostics and result, on a warm server.
func BenchmarkServer(b *testing.B) {
	binary := testenv.Binary(b)
	b.Setenv("AGENTFL_MODEL", "")
	for _, lines := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint("lines=", lines), func(b *testing.B) { benchmarkServer(b, binary, lines) })
	}
}

func benchmarkServer(b *testing.B, binary string, lines int) {
	c := newCalc(b, b.TempDir())
	sources := unpackJDK(c, lines)
	pids := make(chan int, 1)
	e := connectTo(b, c.root, func(ctx context.Context, _ *editor, in, out *os.File) error {
		command := exec.CommandContext(ctx, binary, "serve")
		command.Stdin, command.Stdout, command.Stderr = in, out, os.Stderr
		if err := command.Start(); err != nil {
			close(pids)
			return err
		}
		pids <- command.Process.Pid
		return command.Wait()
	})
	proc := fmt.Sprint("/proc/", <-pids)
	round := 0
	rewrite := func(k int) (want string) {
		round++
		c.report(k, fmt.Sprint("round", round))
		return marked(k, fmt.Sprint("round", round), 0)
	}
	want, started := rewrite(0), time.Now()
	e.initialize(fullCapabilities, object{"rerun": "never"}, e.root)
	e.open(calcPath, calcSource(0))
	await(e, want, e.outcome)
	cold := time.Since(started)

	for b.Loop() {
		await(e, rewrite(round%calcMethods), e.outcome)
	}

	await(e, rewrite(0), e.outcome)

	// Editing a tenth of the sources keeps the localizer busy while we hover.
	const wantedHovers, shares = 2000, 10
	var hovers []time.Duration
	for share := 0; len(hovers) < wantedHovers; share++ {
		for i := share % shares; i < len(sources); i += shares {
			data, err := os.ReadFile(sources[i])
			must(b, err)
			must(b, os.WriteFile(sources[i], append(data, "// edited\n"...), 0o644))
			must(b, os.Chtimes(sources[i], time.Time{}, started.Add(-time.Minute)))
		}
		for want, got, limit := rewrite(0), "", time.Now().Add(patience); got != want; e.change(func() { got = e.outcome() }) {
			asked := time.Now()
			if _, text := e.hoverIn(calcPath, position{nameLine(0, 0) - 1, 16}); text == "" || asked.After(limit) {
				b.Fatalf("the hover is %q and the outcome %q", text, got)
			}
			hovers = append(hovers, time.Since(asked))
			time.Sleep(time.Millisecond) // Without a pause, the hovers would be the load.
		}
	}
	slices.Sort(hovers)

	const idle = 5 * time.Second
	time.Sleep(time.Second)
	before := cpuTime(b, proc)
	time.Sleep(idle)
	b.ReportMetric(100*(cpuTime(b, proc)-before).Seconds()/idle.Seconds(), "idle-CPU-%")
	b.ReportMetric(cold.Seconds(), "cold-s")
	b.ReportMetric(1000*hovers[len(hovers)*99/100].Seconds(), "hover-p99-ms")
	b.ReportMetric(float64(len(hovers)), "hovers")
	b.ReportMetric(procNumber(b, proc+"/status", "VmHWM:", 0)/1024, "peak-RSS-MB")
	b.ReportMetric(procNumber(b, proc+"/status", "VmRSS:", 0)/1024, "idle-RSS-MB")
}

func cpuTime(b *testing.B, proc string) time.Duration {
	const userField, systemField, tick = 11, 12, 10 * time.Millisecond
	return time.Duration(procNumber(b, proc+"/stat", ")", userField)+procNumber(b, proc+"/stat", ")", systemField)) * tick
}

// procNumber reads a field, counted from a marker, of a file in /proc.
func procNumber(b *testing.B, path, marker string, field int) float64 {
	data, err := os.ReadFile(path)
	must(b, err)
	_, rest, _ := strings.Cut(string(data), marker)
	n, err := strconv.ParseFloat(strings.Fields(rest)[field], 64)
	must(b, err)
	return n
}

// unpackJDK adds that many lines of the JDK's source to the project.
func unpackJDK(c *calc, lines int) (paths []string) {
	archive, err := zip.OpenReader(filepath.Join(testenv.Tool(c.t, "jdk-17"), "lib", "jvm", "lib", "src.zip"))
	must(c.t, err)
	defer archive.Close()
	old := time.Now().Add(-time.Hour)
	for _, file := range archive.File {
		if lines <= 0 || !strings.HasSuffix(file.Name, ".java") {
			continue
		}
		data, err := fs.ReadFile(archive, file.Name)
		must(c.t, err)
		module, rest, _ := strings.Cut(file.Name, "/")
		path := filepath.Join(module, "src", "main", "java", rest)
		c.write(path, string(data))
		path = filepath.Join(c.root, path)
		must(c.t, os.Chtimes(path, old, old))
		paths, lines = append(paths, path), lines-strings.Count(string(data), "\n")
	}
	return paths
}
