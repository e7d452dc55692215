package agents

import (
	"context"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

// ask puts one task to the model. A task that fails leaves a warning, and the others go on.
func ask[T any](ctx context.Context, r *run, task string, sample int, build func(room int) llm.Prompt[T]) (T, bool) {
	question := llm.Question[T]{Name: task, System: render("system", nil), Build: build, Sample: sample}
	if r.Pipeline == "paper" {
		question.ContextTokens = paperContext
	}
	answer, err := llm.Ask(ctx, r.Client, question)
	return answer, r.record(strings.ReplaceAll(task, "_", " "), err)
}

// analyseBehavior is task 1, for the Test Code Reviewer.
func (q *inquiry) analyseBehavior(ctx context.Context) {
	type answer struct{ Behavior string }
	methods := helpers(q.shown(q.style.details[0].tests))
	if len(methods) == 0 && !slices.ContainsFunc(q.failures, func(f *evidence.Failure) bool { return f.Test != nil }) {
		return
	}
	a, _ := ask(ctx, q.run, "test_behavior", 0, func(room int) llm.Prompt[answer] {
		failures := q.describeFailures(!q.style.evidence)
		left := min(room-llm.Tokens(failures)-wordingTokens, q.style.helpers)
		share := max(left/max(len(methods), 1), left/4)
		var shown []string
		for _, m := range methods {
			text := q.cut(m, marks{}, share-lineTokens/2).text
			if left -= llm.Tokens(text) + 8; left < 0 {
				break
			}
			shown = append(shown, text)
		}
		return llm.Prompt[answer]{
			Text:   render("1-test-behavior", data{"Failures": failures, "Helpers": shown}),
			Fields: []llm.Field{llm.Text("behavior", "two or three sentences, with the values that the tests use and expect", 400)},
		}
	})
	q.behavior = a.Behavior
}

// analyseFailure is task 2, for the Software Test Engineer.
func (q *inquiry) analyseFailure(ctx context.Context) {
	type answer struct{ Causes []string }
	a, _ := ask(ctx, q.run, "failure_analysis", 0, func(room int) llm.Prompt[answer] {
		values, room := q.opening(room)
		values["Behavior"] = oneLine(q.behavior, room)
		return llm.Prompt[answer]{
			Text:   render("2-failure-analysis", values),
			Fields: []llm.Field{llm.List("causes", 3, llm.Text("", "a different possible cause, in one sentence", 180))},
		}
	})
	q.causes = distinct(a.Causes)
}

// searchClasses is task 3, for the Software Architect. It keeps up to limit of the classes.
func (q *inquiry) searchClasses(ctx context.Context, classes []*code.Class, limit int) {
	type choice struct{ Class, Reason string }
	type answer struct {
		Class, Reason string
		Classes       []choice
	}
	byName := map[string]*code.Class{}
	rows := mapped(classes, func(class *code.Class) row {
		r := q.viewClass(class, docTokens)
		if byName[r.Name] != nil {
			r.Name += " at " + class.Path
		}
		byName[r.Name] = class
		return r
	})
	a, _ := ask(ctx, q.run, "suspicious_class", 0, func(room int) llm.Prompt[answer] {
		values, room := q.opening(room)
		shown := table(rows, q.style.rowDoc, room)
		values["Rows"], values["Several"] = shown, limit > 1
		class := llm.Choice("class", "the name of a class in the list", names(shown))
		fields := []llm.Field{llm.Text("reason", "which class does the work that went wrong, in one or two sentences", 250), class}
		if limit > 1 {
			fields = []llm.Field{llm.List("classes", min(limit, len(shown)), llm.Object(class, llm.Text("reason", "why, in one short sentence", 140)))}
		}
		return llm.Prompt[answer]{Text: render("3-suspicious-class", values), Fields: fields}
	})
	for _, c := range append(a.Classes, choice{a.Class, a.Reason}) {
		if class := byName[c.Class]; class != nil {
			q.classes = append(q.classes, chosenClass{class, c.Reason})
			delete(byName, c.Class)
		}
	}
}

// enhanceDocs is task 4, for the Source Code Reviewer. Each batch holds methods of one class. The
// prompt holds nothing of the failures, so its cached answer lasts until the code changes.
func (q *inquiry) enhanceDocs(ctx context.Context, batches [][]*code.Element) {
	type doc struct{ Method, Doc string }
	type answer struct{ Docs []doc }
	answers := make([]answer, len(batches))
	q.each(len(batches), len(batches), func(i int) {
		methods := batches[i]
		answers[i], _ = ask(ctx, q.run, "method_docs", 0, func(room int) llm.Prompt[answer] {
			share := min((room-q.style.rowDoc-wordingTokens)/len(methods), q.style.code/2)
			// Small models copy numbered lines into their docs.
			views := mapped(methods, func(m *code.Element) methodView { return q.viewCode(m, marks{unnumbered: true}, share) })
			return llm.Prompt[answer]{
				Text: render("4-method-docs", data{"Class": q.viewClass(methods[0].Class, q.style.rowDoc), "Methods": views}),
				Fields: []llm.Field{llm.List("docs", len(methods), llm.Object(
					llm.Choice("method", "the name of a method above", mapped(views, func(v methodView) string { return v.Name })),
					llm.Text("doc", "one English sentence that starts with a verb", q.style.docChars),
				))},
			}
		})
	})
	for i, a := range answers {
		for _, d := range slices.Backward(a.Docs) {
			// A small model may quote the code for a doc.
			if m := q.named(batches[i], d.Method); !strings.Contains(q.Source.Code(m), d.Doc) {
				q.docs[m] = d.Doc
			}
		}
	}
}

// findRelated is task 5, for the Software Architect. It returns up to limit of the methods.
func (q *inquiry) findRelated(ctx context.Context, methods []*code.Element, limit int) []*code.Element {
	type choice struct{ Method string }
	type answer struct{ Methods []choice }
	rows := mapped(methods, func(m *code.Element) row { return row{q.names[m], q.doc(m)} })
	classes := mapped(q.classes, func(c chosenClass) row { return q.viewClass(c.class, q.style.rowDoc) })
	a, _ := ask(ctx, q.run, "related_methods", 0, func(room int) llm.Prompt[answer] {
		values, room := q.opening(room)
		shown := table(rows, q.style.rowDoc, room-len(classes)*q.style.rowDoc)
		values["Classes"], values["Rows"] = classes, shown
		return llm.Prompt[answer]{
			Text: render("5-related-methods", values),
			Fields: []llm.Field{llm.List("methods", min(limit, len(shown)), llm.Object(
				llm.Choice("method", "the name of a method in the list", names(shown)),
				llm.Text("reason", "why, in a few words", 100).Optional(),
			))},
		}
	})
	return distinct(mapped(a.Methods, func(c choice) *code.Element { return q.named(methods, c.Method) }))
}

// named returns the method that an answer chose. The schema allows no other name.
func (q *inquiry) named(methods []*code.Element, name string) *code.Element {
	return methods[slices.IndexFunc(methods, func(m *code.Element) bool { return q.names[m] == name })]
}
