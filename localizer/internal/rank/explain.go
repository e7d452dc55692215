package rank

import (
	"context"
	"slices"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/fact"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// shortMethod is the most lines that are worth marking when no line stands out.
const shortMethod = 3

// manyCohorts is the size of a group whose table costs more to fill again than to keep.
const manyCohorts = 100

// explainer works out the accounts of a group's suspects as they are asked for.
type explainer struct {
	group *group
	// filled is the group's table, or nil.
	filled *table

	mu    sync.Mutex
	known map[*code.Element]Account
}

func (x *explainer) explain(ctx context.Context, elements []*code.Element) ([]Account, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	missing := map[*code.Element]*sightings{}
	for _, e := range elements {
		if _, ok := x.known[e]; !ok {
			missing[e] = &sightings{}
		}
	}
	if len(missing) > 0 {
		if err := x.learn(ctx, missing); err != nil {
			return nil, err
		}
	}
	accounts := make([]Account, len(elements))
	for i, e := range elements {
		accounts[i] = x.known[e]
	}
	return accounts, nil
}

func (x *explainer) learn(ctx context.Context, missing map[*code.Element]*sightings) error {
	t := x.filled
	if t == nil {
		t = x.group.tables.Get().(*table)
		defer x.group.tables.Put(t)
		if err := t.fill(ctx, x.group); err != nil {
			return err
		}
	}
	for _, c := range x.group.counted {
		if err := ctx.Err(); err != nil {
			return err
		}
		if t.view.open(c); t.view.detailed {
			t.view.link()
			t.view.follow()
		}
		for e, seen := range missing {
			seen.add(&t.view, e)
		}
	}
	if x.known == nil {
		x.known = map[*code.Element]Account{}
	}
	for e, seen := range missing {
		x.known[e] = t.account(e, seen)
	}
	return nil
}

// sightings holds, for each kind of fact about an element, that of the first failure to have one.
type sightings struct {
	write *fact.Wrote
	stack *fact.OnStack
	call  *fact.Called
	reach *fact.Reached
	tie   *evidence.Tie
	// stackLines are its lines on the stacks of all failures.
	stackLines []int
	paths      callPaths
}

func (s *sightings) add(v *view, e *code.Element) {
	n := v.node(e)
	s.paths.add(v, e, n)
	if n == nil {
		return
	}
	if s.tie == nil {
		s.tie = n.tie
	}
	if n.stack != nil {
		if s.stack == nil {
			s.stack = &fact.OnStack{Frame: evidence.Frame{Element: e, Line: n.stack.line}, Innermost: n.stack.position == 0}
		}
		if e.Holds(n.stack.line) && !slices.Contains(s.stackLines, n.stack.line) {
			s.stackLines = append(s.stackLines, n.stack.line)
		}
	}
	if d := n.detail(); s.call == nil && d != nil && len(d.Calls) > 0 {
		s.call = &fact.Called{Name: e.Name, Call: d.Calls[len(d.Calls)-1], Count: d.Count}
	}
	if s.write == nil && v.detailed {
		if w := v.writeOf(n); w != nil {
			s.write = &fact.Wrote{Frame: evidence.Frame{Element: e, Line: e.StartLine + w.line}, Name: w.name, Reader: v.reader}
		}
	}
	if s.reach == nil && n.reach != nil && n.reach.Caller != nil {
		s.reach = &fact.Reached{Reach: *n.reach, Directly: n.reach.Caller == v.Test}
	}
}

func (t *table) account(e *code.Element, seen *sightings) Account {
	r := t.row(e)
	if r == nil {
		return Account{}
	}
	coverage := t.matrix.Of(e)
	account := Account{Lines: t.suspectLines(e, coverage, seen)}
	account.Path, account.PathInSource = seen.paths.best()
	var s signals
	if t.formula != nil {
		account.Signals = map[string]float64{t.formula.name: t.formula.score(coverage.Counts)}
	} else {
		s = t.signals(r)
		account.Signals = s.named()
	}
	account.Facts = t.facts(r, &s, coverage, seen)
	return account
}

// suspectLines returns an element's lines that were edited, are on the stack or in a message, or
// best tell failing tests from passing ones.
func (t *table) suspectLines(e *code.Element, coverage spectrum.Coverage, seen *sightings) []int {
	lines := slices.Concat(seen.stackLines, t.Edits[e].Lines)
	if seen.tie != nil && seen.tie.Line > 0 {
		lines = append(lines, seen.tie.Line)
	}
	if len(lines) == 0 && (!e.HasBody() || e.IsField()) && e.EndLine-e.StartLine < shortMethod {
		for line := e.StartLine; line <= e.EndLine; line++ {
			lines = append(lines, line)
		}
	}
	if c := t.row(e).cure; c != nil {
		lines = append(lines, c.Line)
	}
	if best := coverage.BestLines(spectrum.Ochiai); len(best) <= shortMethod || len(lines) == 0 && len(best) < len(coverage.Lines()) {
		for _, line := range best {
			lines = append(lines, int(line))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// facts returns what was measured, the most telling first.
func (t *table) facts(r *row, s *signals, coverage spectrum.Coverage, seen *sightings) (facts []fact.Fact) {
	if r.Why.Has(evidence.Edited) {
		facts = append(facts, fact.Edited(t.Edits[r.Element]))
	}
	if t.loose(r) {
		facts = append(facts, fact.Loose)
	}
	if seen.tie != nil && seen.tie.Line > 0 {
		facts = append(facts, fact.PointedAt{Element: r.Element, Line: seen.tie.Line})
	}
	if c := r.cure; c != nil {
		facts = append(facts, fact.Cured{Cure: *c, OneOfSeveral: len(t.failures) > 1})
	}
	if seen.stack != nil {
		facts = append(facts, *seen.stack)
	}
	if s[wrongValueSource] > 0 {
		facts = append(facts, fact.WrongValueSource)
	}
	if seen.write != nil {
		facts = append(facts, *seen.write)
	}
	if r.Why.Has(evidence.Ran) {
		if best := coverage.Best(spectrum.Ochiai); spectrum.Ochiai(best) > spectrum.Ochiai(coverage.Counts) {
			facts = append(facts, fact.Covered{Element: r.Element, Lines: coverage.BestLines(spectrum.Ochiai), Counts: best})
		}
		facts = append(facts, fact.Covered{Element: r.Element, Counts: coverage.Counts})
		if seen.call != nil && seen.call.HasValues() {
			facts = append(facts, *seen.call)
		}
	} else if seen.reach != nil {
		facts = append(facts, *seen.reach)
	}
	// What throws an exception has its message, which says nothing new.
	if seen.tie != nil && seen.stack == nil {
		facts = append(facts, tieFacts(seen.tie, t.seen(r))...)
	}
	switch {
	case r.Element.HasBody():
	case s[loaded] > 0:
		facts = append(facts, fact.Loaded)
	case s[cached] > 0 && r.Element.InFile():
		facts = append(facts, fact.Cached)
	}
	if s[initOnly] == 1 {
		facts = append(facts, fact.InitOnly)
	}
	switch {
	case s[methodName] >= 0.5:
		facts = append(facts, fact.TestNamedAfter)
	case s[className] >= 0.7:
		facts = append(facts, fact.ClassNamedAfter)
	case s[testWords] >= 0.4:
		facts = append(facts, fact.SharesWords)
	}
	return facts
}

// tieFacts tells of a tie. Of an element that a failure ran, it tells only what is rare.
func tieFacts(tie *evidence.Tie, seen bool) (facts []fact.Fact) {
	least := 0.1
	if seen {
		least = 0.9
	}
	if tie.Edit.Weight > 0 {
		facts = append(facts, fact.EditNamed{Word: tie.Edit.Word})
	}
	if tie.NearMiss.Weight >= 0.3 {
		facts = append(facts, fact.NearMiss{Word: tie.NearMiss.Word})
	}
	if tie.Unused {
		facts = append(facts, fact.Unused)
	}
	if tie.Route != "" {
		facts = append(facts, fact.Route{Path: tie.Route})
	}
	best := evidence.KeyText
	for text, overlap := range tie.Shared {
		if overlap.Weight > 2*tie.Shared[best].Weight {
			best = evidence.Text(text)
		}
	}
	if tie.Name.Weight > least {
		facts = append(facts, fact.NamedInMessage{Word: tie.Name.Word})
	} else if shared := tie.Shared[best]; shared.Weight > least {
		facts = append(facts, fact.Shared{Text: best, Word: shared.Word})
	}
	if len(tie.From) > 0 && !seen {
		facts = append(facts, fact.Referred{Frame: tie.From[0], File: !tie.Why.Has(evidence.Referred)})
	}
	if tie.FileNamed && tie.Line == 0 {
		facts = append(facts, fact.FileNamed)
	}
	return facts
}
