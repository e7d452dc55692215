package junit

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// BenchmarkHugeReport reads reports of 500 MB, most of it output. MB-from-OS is all the memory that
// the process has taken from the system so far, which is at least its peak.
func BenchmarkHugeReport(b *testing.B) {
	const size = 500 << 20
	line := "12:00:00.000 [main] DEBUG shop.Cart - total of &lt;cart&gt; is 1050 after 2 items\n"
	trace := "java.lang.AssertionError: no\n" + strings.Repeat("\tat org.junit.runners.ParentRunner.run(ParentRunner.java:413)\n", 70)
	for _, c := range []struct {
		name             string
		tests, failEvery int
	}{
		{"one test", 1, 1},
		{"20000 tests, 200 failed", 20_000, 100},
		{"10000 tests, all failed", 10_000, 1},
	} {
		b.Run(c.name, func(b *testing.B) {
			path := filepath.Join(b.TempDir(), "TEST-huge.xml")
			file, err := os.Create(path)
			if err != nil {
				b.Fatal(err)
			}
			defer file.Close()
			out := bufio.NewWriterSize(file, 1<<16)
			fmt.Fprint(out, `<testsuite name="shop.CartTest">`)
			for i := range c.tests {
				fmt.Fprintf(out, `<testcase name="test%d">`, i)
				if i%c.failEvery == 0 {
					fmt.Fprint(out, "<failure>", trace, "</failure>")
				}
				fmt.Fprint(out, "<system-out>")
				for range size / c.tests / len(line) {
					_, _ = out.WriteString(line) // Flush returns the error.
				}
				fmt.Fprint(out, "</system-out></testcase>\n")
			}
			fmt.Fprint(out, "</testsuite>")
			if err := out.Flush(); err != nil {
				b.Fatal(err)
			}
			b.SetBytes(size)
			for b.Loop() {
				report, err := read(b.Context(), path, origin{}, newPool())
				if err != nil || count(report.Tests) != (counts{c.tests, c.tests / c.failEvery}) {
					b.Fatalf("misread: %v", err)
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "MB-from-OS")
		})
	}
}

// BenchmarkDiscover searches a built workspace of 200 modules, and walks all of it for comparison.
func BenchmarkDiscover(b *testing.B) {
	const modules = 200
	root := b.TempDir()
	for m := range modules {
		files := []file{{path: "pom.xml"}, {path: "target/surefire-reports/TEST-a.xml"}}
		for i := range 50 {
			name := fmt.Sprintf("org/shop/p%d/C%d", i%10, i)
			files = append(files, file{path: "src/main/java/" + name + ".java"}, file{path: "target/classes/" + name + ".class"})
		}
		create(b, filepath.Join(root, fmt.Sprint("m", m)), files...)
	}
	b.Run("discover", func(b *testing.B) {
		for b.Loop() {
			if n := len(Discover(b.Context(), root)); n != modules {
				b.Fatalf("found %d reports", n)
			}
		}
		b.ReportMetric(float64(len(Survey(b.Context(), root, nil).Folders)), "watches")
	})
	b.Run("full walk", func(b *testing.B) {
		for b.Loop() {
			if err := filepath.WalkDir(root, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
				b.Fatal(err)
			}
		}
	})
}
