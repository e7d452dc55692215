package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// woven is the project of bytecode.txtar, whose class files are not what its source suggests.
type woven struct {
	t                  *testing.T
	dir, binary, cache string
}

func (w woven) library(name string) string {
	path, err := os.ReadFile(filepath.Join(testenv.Tool(w.t, "tracer"), name, "classpath"))
	if err != nil {
		w.t.Fatalf("%v: run scripts/setup", err)
	}
	return string(path)
}

func (w woven) tool(name string) string {
	return filepath.Join(testenv.Tool(w.t, "jdk-17"), "bin", name)
}

func (w woven) build() (classPath string) {
	const quick = "-XX:TieredStopAtLevel=1"
	classPath = strings.Join([]string{"out/app.jar", "out/test", w.library("console"), w.library("aspectj")}, string(os.PathListSeparator))
	for _, args := range [][]string{
		{"java", quick, "-cp", w.library("aspectj"), "org.aspectj.tools.ajc.Main", "-8", "-cp", w.library("aspectj"), "-d", "out/main", "-sourceroots", "src/main/java"},
		{"javac", "-J" + quick, "-d", "out/11", "src/main/java11/p/Text.java"},
		{"jar", "-J" + quick, "--create", "--file", "out/app.jar", "-C", "out/main", ".", "--release", "11", "-C", "out/11", "."},
		{"javac", "-J" + quick, "-cp", classPath, "-d", "out/test", "src/test/java/p/AllTest.java"},
	} {
		// The jar tool refuses a version whose class file is for a later release than its folder's.
		if args[0] == "javac" {
			args = append(args, "--release", "11")
		}
		command := exec.Command(w.tool(args[0]), args[1:]...)
		command.Dir = w.dir
		if out, err := command.CombinedOutput(); err != nil {
			w.t.Fatalf("%v: %v\n%s", args, err, out)
		}
	}
	return classPath
}

func (w woven) localize(command string, args ...string) (result localizer.Result) {
	run := exec.Command(w.binary, append([]string{command, "--format", "json", "--top", "30", "--reports", "out/reports"}, args...)...)
	var stderr strings.Builder
	run.Dir, run.Stderr = w.dir, &stderr
	run.Env = append(os.Environ(), "AGENTFL_CACHE_DIR="+w.cache)
	out, _ := run.Output() // The tests fail.
	if err := json.Unmarshal(out, &result); err != nil {
		w.t.Fatalf("%v\n%s\n%s", err, out, &stderr)
	}
	return result
}

// suspectsOf spells out the suspects of a test's fault, in order: place, label and call path.
func suspectsOf(t *testing.T, result localizer.Result, test string) (all []string, suspects []localizer.Suspect) {
	t.Helper()
	for _, fault := range result.Faults {
		if !strings.Contains(fmt.Sprint(fault.FailedTests), " "+test+"()") {
			continue
		}
		for _, s := range fault.Suspects {
			text := strings.Split(s.Path, "/")[2] + " " + s.Label + ":"
			for _, step := range s.CallPath {
				name, _, _ := strings.Cut(step.Label, "(")
				text += fmt.Sprintf(" %s@%d", name[strings.LastIndexByte(name, '.')+1:], step.Line)
			}
			all = append(all, text)
		}
		return all, fault.Suspects
	}
	t.Fatalf("no fault has %s", test)
	return nil, nil
}

func TestBytecodeIsPlacedInItsSource(t *testing.T) {
	testenv.Isolate(t)
	w := woven{t, t.TempDir(), binaryUnderTest(t), t.TempDir()}
	archive, err := txtar.ParseFile("testdata/bytecode.txtar")
	if err == nil {
		err = txtar.Write(archive, w.dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	// The cache is empty and there is no build file, so the tracer is built with no project's help.
	traced := w.localize("run", "--", w.tool("java"), "-XX:TieredStopAtLevel=1", "-cp", w.build(),
		"org.junit.platform.console.ConsoleLauncher", "execute", "--select-class", "p.AllTest", "--reports-dir", "out/reports")
	if len(traced.Warnings) > 0 {
		t.Errorf("warnings: %q", traced.Warnings)
	}
	kept := w.localize("locate", "--rerun", "never")
	w.cache = t.TempDir()
	untraced := w.localize("locate", "--rerun", "never")

	for _, c := range []struct {
		name        string
		result      localizer.Result
		test        string
		want, never string
	}{
		{"a diamond of callers", traced, "diamond", "java Route.detour(): diamond@9 left@5 shared@13", ""},
		{"the last call of a diamond", traced, "diamond", "java Route.shared(boolean): diamond@10 right@9", ""},
		{"a kept stack", kept, "diamond", "java Route.detour(): diamond@9 left@5 shared@13", ""},
		{"mutual recursion", untraced, "recursion", "java Route.leaf(): recursion@14 ping@21 pong@25 ping@21", ""},
		{"an anonymous class", untraced, "anonymous", "java Route.<anonymous IntSupplier>.getAsInt(): anonymous@16", ""},
		{"a moved body in a trace", traced, "wovenValue", "java Fare.tax(int): wovenValue@18 price@25", "unused"},
		{"a moved body in a stack", untraced, "wovenThrow", "java Fare.extra(int): wovenThrow@20 total@6 extra@12 passedOn@15 run@19", "unused"},
		{"a version in a trace", traced, "versionValue", "java11 Text.tidy(String): versionValue@22", "java Text"},
		{"a version in a traced stack", traced, "versionThrow", "java11 Text.first(String): versionThrow@24", "java Text"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, _ := suspectsOf(t, c.result, c.test)
			if !slices.Contains(got, c.want) || c.never != "" && strings.Contains(strings.Join(got, "\n"), c.never) {
				t.Errorf("want %q and no %q, got:\n%s", c.want, c.never, strings.Join(got, "\n"))
			}
		})
	}

	t.Run("the values of a woven method", func(t *testing.T) {
		_, suspects := suspectsOf(t, traced, "wovenValue")
		if facts := fmt.Sprint(suspects); !strings.Contains(facts, "price(2) returned 3") {
			t.Errorf("got %s", facts)
		}
	})

	t.Run("a version that is not known", func(t *testing.T) {
		for _, test := range []string{"versionValue", "versionThrow"} {
			if got, s := suspectsOf(t, untraced, test); len(s) != 2 || s[0].Path == s[1].Path || s[0].Confidence > 0.6 {
				t.Errorf("%s has the suspects %q", test, got)
			}
		}
		if !strings.Contains(strings.Join(untraced.Warnings, "\n"), "versions of p.Text") {
			t.Errorf("warnings: %q", untraced.Warnings)
		}
	})
}
