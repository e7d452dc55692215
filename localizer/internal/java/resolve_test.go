package java

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// compiled is a method as javap shows it.
type compiled struct {
	code.Symbol
	lines     []int
	jumps     int
	synthetic bool
}

var (
	javapClass = regexp.MustCompile(`^  this_class: .*// (\S+)`)
	javapJump  = regexp.MustCompile(`^ +\d+: (if|tableswitch|lookupswitch)`)
	javapLine  = regexp.MustCompile(`^ +line (\d+):`)
)

func disassemble(t *testing.T, folder string) (methods []*compiled) {
	t.Helper()
	args := []string{"-J-XX:TieredStopAtLevel=1", "-p", "-v"}
	err := filepath.WalkDir(folder, func(path string, _ os.DirEntry, err error) error {
		if strings.HasSuffix(path, ".class") {
			args = append(args, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(filepath.Join(testenv.Tool(t, "jdk-17"), "bin", "javap"), args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	class, previous, m := "", "", &compiled{}
	for line := range strings.SplitSeq(string(out), "\n") {
		if match := javapClass.FindStringSubmatch(line); match != nil {
			class = strings.ReplaceAll(match[1], "/", ".")
		} else if descriptor, ok := strings.CutPrefix(line, "    descriptor: "); ok {
			header, _, isMethod := strings.Cut(previous, "(")
			m = &compiled{Symbol: code.Symbol{Class: class, Name: header[strings.LastIndex(header, " ")+1:], Descriptor: descriptor}}
			if m.Name == class {
				m.Name = "<init>"
			} else if !isMethod {
				m.Name = "<clinit>"
			}
			methods = append(methods, m)
		} else if match := javapLine.FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[1])
			m.lines = append(m.lines, number)
		} else if javapJump.MatchString(line) {
			m.jumps++
		} else if strings.HasPrefix(line, "    flags:") {
			m.synthetic = strings.Contains(line, "ACC_SYNTHETIC") && !strings.HasPrefix(m.Name, "lambda$")
		}
		previous = line
	}
	return methods
}

func TestResolveAgreesWithJavac(t *testing.T) {
	classes := t.TempDir()
	javac := exec.Command(filepath.Join(testenv.Tool(t, "jdk-17"), "bin", "javac"), "-J-XX:TieredStopAtLevel=1", "-d", classes, "testdata/Shapes.java")
	if out, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	x := load(t, "testdata", nil)
	got := map[int][]string{}
	for _, symbol := range disassemble(t, classes) {
		for _, line := range symbol.lines {
			m := resolve(x, symbol.Symbol, line)
			if m == nil {
				continue
			}
			if symbol.synthetic || m.Class.Name != symbol.Class {
				t.Errorf("%v:%d gave %v of %s", symbol.Symbol, line, m, m.Class.Name)
			}
			if m.Name == "jumps" && x.Measure(m).Branches != symbol.jumps {
				t.Errorf("%d branches, but javac emits %d", x.Measure(m).Branches, symbol.jumps)
			}
			got[line] = append(got[line], strings.ReplaceAll(m.Signature(), " ", ""))
		}
	}
	for i, line := range strings.Split(x.Text("Shapes.java"), "\n") {
		if _, want, ok := strings.Cut(line, " //="); ok {
			same(t, slices.Compact(slices.Sorted(slices.Values(got[i+1]))), slices.Sorted(strings.FieldsSeq(want)))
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
	same(t, x.Warnings(), nil)
	var lines, resolved, renumbered, methods, sameJumps int
	for _, symbol := range disassemble(t, folder) {
		for i, line := range symbol.lines {
			lines++
			m := resolve(x, symbol.Symbol, line)
			plain := !symbol.synthetic && !strings.ContainsAny(symbol.Name, "<$") && symbol.Name != "values" && symbol.Name != "valueOf"
			if plain && (m == nil || m.Name != symbol.Name) || symbol.synthetic && m != nil || m == nil && strings.HasPrefix(symbol.Name, "lambda$") {
				t.Errorf("%v:%d gave %v", symbol.Symbol, line, m)
			}
			if m == nil {
				continue
			}
			if resolved++; m.Class.Name != symbol.Class {
				renumbered++
			}
			if plain && i == 0 {
				if methods++; x.Measure(m).Branches == symbol.jumps {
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
