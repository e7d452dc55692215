package gather

import (
	"encoding/binary"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// resolver turns the runs of JVM methods into runs of source methods. The two are not one to one:
// a lambda is part of its holder, and a constructor holds the field initializers.
type resolver struct {
	index   code.Index
	methods map[jvmLine]*code.Element
	shared  map[runKey]*evidence.Run
	// traces is keyed by the first of the runs, which tests that ran the same lines share.
	traces map[*trace.Run]*evidence.Trace
}

func newResolver(index code.Index) *resolver {
	return &resolver{index, map[jvmLine]*code.Element{}, map[runKey]*evidence.Run{}, map[*trace.Run]*evidence.Trace{}}
}

type jvmLine struct {
	method *trace.Method
	line   int32
}

type runKey struct {
	method   *code.Element
	lines    string
	initOnly bool
}

func (r *resolver) resolve(m *trace.Method, line int32) *code.Element {
	method, ok := r.methods[jvmLine{m, line}]
	if !ok {
		jvm := code.Symbol{Class: m.Class, Name: m.Name, Descriptor: m.Descriptor, SourceFile: m.SourceFile, Near: build.Original(m.Origin)}
		method = r.index.Resolve(jvm, int(line))
		r.methods[jvmLine{m, line}] = method
	}
	return method
}

func (r *resolver) trace(jvmRuns []trace.Run) *evidence.Trace {
	if len(jvmRuns) == 0 {
		return &evidence.Trace{}
	}
	first := &jvmRuns[0]
	if r.traces[first] == nil {
		r.traces[first] = &evidence.Trace{Runs: r.runs(jvmRuns)}
	}
	return r.traces[first]
}

func (r *resolver) runs(jvmRuns []trace.Run) []*evidence.Run {
	var runs []*evidence.Run
	byMethod := map[*code.Element]*evidence.Run{}
	// A caller is known without its line, so it is taken to be what its first line resolves to.
	holders := map[*trace.Method]*code.Element{}
	for _, jvm := range jvmRuns {
		lines := jvm.Lines
		if len(lines) == 0 {
			lines = []int32{0}
		}
		for _, line := range lines {
			m := r.resolve(jvm.Method, line)
			if m == nil {
				continue
			}
			run := byMethod[m]
			if run == nil {
				run = &evidence.Run{Element: m, InitOnly: true}
				byMethod[m] = run
				runs = append(runs, run)
			}
			run.InitOnly = run.InitOnly && jvm.InitOnly
			if m.Holds(int(line)) {
				run.Lines = append(run.Lines, line)
			}
			if holders[jvm.Method] == nil || m.Kind == code.KindConstructor {
				holders[jvm.Method] = m
			}
		}
	}
	for _, jvm := range jvmRuns {
		if m := holders[jvm.Method]; m != nil && jvm.Detail != nil {
			addDetail(byMethod[m], jvm, holders)
		}
	}
	for i, run := range runs {
		slices.Sort(run.Lines)
		run.Lines = slices.Compact(run.Lines)
		runs[i] = r.share(run)
	}
	return runs
}

func addDetail(run *evidence.Run, jvm trace.Run, holders map[*trace.Method]*code.Element) {
	if run.Detail == nil {
		run.Detail = &evidence.Detail{First: jvm.Detail.First}
	}
	d := run.Detail
	d.First, d.Last = min(d.First, jvm.Detail.First), max(d.Last, jvm.Detail.Last)
	// The calls of a lambda, and their values, are not those of its holder.
	if jvm.Method.Name == run.Element.Name || run.Element.Kind == code.KindConstructor && jvm.Method.Name == "<init>" {
		d.Count, d.Calls = jvm.Detail.Count, jvm.Detail.Calls
	}
	for _, caller := range jvm.Detail.Callers {
		if m := holders[caller]; m != nil && m != run.Element && !slices.Contains(d.Callers, m) {
			d.Callers = append(d.Callers, m)
		}
	}
}

func (r *resolver) share(run *evidence.Run) *evidence.Run {
	if run.Detail != nil {
		return run
	}
	lines := make([]byte, 0, 4*len(run.Lines))
	for _, line := range run.Lines {
		lines = binary.AppendVarint(lines, int64(line))
	}
	key := runKey{run.Element, string(lines), run.InitOnly}
	if r.shared[key] == nil {
		run.Number = uint32(len(r.shared))
		r.shared[key] = run
	}
	return r.shared[key]
}
