package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/fact"
	"github.com/agentfl/agentfl-lsp/localizer/internal/llm"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

const (
	// A suspect's lines that neither ran nor are suspect take at most one part in idleParts of the budget.
	idleParts = 16
	// editTokens is the most that a diff takes, and factTokens all facts and values.
	editTokens, factTokens = 1000, 450
	// fileContext is how many lines are shown on each side of a place in a file.
	fileContext = 4
	mostValues  = 10
)

// suspect is an element with what was measured of it.
type suspect struct {
	Element *code.Element
	rank.Account
}

// edit returns the diff of its recent edit, or "". It has none where the edits are known to be innocent.
func (s suspect) edit() string {
	for _, f := range s.Facts {
		if edited, ok := f.(fact.Edited); ok {
			// The names of the file say nothing new.
			return strings.Trim(edited.Diff[max(strings.Index(edited.Diff, "\n@@"), 0):], "\n")
		}
	}
	return ""
}

// kinds keep a model from clearing a suspect only because it has no code that runs.
var kinds = map[code.Kind]struct{ name, note string }{
	code.KindField:    {"Field", "Its type or an annotation can be the mistake."},
	code.KindBodiless: {"Method", "It has no body. Its name, its types or an annotation can be the mistake."},
	code.KindClass:    {"Class", "This is its header. An annotation or a supertype can be the mistake."},
	code.KindResource: {"Resource", "This is a place in a file that the program reads. Its text can be the mistake."},
	code.KindBuild:    {"Build file", "This is a place in a build file. Its text can be the mistake."},
}

type suspectView struct {
	Kind, Name, Note, Doc, Code, Edit, Path string
	Facts                                   []string
	// lines are those of its own that are shown, and ran those of them that a failed test ran.
	lines, ran []int
	tokens     int
}

// viewSuspects shows the suspects in about limit tokens together. What a short one leaves goes to the others.
func (c *caseFile) viewSuspects(limit int, suspects ...suspect) []suspectView {
	views := mapped(suspects, func(s suspect) suspectView { return c.viewSuspect(s, limit) })
	for i, room := range shares(mapped(views, func(v suspectView) int { return v.tokens }), limit) {
		if room < views[i].tokens {
			views[i] = c.viewSuspect(suspects[i], room)
		}
	}
	return views
}

// viewSuspect gives its room to the lines that ran or are suspect, then to the diff, the facts and
// the values, and then to the other lines.
func (c *caseFile) viewSuspect(s suspect, limit int) suspectView {
	e, kind := s.Element, kinds[s.Element.Kind]
	view := suspectView{Kind: cmp.Or(kind.name, "Method"), Name: cmp.Or(c.names[e], e.String()), Note: kind.note}
	if e.IsField() {
		view.Kind = "Field"
	}
	runs := runsOf(c.footprints, e)
	m := marks{focus: slices.Concat(s.Lines, linesOnStacks(c.footprints, e)), suspect: s.Lines, ran: map[int]bool{}, longest: limit / 2}
	for _, run := range runs {
		for _, line := range run.Lines {
			m.ran[int(line)] = true
		}
	}
	lines := c.listSuspect(e, m)

	const frame = 12
	left := limit - llm.Tokens(view.Name+view.Note) - frame
	spare := left - lines.needed().tokens()
	if spare < 0 {
		spare = left / 4
	}
	take := func(text string) string {
		tokens := llm.Tokens(text) + 2
		if text == "" || tokens > spare {
			return ""
		}
		spare, left = spare-tokens, left-tokens
		return text
	}
	view.Edit = take(llm.Clip(c.secrets.Replace(s.edit()), min(spare/2, editTokens)))
	// The author's doc says what it should do.
	view.Doc = take(oneLine(c.Source.Doc(e), min(2*docTokens, spare/3)))
	spare = min(spare, factTokens)
	view.Path = take(oneLine(callPath(s.Path), spare/4))
	values := c.lineValues(e, lines)
	for _, text := range slices.Concat(head(values, 2), mapped(s.Facts, fact.Text), calls(s, runs), values[min(2, len(values)):]) {
		if text = take(oneLine(c.mask(text), lineTokens)); text != "" {
			view.Facts = append(view.Facts, text)
		}
	}

	room := min(left, lines.needed().tokens()+c.Client.Budget()/idleParts)
	shown := lines.cut(room)
	view.Code, view.lines = shown.text, filtered(shown.lines, e.Holds)
	view.ran = filtered(view.lines, func(line int) bool { return m.ran[line] })
	view.tokens = limit - left + min(room, lines.tokens())
	return view
}

// listSuspect adds the lines around a place in a file, which seldom makes sense alone.
func (c *caseFile) listSuspect(e *code.Element, m marks) listing {
	all := strings.Split(c.Source.Text(e.Path), "\n")
	if !e.InFile() || len(all) < e.EndLine {
		return c.list(e, m)
	}
	for line := e.StartLine; line <= e.EndLine; line++ {
		m.focus = append(m.focus, line)
	}
	first := max(e.StartLine-fileContext, 1)
	return c.listText(e, strings.Join(all[first-1:min(e.EndLine+fileContext, len(all))], "\n"), first, m)
}

func linesOnStacks(failures []*evidence.Footprint, e *code.Element) (lines []int) {
	for _, f := range failures {
		for _, frame := range slices.Concat(f.Frames...) {
			if frame.Element == e && frame.Line > 0 {
				lines = append(lines, frame.Line)
			}
		}
	}
	return distinct(lines)
}

// keptValues returns the values on an element's lines, and whether they were ever read.
func (c *caseFile) keptValues(e *code.Element) ([]evidence.Values, bool) {
	i := slices.IndexFunc(c.failures, func(f *evidence.Failure) bool { return slices.Contains(f.Watched, e) })
	if i < 0 {
		return nil, false
	}
	return filtered(c.failures[i].Values, func(v evidence.Values) bool { return v.Path == e.Path && e.Holds(v.Line) }), true
}

// lineValues words the variables that an element's lines name, in the order of the listing.
func (c *caseFile) lineValues(e *code.Element, lines listing) (texts []string) {
	kept, _ := c.keptValues(e)
	source := strings.Split(c.Source.Code(e), "\n")
	for _, l := range lines.needed() {
		i := slices.IndexFunc(kept, func(v evidence.Values) bool { return v.Line == l.number })
		if i < 0 || l.number-e.StartLine >= len(source) {
			continue
		}
		if named := kept[i].NamedIn(source[l.number-e.StartLine]); len(named) > 0 {
			texts = append(texts, fmt.Sprintf("At line %d%s: %s", l.number, visit(kept[i]), variables(named)))
		}
	}
	return head(texts, mostValues)
}

func visit(v evidence.Values) string {
	if v.Visits > 1 {
		return fmt.Sprintf(", at visit %d of %d", v.Visit, v.Visits)
	}
	return ""
}

func variables(all []evidence.Variable) string {
	return strings.Join(mapped(all, func(v evidence.Variable) string { return v.Name + " = " + v.Value }), ", ")
}

// shares divides room among needs. Each gets what it needs, or else as much as any other that does not.
func shares(needs []int, room int) []int {
	sorted := slices.Sorted(slices.Values(needs))
	for i, need := range sorted {
		if even := room / (len(sorted) - i); need > even {
			return mapped(needs, func(need int) int { return min(need, even) })
		}
		room -= need
	}
	return needs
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
