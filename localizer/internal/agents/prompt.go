package agents

import (
	"cmp"
	"embed"
	"slices"
	"strings"
	"text/template"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/fact"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

const (
	docTokens = 100
	// wordingTokens is about what a template's own words take.
	wordingTokens = 130
)

//go:embed prompts/*.tmpl
var promptFiles embed.FS

var prompts = template.Must(template.New("").
	Option("missingkey=error").
	Funcs(template.FuncMap{"fence": func(text string) string { return safe.Block("", text) }}).
	ParseFS(promptFiles, "prompts/*.tmpl"))

type data = map[string]any

// render fills a template. The blank lines that an empty part leaves are dropped.
func render(name string, values data) string {
	var b strings.Builder
	if err := prompts.ExecuteTemplate(&b, name+".tmpl", values); err != nil {
		panic(err)
	}
	// A checkout on Windows may give the templates other line endings.
	text := strings.ReplaceAll(b.String(), "\r\n", "\n")
	for strings.Contains(text, "\n\n\n") {
		text = strings.ReplaceAll(text, "\n\n\n", "\n\n")
	}
	return strings.TrimSpace(text)
}

// opening returns what most prompts start with, and the room that is left after it.
func (q *inquiry) opening(room int) (data, int) {
	failures := q.describeFailures(false)
	causes := mapped(q.causes, func(cause string) string { return oneLine(cause, q.Client.ContextTokens()/60) })
	return data{"Failures": failures, "Causes": causes}, room - llm.Tokens(failures) - llm.Tokens(strings.Join(causes, "\n")) - wordingTokens
}

// row is a class or a method without its code.
type row struct{ Name, Doc string }

// table fits rows into limit tokens. It shortens the docs before it drops the last rows.
func table(rows []row, doc, limit int) []row {
	for ; ; doc /= 2 {
		var kept []row
		left := limit
		for _, r := range rows {
			r.Doc = oneLine(r.Doc, doc)
			if left -= llm.Tokens(r.Name+" "+r.Doc) + 3; left < 0 && len(kept) > 0 {
				break
			}
			kept = append(kept, r)
		}
		if len(kept) == len(rows) || doc == 0 {
			return kept
		}
	}
}

func names(rows []row) []string { return mapped(rows, func(r row) string { return r.Name }) }

func (q *inquiry) viewClass(class *code.Class, doc int) row {
	return row{class.Name, oneLine(q.Source.ClassDoc(class), doc)}
}

func (q *inquiry) doc(m *code.Element) string { return cmp.Or(q.docs[m], q.Source.Doc(m)) }

type methodView struct {
	Name, Doc, Code, Path, Reason, Kind string
	Facts                               []string
	lines                               []int
}

// viewCode shows a method apart from any failure, in about limit tokens.
func (q *inquiry) viewCode(m *code.Element, marks marks, limit int) methodView {
	view := methodView{Name: q.names[m], Doc: oneLine(q.doc(m), min(docTokens, limit/4))}
	view.Code = q.cut(m, marks, limit-llm.Tokens(view.Name+view.Doc)).text
	return view
}

// kindNotes keep a model from clearing a suspect only because it has no code that runs.
var kindNotes = map[code.Kind]string{
	code.KindField:    "This is a field. Its type or an annotation can be the mistake.",
	code.KindBodiless: "It has no body. Its name, its types or an annotation can be the mistake.",
	code.KindClass:    "This is the header of a class. An annotation or a supertype can be the mistake.",
	code.KindResource: "This is no method but a place in a file that the program reads. Its text can be the mistake.",
	code.KindBuild:    "This is no method but a place in a build file. Its text can be the mistake.",
}

// viewSuspect shows a method with what was measured of it, in about limit tokens.
func (q *inquiry) viewSuspect(s suspect, limit int) methodView {
	// The author's doc says what the method should do; a model's only repeats what its code does.
	view := methodView{Name: q.names[s.Element], Doc: oneLine(q.Source.Doc(s.Element), min(docTokens, limit/5))}
	view.Kind = kindNotes[s.Element.Kind]
	view.Path = oneLine(callPath(s.Path), limit/8)
	runs := runsOf(q.footprints, s.Element)
	left := limit / 4
	for _, text := range slices.Concat(mapped(s.Facts, fact.Text), calls(s, runs)) {
		text = oneLine(q.mask(text), lineTokens)
		if tokens := llm.Tokens(text) + 2; tokens <= left {
			view.Facts, left = append(view.Facts, text), left-tokens
		}
	}
	m := marks{focus: slices.Clone(s.Lines), suspect: s.Lines, ran: map[int]bool{}}
	for _, run := range runs {
		for _, line := range run.Lines {
			m.ran[int(line)] = true
		}
	}
	for _, f := range q.footprints {
		for _, frame := range slices.Concat(f.Frames...) {
			if frame.Element == s.Element && frame.Line > 0 && !slices.Contains(m.focus, frame.Line) {
				m.focus = append(m.focus, frame.Line)
			}
		}
	}
	e := q.cut(s.Element, m, limit-llm.Tokens(view.Name+view.Kind+view.Doc+view.Path+strings.Join(view.Facts, "\n")))
	view.Code, view.lines = e.text, e.lines
	return view
}

// callPath keeps the callers nearest to the suspect.
func callPath(path []evidence.Frame) string {
	const steps = 4
	labels := mapped(path, func(frame evidence.Frame) string { return frame.Element.Class.Label() + "." + frame.Element.Name })
	if len(labels) > steps {
		labels = append([]string{"…"}, labels[len(labels)-steps:]...)
	}
	return strings.Join(labels, " > ")
}

// calls words the last recorded calls, the latest first, unless a fact already does.
func calls(s suspect, runs []*evidence.Run) []string {
	var told string
	for _, f := range s.Facts {
		if call, ok := f.(fact.Called); ok {
			told = call.Expression()
		}
	}
	var out []string
	for _, run := range runs {
		if run.Detail == nil {
			continue
		}
		for _, call := range slices.Backward(run.Detail.Calls) {
			if called := (fact.Called{Name: s.Element.Name, Call: call}); called.HasValues() && called.Expression() != told {
				out = append(out, called.Expression())
			}
		}
	}
	return head(distinct(out), 3)
}

func oneLine(text string, limit int) string {
	return llm.Clip(strings.Join(strings.Fields(text), " "), limit)
}
