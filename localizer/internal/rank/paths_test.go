package rank

import (
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// letters names elements by one letter each. T is a test.
type letters map[rune]*code.Element

func (l letters) of(name rune) *code.Element {
	if l[name] == nil {
		l[name] = &code.Element{Name: string(name), Test: name == 'T', Class: &code.Class{Name: "C"}}
	}
	return l[name]
}

func spell(path []evidence.Frame) (text string) {
	for _, frame := range path {
		text += frame.Element.Name
	}
	return text
}

func TestAStackIsOnlyFolded(t *testing.T) {
	// Stacks are innermost first, and start with the suspect.
	for stack, want := range map[string]string{
		"sabaT":                               "abaT",
		"sssaaT":                              "aT",
		"sasT":                                "asT",
		"sTaT":                                "TaT",
		"s" + strings.Repeat("abc", 90) + "T": "abcT",
		"sabcdefghijklmnT":                    "abcdefghijkl",
	} {
		l := letters{}
		var frames []evidence.Frame
		for _, name := range stack {
			frames = append(frames, evidence.Frame{Element: l.of(name)})
		}
		if got := spell(folded(frames[0].Element, frames[1:])); got != want {
			t.Errorf("%.20s: want %s, got %s", stack, want, got)
		}
	}
}

func TestATraceWithNoStacksGivesWhatIsCertain(t *testing.T) {
	// T calls l, which calls s, which calls d. Then T calls r, which calls s and e.
	l, trace, bodies := letters{}, &evidence.Trace{}, map[*code.Element]code.Body{}
	for _, run := range []struct {
		name        rune
		first, last int64
		callers     string
	}{{'T', 1, 1, ""}, {'l', 2, 2, "T"}, {'s', 3, 6, "lr"}, {'d', 4, 4, "s"}, {'r', 5, 5, "T"}, {'e', 7, 7, "r"}} {
		detail := &evidence.Detail{Count: int64(max(1, len(run.callers))), First: run.first, Last: run.last}
		for _, caller := range run.callers {
			detail.Callers = append(detail.Callers, l.of(caller))
		}
		trace.Runs = append(trace.Runs, &evidence.Run{Element: l.of(run.name), Detail: detail})
		bodies[l.of(run.name)] = code.Body{}
	}
	r := newRanker(t.Context(), &evidence.Evidence{Failures: []*evidence.Failure{{Footprint: &evidence.Footprint{Trace: trace}}}, Bodies: bodies}, nil)
	v := r.newView()
	v.open(r.cohorts[0])
	for name, want := range map[rune]string{'d': "s", 's': "", 'e': "rT"} {
		if got := spell(tracedCallers(&v, v.node(l.of(name)))); got != want {
			t.Errorf("%c: want the callers %q, got %q", name, want, got)
		}
	}
}
