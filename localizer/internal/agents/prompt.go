package agents

import (
	"context"
	"embed"
	"strings"
	"text/template"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

const (
	docTokens = 100
	// wordingTokens is about what a template's own words take.
	wordingTokens = 130
)

//go:embed prompts
var promptFiles embed.FS

var prompts = template.Must(template.New("").
	Option("missingkey=error").
	Funcs(template.FuncMap{"fence": func(text string) string { return safe.Block("", text) }}).
	ParseFS(promptFiles, "prompts/*.tmpl", "prompts/*/*.tmpl"))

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

// opening returns what most prompts start with, and the room that is left after it. It depends on no
// task, so that servers can reuse their work on it.
func (q *inquiry) opening(failures string, room int) (data, int) {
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

// ask puts one task to the model. A task that fails leaves a warning, and the others go on.
func ask[T any](ctx context.Context, r *run, task string, sample int, build func(room int) llm.Prompt[T]) (T, bool) {
	question := llm.Question[T]{Name: task, System: render("system", nil), Build: build, Sample: sample}
	if r.Pipeline == "paper" {
		question.ContextTokens = paperContext
	}
	answer, err := llm.Ask(ctx, r.Client, question)
	return answer, r.record(strings.ReplaceAll(task, "_", " "), err)
}

func oneLine(text string, limit int) string {
	return llm.Clip(strings.Join(strings.Fields(text), " "), limit)
}
