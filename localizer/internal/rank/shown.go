package rank

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/fact"
)

// These are set by judgement, and not fitted. A cure shows what brings a failure, which is not always
// where it is best mended.
const (
	// provedOdds are the least odds of what a trial has singled out against all else.
	provedOdds = 9.0
	// nearFixOdds multiplies those of a suspect where a patch cures the fault and breaks other tests.
	nearFixOdds = 2.0
)

// verdict is what trials have settled about some failures. Those with one cure or one spoiler are one fault.
type verdict struct {
	proof    *evidence.Proof
	spoiler  string
	innocent bool
}

func verdictOf(f *evidence.Failure) verdict {
	v := verdict{proof: cmp.Or(f.Undo, f.Fix), innocent: f.Innocent}
	if f.Spoiler != nil {
		v.spoiler = f.Spoiler.Label
	}
	return v
}

// byVerdict parts the evidence. Where the edits are innocent, it has none.
func byVerdict(e *evidence.Evidence) (parts []*evidence.Evidence) {
	found := map[verdict]*evidence.Evidence{}
	for _, f := range e.Failures {
		v := verdictOf(f)
		if found[v] == nil {
			part := *e
			if part.Failures = nil; v.innocent {
				part.Edits, part.LostEdits = nil, nil
			}
			found[v], parts = &part, append(parts, &part)
		}
		found[v].Failures = append(found[v].Failures, f)
	}
	return parts
}

// lead is what trials say of one suspect.
type lead struct {
	facts []fact.Fact
	lines []int
	// singled is set if it goes before all that are not.
	singled bool
}

func (g *group) leads(suspects []Suspect) map[*code.Element]*lead {
	leads := map[*code.Element]*lead{}
	add := func(e *code.Element, f fact.Fact, singled bool, lines ...int) {
		if leads[e] == nil {
			leads[e] = &lead{}
		}
		l := leads[e]
		l.facts, l.lines, l.singled = append(l.facts, f), append(l.lines, lines...), l.singled || singled
	}
	first := g.failures[0]
	if undo := first.Undo; undo != nil {
		for e, lines := range undo.Places {
			add(e, fact.Undone{Proof: undo, Failed: len(g.failures)}, true, lines...)
		}
		for _, e := range g.bypassed(undo, suspects) {
			add(e, fact.Bypassed, true)
		}
	}
	if fix := first.Fix; fix != nil {
		for e, lines := range fix.Places {
			add(e, fact.Patched{Proof: fix}, true, lines...)
		}
	}
	if spoiler := first.Spoiler; spoiler != nil {
		for _, write := range spoiler.Writes {
			add(write.Element, fact.Spoils{Frame: write, Test: spoiler.Label}, true, write.Line)
		}
		if spoiler.Test != nil && leads[spoiler.Test] == nil {
			add(spoiler.Test, fact.RanBefore, len(spoiler.Writes) == 0)
		}
	}
	for _, f := range g.failures {
		for _, near := range f.NearFixes {
			if leads[near.Element] == nil {
				add(near.Element, fact.NearFix(near), false, near.Line)
			}
		}
	}
	return leads
}

// bypassed returns the new code that only the undone edit calls. Undoing a call may merely avoid its fault.
func (g *group) bypassed(undo *evidence.Proof, suspects []Suspect) (callees []*code.Element) {
	var calls string
	for _, h := range undo.Change {
		calls += strings.Join(h.Old, "")
	}
	for again := true; again; {
		again = false
		for _, s := range suspects {
			e := s.Element
			if s.Why.Has(evidence.Edited) && s.Why.Has(evidence.Ran) && g.Edits[e].Added && undo.Places[e] == nil &&
				!slices.Contains(callees, e) && strings.Contains(calls, e.Name+"(") {
				callees, calls, again = append(callees, e), calls+g.Edits[e].After, true
			}
		}
	}
	return callees
}

// follow moves up the suspects that trials lead to, and reports whether they single any out.
func (g *group) follow(f *Fault) (singled bool) {
	leads := g.leads(f.Suspects)
	if len(leads) == 0 {
		return false
	}
	best := g.noneScore
	for _, s := range f.Suspects {
		best = max(best, s.Score)
	}
	for _, e := range slices.SortedFunc(maps.Keys(leads), code.CompareElements) {
		if !slices.ContainsFunc(f.Suspects, func(s Suspect) bool { return s.Element == e }) {
			f.Suspects = append(f.Suspects, Suspect{Candidate: evidence.Candidate{Element: e}, Score: best})
		}
	}
	own, others, runnerUp := 0.0, math.Exp(g.noneScore-best), g.noneScore
	for i := range f.Suspects {
		s := &f.Suspects[i]
		l := leads[s.Element]
		if l != nil && l.singled {
			own, s.Loose = own+math.Exp(s.Score-best), false
			continue
		}
		if l != nil {
			s.Score += math.Log(nearFixOdds)
		}
		others, runnerUp = others+math.Exp(s.Score-best), max(runnerUp, s.Score)
	}
	for i := range f.Suspects {
		if s, l := &f.Suspects[i], leads[f.Suspects[i].Element]; l != nil && l.singled {
			s.Score = max(s.Score+max(math.Log(provedOdds*others/own), 0), runnerUp+0.1)
		}
	}
	sortSuspects(f.Suspects)
	f.Explain = withLeads(f.Explain, leads)
	return own > 0
}

func withLeads(explain func(context.Context, []*code.Element) ([]Account, error), leads map[*code.Element]*lead) func(context.Context, []*code.Element) ([]Account, error) {
	return func(ctx context.Context, elements []*code.Element) ([]Account, error) {
		accounts, err := explain(ctx, elements)
		for i := range accounts {
			a, l := &accounts[i], leads[elements[i]]
			if l == nil {
				continue
			}
			a.Facts = slices.DeleteFunc(slices.Concat(l.facts, a.Facts), func(f fact.Fact) bool {
				plain, _ := f.(fact.Plain)
				return plain == fact.Loose
			})
			if !l.singled || len(l.lines) == 0 {
				a.Lines = slices.Concat(a.Lines, l.lines)
			} else {
				a.Lines = slices.Clone(l.lines)
			}
			slices.Sort(a.Lines)
			if a.Lines = slices.Compact(a.Lines); a.Signals == nil {
				a.Signals = map[string]float64{}
			}
		}
		return accounts, err
	}
}
