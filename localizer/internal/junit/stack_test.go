package junit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

func TestFrames(t *testing.T) {
	for line, want := range map[string]testrun.Frame{
		"at p.T$1.<init>(T.java:3)":                             {Class: "p.T$1", Method: "<init>", File: "T.java", Line: 3},
		"at java.base/java.util.List.of(List.java:9)":           {Class: "java.util.List", Method: "of", File: "List.java", Line: 9},
		"at app//p.T.lambda$a$0(T.java:3)":                      {Class: "p.T", Method: "lambda$a$0", File: "T.java", Line: 3},
		"at my.loader/shop@1.0-SNAPSHOT/p.T.a(T.java)":          {Class: "p.T", Method: "a", File: "T.java", Line: 0},
		"at p.T.a(Native Method)":                               {Class: "p.T", Method: "a", File: "", Line: 0},
		"at p.T.a(Unknown Source:4)":                            {Class: "p.T", Method: "a", File: "", Line: 4},
		"at p.T.a(T.java:-1)":                                   {Class: "p.T", Method: "a", File: "T.java", Line: 0},
		"at p.T$$Lambda$7/0x0000000800c03000.run(T.java:1)":     {Class: "p.T$$Lambda$7", Method: "run", File: "T.java", Line: 1},
		"at p.T.a(T.java:3) ~[shop-1.0.jar:1.0]":                {Class: "p.T", Method: "a", File: "T.java", Line: 3},
		"at p.Spec.adds 1.5 (a/b) twice(Spec.groovy:8)":         {Class: "p.Spec", Method: "adds 1.5 (a/b) twice", File: "Spec.groovy", Line: 8},
		"at Größe.prüfe(Größe.java:2)":                          {Class: "Größe", Method: "prüfe", File: "Größe.java", Line: 2},
		"at least one (of two)":                                 {},
		"at Object.<anonymous> (/home/me/app/main.test.js:4:2)": {},
	} {
		got, ok := parseFrame(line)
		if got != want || ok != (want != testrun.Frame{}) {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

// In these traces "@a" stands for a frame of method a.
var traces = []struct {
	name, trace, message string
	want                 []string
}{
	{"causes", "p.E: one\ntwo\n@a\n@b\n@c\nCaused by: p.F: why\n@d\n\t... 2 more\nCaused by: p.G\n@e\n\t... 3 common frames omitted", "",
		[]string{"p.E|one\ntwo|abc", "p.F|why|dbc", "p.G||edbc"}},
	{"trimmed, with an indented cause", "p.E\n@a\n\tCaused by: p.F\n@b", "", []string{"p.E||a", "p.F||b"}},
	{"trimmed below what is omitted", "p.E\n@a\nCaused by: p.F\n\t... 70 more", "", []string{"p.E||a", "p.F||a"}},
	{"suppressed", "p.E\n@a\n@b\n\tSuppressed: p.S\n\t@s\n\tCaused by: p.U\n\t@u\nCaused by: p.F\n@c\n\t... 1 more", "", []string{"p.E||ab", "p.F||cb"}},
	{"assertAll", "p.MultipleFailuresError: 2\n@a\n@b\n\tSuppressed: p.S\n\t@s\n\t\t... 1 more\n\tSuppressed: p.U\n\t@u\n\t\t... 2 more", "",
		[]string{"p.MultipleFailuresError|2|sb", "p.S||sb", "p.U||uab"}},
	{"a trace in the message", "p.E: got\n@x\nCaused by: p.X\n@a", "got\n@x\nCaused by: p.X", []string{"p.E|got\n\tat p.T.x(T.java:1)\nCaused by: p.X|a"}},
	{"only a message", "", "p.E: m\n@a", []string{"p.E|m|a"}},
	{"line breaks lost", "p.E: m@a@bCaused by: p.F@c\t... 1 more", "", []string{"p.E|m|ab", "p.F||cb"}},
	{"no type", "Condition not satisfied:\n1 == 2\n@a", "", []string{"|Condition not satisfied:\n1 == 2|a"}},
	{"nothing", "", "", []string{"||"}},
}

func spell(trace string) string {
	for _, method := range "abcdesux" {
		trace = strings.ReplaceAll(trace, "@"+string(method), fmt.Sprintf("\tat p.T.%c(T.java:1)", method))
	}
	return trace
}

func failureOf(trace, message string) *testrun.Failure {
	return newParser(strings.NewReader(""), "r.xml", newPool()).failure("p.T", "", message, trace)
}

func TestTraces(t *testing.T) {
	for _, c := range traces {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, thrown := range failureOf(spell(c.trace), spell(c.message)).Chain {
				line := thrown.Type + "|" + thrown.Message + "|"
				for _, frame := range thrown.Frames {
					line += frame.Method
				}
				got = append(got, line)
			}
			check(t, got, c.want)
		})
	}
}

func TestDeepTracesKeepBothEnds(t *testing.T) {
	chain := failureOf(spell("p.E\n@a\n"+strings.Repeat("@b\n", 2*maxFrames)+"@c\n"+strings.Repeat("Caused by: p.F\n", 2*maxChain)+"Caused by: p.Root"), "").Chain
	frames := chain[0].Frames
	check(t, []any{len(frames), frames[0].Method, frames[len(frames)-1].Method, len(chain), chain[len(chain)-1].Type}, []any{maxFrames, "a", "c", maxChain, "p.Root"})
}

func FuzzStack(f *testing.F) {
	for _, c := range traces {
		f.Add(spell(c.trace), spell(c.message))
	}
	f.Fuzz(func(t *testing.T, trace, message string) {
		chain := failureOf(trace, message).Chain
		if len(chain) == 0 || len(chain) > maxChain {
			t.Fatalf("%d throwables", len(chain))
		}
		for _, thrown := range chain {
			for _, frame := range thrown.Frames {
				if frame.Class == "" || frame.Method == "" || frame.Line < 0 || strings.ContainsAny(frame.Class+frame.File, `/`) {
					t.Errorf("%+v", frame)
				}
			}
		}
	})
}
