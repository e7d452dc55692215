package agents

import (
	"context"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
)

// analyseBehavior is task 1, for the Test Code Reviewer.
func (q *group) analyseBehavior(ctx context.Context) {
	type answer struct{ Behavior string }
	methods := helpers(q.shown(paperTests))
	if len(methods) == 0 && !slices.ContainsFunc(q.failures, func(f *evidence.Failure) bool { return f.Test != nil }) {
		return
	}
	a, _ := ask(ctx, q.run, "test_behavior", 0, func(room int) llm.Prompt[answer] {
		failures := q.describeFailures(true)
		left := min(room-llm.Tokens(failures)-wordingTokens, paperHelpers)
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
func (q *group) analyseFailure(ctx context.Context) {
	type answer struct{ Causes []string }
	a, _ := ask(ctx, q.run, "failure_analysis", 0, func(room int) llm.Prompt[answer] {
		values, room := q.opening(q.describeFailures(false), room)
		values["Behavior"] = oneLine(q.behavior, room)
		return llm.Prompt[answer]{
			Text:   render("2-failure-analysis", values),
			Fields: []llm.Field{llm.List("causes", 3, llm.Text("", "a different possible cause, in one sentence", 180))},
		}
	})
	q.causes = distinct(a.Causes)
}

// searchClass is task 3, for the Software Architect.
func (q *group) searchClass(ctx context.Context, classes []*code.Class) {
	type answer struct{ Class, Reason string }
	byName := map[string]*code.Class{}
	rows := mapped(classes, func(class *code.Class) row {
		r := q.viewClass(class)
		if byName[r.Name] != nil {
			r.Name += " at " + class.Path
		}
		byName[r.Name] = class
		return r
	})
	a, _ := ask(ctx, q.run, "suspicious_class", 0, func(room int) llm.Prompt[answer] {
		values, room := q.opening(q.describeFailures(false), room)
		shown := table(rows, docTokens, room)
		values["Rows"] = shown
		return llm.Prompt[answer]{Text: render("3-suspicious-class", values), Fields: []llm.Field{
			llm.Text("reason", "which class does the work that went wrong, in one or two sentences", 250),
			llm.Choice("class", "the name of a class in the list", names(shown)),
		}}
	})
	q.class, q.classReason = byName[a.Class], a.Reason
}

// enhanceDocs is task 4, for the Source Code Reviewer. Each batch holds methods of one class. The
// prompt holds nothing of the failures, so its cached answer lasts until the code changes.
func (q *group) enhanceDocs(ctx context.Context, batches [][]*code.Element) {
	type doc struct{ Method, Doc string }
	type answer struct{ Docs []doc }
	answers := make([]answer, len(batches))
	q.each(len(batches), len(batches), func(i int) {
		methods := batches[i]
		answers[i], _ = ask(ctx, q.run, "method_docs", 0, func(room int) llm.Prompt[answer] {
			share := min((room-docTokens-wordingTokens)/len(methods), paperCode/2)
			// Small models copy numbered lines into their docs.
			views := mapped(methods, func(m *code.Element) methodView { return q.viewCode(m, marks{unnumbered: true}, share) })
			return llm.Prompt[answer]{
				Text: render("4-method-docs", data{"Class": q.viewClass(methods[0].Class), "Methods": views}),
				Fields: []llm.Field{llm.List("docs", len(methods), llm.Object(
					llm.Choice("method", "the name of a method above", mapped(views, func(v methodView) string { return v.Name })),
					llm.Text("doc", "one English sentence that starts with a verb", 300),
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
func (q *group) findRelated(ctx context.Context, methods []*code.Element, limit int) []*code.Element {
	type choice struct{ Method string }
	type answer struct{ Methods []choice }
	rows := mapped(methods, func(m *code.Element) row { return row{q.names[m], q.doc(m)} })
	a, _ := ask(ctx, q.run, "related_methods", 0, func(room int) llm.Prompt[answer] {
		values, room := q.opening(q.describeFailures(false), room)
		shown := table(rows, docTokens, room-docTokens)
		values["Class"], values["Rows"] = q.viewClass(q.class), shown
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

// reviewMethod is task 6, for the Software Test Engineer. With no answer, the verdict is Unreviewed.
func (q *group) reviewMethod(ctx context.Context, m *code.Element) Opinion {
	type answer struct{ Reason, Verdict string }
	a, ok := ask(ctx, q.run, "method_review", 0, func(room int) llm.Prompt[answer] {
		values, room := q.opening(q.describeFailures(false), room)
		values["Class"], values["Method"] = q.viewClass(m.Class), q.viewCode(m, marks{}, min(room-docTokens, paperCode))
		return llm.Prompt[answer]{Text: render("6-method-review", values), Fields: []llm.Field{
			llm.Choice("method", "the name of the method under review", []string{q.names[m]}).Optional(),
			llm.Text("reason", "two full sentences that explain whether its code is right, and if not, what is wrong and how that fails the test", 400),
			llm.Choice("verdict", `"buggy" if the mistake is in this method, else "clean"`, []string{"buggy", "clean"}),
		}}
	})
	if !ok {
		return Opinion{}
	}
	return Opinion{Verdict: verdicts[a.Verdict], Rationale: a.Reason}
}

// accusation is a method that one group's review judged buggy.
type accusation struct {
	group   *group
	element *code.Element
	Opinion
}

// chooseTop is task 7, for the Software Test Engineer. It returns the place of the
// chosen accusation, and why.
func (r *run) chooseTop(ctx context.Context, accused []accusation) (top int, reason string, ok bool) {
	const leastTokens = 150
	type answer struct{ Reason, Method string }
	type groupView struct {
		Causes  []string
		Methods []methodView
	}
	name := func(a accusation) string { return a.group.names[a.element] }
	a, ok := ask(ctx, r, "top_method", 0, func(room int) llm.Prompt[answer] {
		shown := head(accused, max(room/leastTokens, 2))
		share := (room - wordingTokens) / len(shown)
		var groups []groupView
		for i, a := range shown {
			if i == 0 || a.group != shown[i-1].group {
				groups = append(groups, groupView{Causes: mapped(a.group.causes, func(cause string) string { return oneLine(cause, share/10) })})
			}
			view := a.group.viewCode(a.element, marks{}, min(share*2/3, paperCode))
			view.Reason = oneLine(a.Rationale, share/4)
			last := &groups[len(groups)-1]
			last.Methods = append(last.Methods, view)
		}
		return llm.Prompt[answer]{
			Text: render("7-top-method", data{"Groups": groups}),
			Fields: []llm.Field{
				llm.Text("reason", "which method holds the mistake and why, in two sentences", 400),
				llm.Choice("method", "the name of that method", distinct(mapped(shown, name))),
			},
		}
	})
	return slices.Index(mapped(accused, name), a.Method), a.Reason, ok
}
