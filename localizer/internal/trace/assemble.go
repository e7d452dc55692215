package trace

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// set turns scopes into traces.
func (r *reader) set(ctx context.Context) (*Set, error) {
	methods := slices.SortedFunc(maps.Values(r.methods), func(a, b *method) int { return compareMethods(&a.Method, &b.Method) })
	for i, m := range methods {
		m.rank = i
	}
	set := &Set{Warnings: append(r.warnings, r.untracedWarnings()...), Untraced: slices.Compact(slices.Sorted(slices.Values(r.untraced)))}
	a := assembler{runs: make([]Run, len(methods)), initialized: map[*scope]bool{}, shared: map[uint64][]Run{}}
	for _, j := range r.jvms {
		j.linkInitializers()
		set.Disabled = append(set.Disabled, j.disabled...)
		for _, s := range j.opened {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			stuck := s.outcome == Unfinished && s.openChildren == 0
			if s.kind == testScope || s.class != "" && (s.outcome == Failed || stuck) {
				s.trace = &Trace{
					Class: s.class, Method: s.method, Display: s.display, Outcome: s.outcome,
					SetUp: s.kind != testScope, Runs: a.trace(j, s), scope: s,
					Launch: j.launch, Values: s.values, Branches: s.branches, Steps: s.steps,
					Duration: s.duration, Thrown: s.thrown, JVM: j.times,
				}
				if len(s.loadedSoFar) > 0 {
					s.trace.Loaded, s.trace.LoadedSoFar = loadsOf(s, a.initializers), s.loadedSoFar
				}
				if s.outcome == Unfinished {
					s.trace.Exit = s.exit
				}
				set.Traces = append(set.Traces, s.trace)
			}
		}
	}
	for _, j := range r.jvms {
		for _, s := range j.sites {
			for _, c := range s.covers {
				a.add(c, false)
			}
		}
		for _, s := range j.scopes { // Match needs only their names.
			s.covers, s.has, s.lastAdded, s.setUp, s.initializers, s.details = nil, nil, nil, nil, nil, nil
		}
	}
	set.All = a.take()
	return set, ctx.Err()
}

// linkInitializers looks up once what each cover depends on, and not for every test that has it.
func (j *jvm) linkInitializers() {
	for _, s := range j.sites {
		for _, c := range s.covers {
			for _, class := range c.uses {
				c.initializers = append(c.initializers, j.initializers[class]...)
			}
		}
	}
}

func compareMethods(a, b *Method) int {
	return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.Descriptor, b.Descriptor), cmp.Compare(a.Origin, b.Origin), cmp.Compare(a.Folder, b.Folder),
		cmp.Compare(a.SourceFile, b.SourceFile))
}

// assembler merges covers into the runs of one trace at a time.
type assembler struct {
	runs         []Run // by rank
	touched      []int
	initializers []*scope
	initialized  map[*scope]bool
	// shared holds the runs of earlier traces, by hash.
	shared map[uint64][]Run
	merged []Run
	// spare is what keep has left of its last block.
	spare []Run
}

// trace merges a scope, its set-up, and the static initializers that they depend on. An
// initializer counts for every test that uses its class, whichever came first.
func (a *assembler) trace(j *jvm, s *scope) []Run {
	a.initializers = a.initializers[:0]
	clear(a.initialized)
	addAll := func(state scopeState, initOnly bool) {
		for _, c := range state.covers {
			a.add(c, initOnly)
			a.need(c.initializers)
		}
		a.need(state.initializers)
	}
	addAll(scopeState{covers: s.covers, initializers: s.initializers}, false)
	for _, setUp := range s.setUp {
		addAll(setUp, false)
	}
	a.need(j.initializers[s.class])
	for i := 0; i < len(a.initializers); i++ {
		addAll(scopeState{covers: a.initializers[i].covers, initializers: a.initializers[i].initializers}, true)
	}
	for _, d := range s.details {
		if run := &a.runs[d.method.rank]; run.Method != nil {
			run.Detail = mergeDetails(run.Detail, d.detail)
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

// take returns the merged runs, in the slice of an earlier trace if that has the same.
func (a *assembler) take() []Run {
	slices.Sort(a.touched)
	a.merged = a.merged[:0]
	const prime = 1099511628211 // FNV's, here for whole numbers
	var hash uint64
	detailed := false
	for _, rank := range a.touched {
		run := a.runs[rank]
		a.merged, a.runs[rank] = append(a.merged, run), Run{}
		detailed = detailed || run.Detail != nil
		if hash = (hash + uint64(rank) + 1) * prime; run.InitOnly {
			hash = ^hash
		}
		for _, line := range run.Lines {
			hash = (hash ^ uint64(line)) * prime
		}
	}
	a.touched = a.touched[:0]
	if earlier := a.shared[hash]; slices.EqualFunc(earlier, a.merged, sameRun) {
		return earlier
	}
	runs := a.keep(a.merged)
	if !detailed {
		a.shared[hash] = runs
	}
	return runs
}

// keep copies runs into a large block. The allocator would round each slice up by as much as an eighth.
func (a *assembler) keep(runs []Run) []Run {
	const blockRuns = 1 << 14
	n := len(runs)
	if n > blockRuns/16 {
		return slices.Clip(slices.Clone(runs))
	}
	if n > len(a.spare) {
		a.spare = make([]Run, blockRuns)
	}
	kept := append(a.spare[:0:n], runs...)
	a.spare = a.spare[n:]
	return kept
}

func sameRun(a, b Run) bool {
	return a.Method == b.Method && a.InitOnly == b.InitOnly && a.Detail == b.Detail && slices.Equal(a.Lines, b.Lines)
}

// union changes neither of its sorted arguments.
func union(a, b []int32) []int32 {
	if slices.Equal(a, b) {
		return a
	}
	for _, line := range b {
		if _, found := slices.BinarySearch(a, line); !found {
			both := slices.Concat(a, b)
			slices.Sort(both)
			return slices.Clip(slices.Compact(both))
		}
	}
	return a
}
