package trace

import (
	"cmp"
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// keptCalls is how many calls of a method a Detail holds.
const keptCalls = 3

// set turns scopes into traces.
func (r *reader) set() *Set {
	methods := slices.SortedFunc(maps.Values(r.methods), func(a, b *method) int { return compareMethods(&a.Method, &b.Method) })
	for i, m := range methods {
		m.rank = i
	}
	set := &Set{Warnings: append(r.warnings, r.untracedWarnings()...)}
	a := assembler{runs: make([]Run, len(methods)), initialized: map[*scope]bool{}}
	for _, j := range r.jvms {
		for _, s := range j.opened {
			stuck := s.outcome == Unfinished && s.openChildren == 0
			if s.kind == testScope || s.class != "" && (s.outcome == Failed || stuck) {
				s.trace = &Trace{
					Class: s.class, Method: s.method, Display: s.display, Outcome: s.outcome,
					SetUp: s.kind != testScope, Runs: a.trace(j, s), scope: s,
				}
				set.Traces = append(set.Traces, s.trace)
			}
		}
	}
	for _, j := range r.jvms {
		for _, f := range j.flips {
			f.Test = f.test.trace
			set.Flips = append(set.Flips, f.Flip)
		}
		for _, s := range j.sites {
			for _, c := range s.covers {
				a.add(c, false)
			}
		}
		for _, s := range j.scopes { // Match needs only their names.
			s.covers, s.has, s.setUp, s.initializers, s.details = nil, nil, nil, nil, nil
		}
	}
	set.All = a.take()
	return set
}

func compareMethods(a, b *Method) int {
	return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.Descriptor, b.Descriptor), cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.SourceFile, b.SourceFile))
}

// assembler merges covers into the runs of one trace at a time.
type assembler struct {
	runs         []Run // by rank
	touched      []int
	initializers []*scope
	initialized  map[*scope]bool
}

// trace merges a scope, its set-up, and the static initializers that they depend on. An
// initializer counts for every test that uses its class, whichever came first.
func (a *assembler) trace(j *jvm, s *scope) []Run {
	a.initializers = a.initializers[:0]
	clear(a.initialized)
	addAll := func(state scopeState, initOnly bool) {
		for _, c := range state.covers {
			a.add(c, initOnly)
			for _, class := range c.uses {
				a.need(j.initializers[class])
			}
		}
		a.need(state.initializers)
	}
	addAll(scopeState{s.covers, s.initializers}, false)
	for _, setUp := range s.setUp {
		addAll(setUp, false)
	}
	a.need(j.initializers[s.class])
	for i := 0; i < len(a.initializers); i++ {
		addAll(scopeState{a.initializers[i].covers, a.initializers[i].initializers}, true)
	}
	for m, detail := range s.details {
		if run := &a.runs[m.rank]; run.Method != nil {
			run.Detail = detail
		}
	}
	return a.take()
}

func (a *assembler) need(initializers []*scope) {
	for _, s := range initializers {
		if !a.initialized[s] {
			a.initialized[s] = true
			a.initializers = append(a.initializers, s)
		}
	}
}

// add merges a cover. Those of initializers must come last.
func (a *assembler) add(c *cover, initOnly bool) {
	run := &a.runs[c.method.rank]
	if run.Method == nil {
		*run = Run{Method: &c.method.Method, Lines: c.lines, InitOnly: initOnly}
		a.touched = append(a.touched, c.method.rank)
		return
	}
	run.Lines = union(run.Lines, c.lines)
}

func (a *assembler) take() []Run {
	slices.Sort(a.touched)
	runs := make([]Run, len(a.touched))
	for i, rank := range a.touched {
		runs[i], a.runs[rank] = a.runs[rank], Run{}
	}
	a.touched = a.touched[:0]
	return runs
}

// union changes neither of its sorted arguments.
func union(a, b []int32) []int32 {
	for _, line := range b {
		if _, found := slices.BinarySearch(a, line); !found {
			both := slices.Concat(a, b)
			slices.Sort(both)
			return slices.Clip(slices.Compact(both))
		}
	}
	return a
}

// mergeDetails adds a, which may be nil, to b.
func mergeDetails(a, b *Detail) *Detail {
	if a != nil {
		// A hot method's last calls are not known, and earlier ones must not pass for them.
		unknown := len(a.Calls) == 0 && a.Last > b.Last || len(b.Calls) == 0 && b.Last > a.Last
		if b.Calls = append(b.Calls, a.Calls...); unknown {
			b.Calls = nil
		}
		b.Count, b.First, b.Last = a.Count+b.Count, min(a.First, b.First), max(a.Last, b.Last)
		b.Callers = append(b.Callers, a.Callers...)
	}
	slices.SortFunc(b.Callers, compareMethods)
	b.Callers = slices.Compact(b.Callers)
	slices.SortStableFunc(b.Calls, func(x, y evidence.Call) int { return cmp.Compare(x.End, y.End) })
	b.Calls = b.Calls[max(0, len(b.Calls)-keptCalls):]
	return b
}
