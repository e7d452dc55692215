package agents

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/fakemodel"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/fact"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// project is a made-up source index. A method "Cart.total" has the code "code of Cart.total" and the
// doc "doc of Cart.total", and starts on a line that is a multiple of 1000.
type project struct {
	classes    map[string]*code.Class
	methods    map[string]*code.Element
	order      []*code.Element
	text, docs map[*code.Element]string
	accounts   map[*code.Element]*rank.Account
	// data holds the text of files that are not source.
	data map[string]string
	// team is what a review starts from.
	team Team
}

func newProject() *project {
	return &project{map[string]*code.Class{}, map[string]*code.Element{}, nil, map[*code.Element]string{}, map[*code.Element]string{}, map[*code.Element]*rank.Account{}, map[string]string{}, Team{}}
}

func (p *project) Code(m *code.Element) string   { return p.text[m] }
func (p *project) Doc(m *code.Element) string    { return p.docs[m] }
func (p *project) ClassDoc(c *code.Class) string { return "about " + c.Simple }
func (p *project) Methods(c *code.Class) []*code.Element {
	return filtered(p.order, func(m *code.Element) bool { return m.Class == c })
}

func (p *project) Files() []code.File {
	return mapped(distinct(mapped(p.order, func(m *code.Element) string { return m.Path })), func(path string) code.File {
		file, _ := p.File(path)
		return file
	})
}

func (p *project) File(path string) (code.File, bool) {
	return code.File{Path: path, Elements: filtered(p.order, func(m *code.Element) bool { return m.Path == path })}, true
}

func (p *project) Text(path string) string {
	text := p.data[path]
	file, _ := p.File(path)
	for _, m := range file.Elements {
		if p.data[path] == "" {
			text += strings.Repeat("\n", m.StartLine-1-strings.Count(text, "\n")) + p.text[m] + "\n"
		}
	}
	return text
}

func (p *project) method(label string) *code.Element {
	if p.methods[label] == nil {
		class, name, _ := strings.Cut(label, ".")
		if p.classes[class] == nil {
			p.classes[class] = &code.Class{Name: "shop." + class, Simple: class, Path: class + ".java", Test: strings.Contains(class, "Test")}
		}
		line := 1000 * (len(p.Methods(p.classes[class])) + 1)
		c := p.classes[class]
		m := &code.Element{Path: c.Path, Test: c.Test, Class: c, Name: name, StartLine: line, Line: line}
		p.methods[label], p.order, p.docs[m] = m, append(p.order, m), "doc of "+label
		p.write(m, "code of "+label, "more();")
	}
	return p.methods[label]
}

func (p *project) write(m *code.Element, body ...string) {
	p.text[m] = "    void " + m.Name + "() {\n        " + strings.Join(body, "\n        ") + "\n    }"
	m.EndLine = m.StartLine + len(body) + 1
}

// failure is a test that ran the first line of each of the methods, and failed on its own first line.
func (p *project) failure(test string, ran ...string) *evidence.Failure {
	m := p.method(test)
	f := &evidence.Failure{
		Class: m.Class.Name, Name: m.Name, Type: "AssertionError", Message: "message of " + test, Output: "output of " + test,
		Stack:     fmt.Sprintf("AssertionError: message\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat shop.%s(%s:%d)\n", test, m.Path, m.Line+1),
		Footprint: &evidence.Footprint{Test: m, Frames: [][]evidence.Frame{{{Element: m, Line: m.Line + 1}}}, Trace: &evidence.Trace{}},
	}
	for _, label := range append([]string{test}, ran...) {
		m := p.method(label)
		f.Trace.Runs = append(f.Trace.Runs, &evidence.Run{Element: m, Lines: []int32{int32(m.Line + 1)}})
	}
	return f
}

// fault ranks the production methods in the order that the failures ran them, each far behind the last.
func (p *project) fault(failures ...*evidence.Failure) rank.Fault {
	fault := rank.Fault{Failures: failures, Explain: func(_ context.Context, elements []*code.Element) ([]rank.Account, error) {
		return mapped(elements, func(e *code.Element) rank.Account { return *p.accounts[e] }), nil
	}}
	for i, m := range filtered(distinct(slices.Concat(mapped(failures, covered)...)), isProduction) {
		fault.Suspects = append(fault.Suspects, rank.Suspect{
			Candidate: evidence.Candidate{Element: m}, Score: -float64(i), Confidence: math.Exp(-float64(i)) * (1 - 1/math.E),
		})
		p.accounts[m] = &rank.Account{Facts: []fact.Fact{fact.Plain("fact of " + m.String())}, Lines: []int{m.Line + 1}}
	}
	return fault
}

// numbered returns the labels "C0.m0", "C0.m1" and so on, with perClass methods in a class.
func numbered(n, perClass int) []string {
	labels := make([]string, n)
	for i := range labels {
		labels[i] = fmt.Sprintf("C%d.m%d", i/perClass, i)
	}
	return labels
}

func knows(labels ...string) fakemodel.Behavior {
	return fakemodel.Knows(mapped(labels, func(label string) fakemodel.Method { return fakemodel.Method{Label: label} })...)
}

// except gives one task another behaviour.
func except(usual fakemodel.Behavior, task string, other fakemodel.Behavior) fakemodel.Behavior {
	return func(r fakemodel.Request) string {
		if r.Task == task {
			return other(r)
		}
		return usual(r)
	}
}

func says(reply string) fakemodel.Behavior {
	return func(fakemodel.Request) string { return reply }
}

// serve starts a model, with an empty cache.
func serve(t *testing.T, behavior fakemodel.Behavior) *fakemodel.Server {
	t.Helper()
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	server := fakemodel.Start(behavior)
	t.Cleanup(server.Close)
	return server
}

func connect(t *testing.T, url string, config llm.Config) *llm.Client {
	t.Helper()
	config.Model, config.BaseURL = "fake", url
	client, err := llm.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

type outcome struct {
	Review
	// Suspects are in the review's order.
	Suspects []rank.Suspect
	used     bool
	warnings []string
	requests []fakemodel.Request
	usage    llm.Usage
}

func (p *project) review(t *testing.T, pipeline string, config llm.Config, behavior fakemodel.Behavior, fault rank.Fault) outcome {
	t.Helper()
	server := serve(t, behavior)
	client := connect(t, server.URL, config)
	p.team.Client, p.team.Source, p.team.Pipeline = client, p, pipeline
	reviews, used, warnings := p.team.Review(t.Context(), []rank.Fault{fault})
	return outcome{reviews[0], reviews[0].Order(fault.Suspects), used, warnings, server.Requests(), client.Usage()}
}

func (o outcome) asked(task string) []fakemodel.Request {
	return filtered(o.requests, func(r fakemodel.Request) bool { return r.Task == task })
}

// reviewOf returns the prompt of task 6 for a method, or "".
func (o outcome) reviewOf(label string) string {
	for _, r := range o.asked("method_review") {
		if r.Choices("method")[0] == label+"()" {
			return r.Prompt
		}
	}
	return ""
}

// opinion returns that of the suspect in this place.
func (o outcome) opinion(place int) Opinion { return o.Opinions[o.Suspects[place].Element] }

func ranking(suspects []rank.Suspect) []string {
	return mapped(suspects, func(s rank.Suspect) string { return s.Element.Class.Simple + "." + s.Element.Name })
}

// checkText wants text to hold each part, but none of those that start with "!".
func checkText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("want %q of:\n%s", part, text)
		}
	}
}

func checkEqual[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
