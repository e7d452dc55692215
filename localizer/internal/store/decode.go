package store

import (
	"encoding/binary"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// validity says which records still hold.
type validity struct {
	changes shellChanges
	args    Args
	// waived takes them all.
	waived bool
}

// current is a stored method as it is now. Its element is nil if it has changed.
type current struct {
	*code.Element
	// moved gives the present line for each of the stored ones. It is nil if the text is the same.
	moved []int32
}

func (m method) find(index code.Index, v validity) current {
	e := index.Lookup(m.Key)
	if v.waived {
		return current{Element: e}
	}
	if source, _ := index.File(m.Key.Path); e == nil || source.ShellHash != m.Shell || v.changes.affect(index, e) {
		return current{}
	}
	if e.Hash == m.Hash {
		return current{Element: e}
	}
	if e.Digest != m.Digest || m.Layout == nil {
		return current{}
	}
	// Only comments or layout differ, so a line is where its first token is.
	tokens := index.TokenLines(e)
	if tokens == nil {
		return current{}
	}
	return current{e, mapped(m.Layout, func(before int32) int32 { return tokens[min(int(before), len(tokens)-1)] })}
}

// line returns 0 for a line that is not the method's.
func (c current) line(stored int32) int32 {
	switch {
	case stored >= 0 && int(stored) < len(c.moved):
		return c.moved[stored]
	case c.moved == nil && c.Holds(c.StartLine+int(stored)):
		return int32(c.StartLine) + stored
	}
	return 0
}

type decoder struct {
	validity
	methods []current
	runs    []*evidence.Run
}

func (f file) decode(index code.Index, v validity) Records {
	d := decoder{validity: v, methods: mapped(f.Methods, func(m method) current { return m.find(index, v) })}
	for i, stored := range f.Runs {
		d.runs = append(d.runs, d.run(stored, i))
	}
	records := Records{}
	// Tests that ran the same lines share their trace.
	traces := map[string]*evidence.Trace{}
	var key []byte
	for _, t := range f.Tests {
		key, _ = binary.Append(key[:0], binary.NativeEndian, t.Runs)
		trace, known := traces[string(key)]
		if !known {
			trace = d.trace(t.Runs)
			traces[string(key)] = trace
		}
		if path := func(id int32) string { return f.Paths[id] }; trace != nil && len(t.Loaded)+len(t.Cached) > 0 {
			trace = &evidence.Trace{Runs: trace.Runs, Loaded: mapped(t.Loaded, path), Cached: mapped(t.Cached, path)}
		}
		if record, whole := d.record(t, trace); whole && (v.waived || t.Args.Allow(v.args)) {
			records[t.ID] = record
		}
	}
	return records
}

// run returns nil if the run's method has changed.
func (d decoder) run(r run, number int) *evidence.Run {
	m := d.methods[r.Method]
	if m.Element == nil {
		return nil
	}
	lines := slices.DeleteFunc(slices.Compact(mapped(r.Lines, m.line)), func(line int32) bool { return line == 0 })
	out := &evidence.Run{Element: m.Element, Lines: lines, InitOnly: r.InitOnly, Number: uint32(number)}
	if stored := r.Detail; stored != nil {
		out.Detail = &evidence.Detail{Count: stored.Count, First: stored.First, Last: stored.Last, Calls: stored.Calls}
		for _, id := range stored.Callers {
			if caller := d.methods[id].Element; caller != nil {
				out.Detail.Callers = append(out.Detail.Callers, caller)
			}
		}
		if stack, whole := d.frames(stored.Stack); whole {
			out.Detail.Stack = stack
		}
	}
	return out
}

// trace returns nil if the method of any run has changed.
func (d decoder) trace(ids []int32) *evidence.Trace {
	runs := mapped(ids, func(id int32) *evidence.Run { return d.runs[id] })
	if slices.Contains(runs, nil) && !d.waived {
		return nil
	}
	return &evidence.Trace{Runs: slices.DeleteFunc(runs, func(r *evidence.Run) bool { return r == nil })}
}

// frames reports whether all their methods are unchanged.
func (d decoder) frames(stored []frame) (frames []evidence.Frame, whole bool) {
	for _, f := range stored {
		m := d.methods[f.Method]
		if m.Element == nil {
			return nil, false
		}
		frames = append(frames, evidence.Frame{Element: m.Element, Line: int(m.line(f.Line))})
	}
	return frames, true
}

// record reports whether all the methods of the record are unchanged.
func (d decoder) record(t test, trace *evidence.Trace) (Record, bool) {
	r := Record{Trace: trace, Failure: t.Failure, Site: t.Site, Args: t.Args, Doubt: t.Doubt, Against: t.PassedAgainst, Experimented: t.Experimented}
	if r.Against != 0 && r.Doubt.Kind == NoDoubt {
		r.Doubt.Kind = Passed
	}
	for _, stored := range t.Frames {
		frames, whole := d.frames(stored)
		if !whole {
			return Record{}, false
		}
		r.Frames = append(r.Frames, frames)
	}
	for _, c := range t.Cures {
		frames, whole := d.frames([]frame{c.Frame})
		if !whole {
			return Record{}, false
		}
		r.Cures = append(r.Cures, evidence.Cure{Frame: frames[0], Only: c.Only, Grade: c.Grade})
	}
	return r, trace != nil
}
