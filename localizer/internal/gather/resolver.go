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
	methods map[jvmLine][]*code.Element
	shared  map[runKey]*evidence.Run
	// traces is keyed by the first of the runs, which tests that ran the same lines share.
	traces map[*trace.Run]*evidence.Trace
}

func newResolver(index code.Index) *resolver {
	return &resolver{index, map[jvmLine][]*code.Element{}, map[runKey]*evidence.Run{}, map[*trace.Run]*evidence.Trace{}}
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

// find returns the element that holds a line. There are several if its version is not known.
func (r *resolver) find(m *trace.Method, line int32) []*code.Element {
	found, ok := r.methods[jvmLine{m, line}]
	if ok {
		return found
	}
	jvm := code.Symbol{Class: m.Class, Name: m.Name, Descriptor: m.Descriptor, SourceFile: m.SourceFile, Near: build.Original(m.Origin)}
	if m.Origin != "" {
		jvm.Origin = filepath.Join(m.Origin, m.Folder)
	}
	if e := r.index.Resolve(jvm, int(line)); e != nil {
		found = append(found, e)
		for _, twin := range r.index.Twins(e, jvm.Origin) {
			if !e.Holds(int(line)) || twin.Holds(int(line)) {
				found = append(found, twin)
			}
		}
	}
	r.methods[jvmLine{m, line}] = found
	return found
}

// resolve returns the element that is known to hold a line, or nil.
func (r *resolver) resolve(m *trace.Method, line int32) *code.Element {
	if found := r.find(m, line); len(found) == 1 {
		return found[0]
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
	holders := map[*trace.Method]*code.Element{}
	for _, jvm := range jvmRuns {
		lines := jvm.Lines
		if len(lines) == 0 {
			lines = []int32{0}
		}
		for _, line := range lines {
			found := r.find(jvm.Method, line)
			for _, m := range found {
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
				if len(found) == 1 && (holders[jvm.Method] == nil || m.Kind == code.KindConstructor) {
					holders[jvm.Method] = m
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
