package jvmtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
)

// Compiled is a method as javap shows it.
type Compiled struct {
	code.Symbol
	Lines []int
	Jumps int
	// Synthetic is not set for the lambdas of javac.
	Synthetic bool
}

var (
	javapClass  = regexp.MustCompile(`^  this_class: .*// "?([^"]+)`)
	javapSource = regexp.MustCompile(`^  Compiled from "(.*)"`)
	javapJump   = regexp.MustCompile(`^ +\d+: (if|tableswitch|lookupswitch)`)
	javapLine   = regexp.MustCompile(`^ +line (\d+):`)
)

// Disassemble runs javap on the classes under a folder.
func Disassemble(t *testing.T, folder string) (methods []*Compiled) {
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
	class, source, previous, m := "", "", "", &Compiled{}
	for line := range strings.SplitSeq(string(out), "\n") {
		if match := javapClass.FindStringSubmatch(line); match != nil {
			class = strings.ReplaceAll(match[1], "/", ".")
		} else if strings.HasPrefix(line, "Classfile ") {
			source = ""
		} else if match := javapSource.FindStringSubmatch(line); match != nil {
			source = match[1]
		} else if descriptor, ok := strings.CutPrefix(line, "    descriptor: "); ok {
			header, _, isMethod := strings.Cut(previous, "(")
			m = &Compiled{Symbol: code.Symbol{Class: class, Name: header[strings.LastIndex(header, " ")+1:], Descriptor: descriptor, SourceFile: source}}
			if m.Name == class {
				m.Name = "<init>"
			} else if !isMethod {
				m.Name = "<clinit>"
			}
			methods = append(methods, m)
		} else if match := javapLine.FindStringSubmatch(line); match != nil {
			number, _ := strconv.Atoi(match[1])
			m.Lines = append(m.Lines, number)
		} else if javapJump.MatchString(line) {
			m.Jumps++
		} else if strings.HasPrefix(line, "    flags:") {
			m.Synthetic = strings.Contains(line, "ACC_SYNTHETIC") && !strings.HasPrefix(m.Name, "lambda$")
		}
		previous = line
	}
	return methods
}
