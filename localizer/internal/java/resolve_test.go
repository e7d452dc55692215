package java

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/jvm/jvmtest"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
)

func TestResolveAgreesWithJavac(t *testing.T) {
	classes := t.TempDir()
	javac := exec.Command(filepath.Join(testenv.Tool(t, "jdk-17"), "bin", "javac"), "-J-XX:TieredStopAtLevel=1", "-d", classes, "testdata/Shapes.java")
	if out, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	x := load(t, "testdata", nil)
	got := map[int][]string{}
	for _, symbol := range jvmtest.Disassemble(t, classes) {
		for _, line := range symbol.Lines {
			m := jvmtest.Resolve(x, symbol.Symbol, line)
			if m == nil {
				continue
			}
			if symbol.Synthetic || m.Class.Name != symbol.Class {
				t.Errorf("%v:%d gave %v of %s", symbol.Symbol, line, m, m.Class.Name)
			}
			if m.Name == "jumps" && x.Measure(m).Branches != symbol.Jumps {
				t.Errorf("%d branches, but javac emits %d", x.Measure(m).Branches, symbol.Jumps)
			}
			got[line] = append(got[line], strings.ReplaceAll(m.Signature(), " ", ""))
		}
	}
	for i, line := range strings.Split(x.Text("Shapes.java"), "\n") {
		if _, want, ok := strings.Cut(line, " //="); ok {
			jvmtest.Same(t, slices.Compact(slices.Sorted(slices.Values(got[i+1]))), slices.Sorted(strings.FieldsSeq(want)))
		}
	}
}

// TestResolveOnALibrary takes a folder that holds a library's sources and classes, unpacked.
func TestResolveOnALibrary(t *testing.T) {
	folder := os.Getenv("AGENTFL_TEST_LIBRARY")
	if folder == "" {
		t.Skip("set AGENTFL_TEST_LIBRARY as docs/sources.md says")
	}
	x := load(t, folder, nil)
	jvmtest.Same(t, x.Warnings(), nil)
	var lines, resolved, renumbered, methods, sameJumps int
	for _, symbol := range jvmtest.Disassemble(t, folder) {
		for i, line := range symbol.Lines {
			lines++
			m := jvmtest.Resolve(x, symbol.Symbol, line)
			plain := !symbol.Synthetic && !strings.ContainsAny(symbol.Name, "<$") && symbol.Name != "values" && symbol.Name != "valueOf"
			if plain && (m == nil || m.Name != symbol.Name) || symbol.Synthetic && m != nil || m == nil && strings.HasPrefix(symbol.Name, "lambda$") {
				t.Errorf("%v:%d gave %v", symbol.Symbol, line, m)
			}
			if m == nil {
				continue
			}
			if resolved++; m.Class.Name != symbol.Class {
				renumbered++
			}
			if plain && i == 0 {
				if methods++; x.Measure(m).Branches == symbol.Jumps {
					sameJumps++
				}
			}
		}
	}
	if resolved == 0 {
		t.Error("no line was resolved")
	}
	t.Logf("%d of %d line entries resolved, %d in a class numbered otherwise; %d of %d methods have javac's count of jumps", resolved, lines, renumbered, sameJumps, methods)
}
