package agents

import (
	"context"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

const (
	// tableTokens is the most that the list of suspects takes, and editsTokens their diffs.
	tableTokens, editsTokens = 2200, 1800
	rowDocTokens             = 25
	mostEdits                = 12
)

// triage is tasks 1, 2, 3 and 5 in one, for the Software Architect. It returns the suspects that the
// model chose, and what else it named.
func (c *caseFile) triage(ctx context.Context) (chosen, named []*code.Element) {
	type choice struct{ Method, Reason string }
	type answer struct {
		Behavior, Unlisted string
		Causes             []string
		Methods            []choice
	}
	listed := mapped(c.suspects, func(s suspect) *code.Element { return s.Element })
	rows := mapped(listed, func(e *code.Element) row {
		sentence, _, _ := strings.Cut(oneLine(c.Source.Doc(e), 2*rowDocTokens), ". ")
		return row{c.names[e], sentence}
	})
	a, _ := ask(ctx, c.run, "failure_analysis", 0, func(room int) llm.Prompt[answer] {
		values, room := c.opening(c.briefing(), room)
		edits, used := c.viewEdits(min(room/2, editsTokens))
		shown := table(rows, rowDocTokens, min(room-used, tableTokens))
		values["Edits"], values["Rows"] = edits, shown
		return llm.Prompt[answer]{Text: render("triage", values), Fields: []llm.Field{
			llm.Text("behavior", "one sentence on what the tests expect, and what happened instead", 250),
			llm.List("causes", 3, llm.Text("", "a different possible cause, in one sentence", 180)).OrNone(),
			llm.List("methods", min(relatedSize, len(shown)), llm.Object(
				llm.Choice("method", "the name of a suspect in the list", names(shown)),
				llm.Text("reason", "why, in one short sentence", 140).Optional(),
			)).OrNone().Optional(),
			llm.Text("unlisted", "a method that you suspect and that the list lacks, as Class.method, or an empty string", 80).Optional(),
		}}
	})
	c.behavior, c.causes = a.Behavior, distinct(a.Causes)
	chosen = distinct(mapped(a.Methods, func(m choice) *code.Element { return c.named(listed, m.Method) }))
	if len(chosen) > 0 && !chosen[0].InFile() && a.Methods[0].Reason != "" {
		c.class, c.classReason = chosen[0].Class, a.Methods[0].Reason
	}
	if e := c.resolve(a.Unlisted); e != nil {
		named = append(named, e)
	}
	return chosen, distinct(append(named, c.mentioned(c.causes...)...))
}

// viewEdits shows the diffs of the likeliest edited suspects in about limit tokens, and counts those.
func (c *caseFile) viewEdits(limit int) (rows []row, tokens int) {
	const frame = 20
	edited := head(filtered(c.suspects, func(s suspect) bool { return s.edit() != "" }), min(mostEdits, limit/(2*leastPart)))
	rooms := shares(mapped(edited, func(s suspect) int { return llm.Tokens(s.edit()) + frame }), limit)
	for i, s := range edited {
		rows, tokens = append(rows, row{c.names[s.Element], llm.Clip(c.secrets.Replace(s.edit()), rooms[i]-frame)}), tokens+rooms[i]
	}
	return rows, tokens
}
