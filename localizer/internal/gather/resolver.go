package gather

import (
	"encoding/binary"
	"path/filepath"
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
	methods map[jvmLine]found
	shared  map[runKey]*evidence.Run
	// traces is keyed by the first of the runs, which tests that ran the same lines share.
	traces map[*trace.Run]*evidence.Trace
}

func newResolver(index code.Index) *resolver {
	return &resolver{index, map[jvmLine]found{}, map[runKey]*evidence.Run{}, map[*trace.Run]*evidence.Trace{}}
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

// found is the source of a line of compiled code.
type found struct {
	// places has the line's own place first. The rest are the call that was inlined there or, if
	// unsure is set, the other versions that can have run.
	places []code.Place
	unsure bool
}

func (r *resolver) find(m *trace.Method, line int32) found {
	f, ok := r.methods[jvmLine{m, line}]
	if ok {
		return f
	}
	jvm := code.Symbol{Class: m.Class, Name: m.Name, Descriptor: m.Descriptor, SourceFile: m.SourceFile, Near: build.Original(m.Origin)}
	if m.Origin != "" {
		jvm.Origin = filepath.Join(m.Origin, m.Folder)
	}
	if f.places = r.index.Resolve(jvm, int(line)); f.places != nil {
		own := f.places[0]
		for _, twin := range r.index.Twins(own.Element, jvm.Origin) {
			if !own.Element.Holds(own.Line) || twin.Holds(own.Line) {
				f.places, f.unsure = append(f.places, code.Place{Element: twin, Line: own.Line}), true
			}
		}
	}
	r.methods[jvmLine{m, line}] = f
	return f
}

// resolve returns the element that is known to hold a line, or nil.
func (r *resolver) resolve(m *trace.Method, line int32) *code.Element {
	if f := r.find(m, line); f.places != nil && !f.unsure && f.places[0].Line == int(line) {
		return f.places[0].Element
	}
	return nil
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
	holders := map[*trace.Method]code.Place{}
	for _, jvm := range jvmRuns {
		lines := jvm.Lines
		if len(lines) == 0 {
			lines = []int32{0}
		}
		for _, line := range lines {
			f := r.find(jvm.Method, line)
			for i, place := range f.places {
				m := place.Element
				run := byMethod[m]
				if run == nil {
					run = &evidence.Run{Element: m, InitOnly: true}
					byMethod[m] = run
					runs = append(runs, run)
				}
				run.InitOnly = run.InitOnly && jvm.InitOnly
				if m.Holds(place.Line) {
					run.Lines = append(run.Lines, int32(place.Line))
				}
				if !f.unsure && i == len(f.places)-1 && (holders[jvm.Method].Element == nil || place.Whole && !holders[jvm.Method].Whole) {
					holders[jvm.Method] = place
				}
			}
		}
	}
	r.addDetails(byMethod, jvmRuns, holders)
	for i, run := range runs {
		slices.Sort(run.Lines)
		run.Lines = slices.Compact(run.Lines)
		runs[i] = r.share(run)
	}
	return runs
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
