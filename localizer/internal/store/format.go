package store

import (
	"encoding/binary"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// file is the stored form. Tests refer to runs, and runs to methods, by position.
type file struct {
	Methods []method
	Runs    []run
	Tests   []test
}

type method struct {
	Key code.Key
	// Shell covers what the method's text does not: fields, constants and the methods beside it.
	Hash, Shell uint64
}

type run struct {
	Method int32
	// Lines count from the method's start, so that they outlast edits elsewhere in the file.
	Lines    []int32
	InitOnly bool
	Detail   *detail
}

type detail struct {
	Count, First, Last int64
	Callers            []int32
	Calls              []evidence.Call
}

type test struct {
	ID            TestID
	Failure       uint64
	PassedAgainst int64
	Runs          []int32
	Frames        [][]frame
	Experimented  bool
	Cures         []cure
}

type cure struct {
	Frame frame
	Only  string
}

// frame has a line that counts from the method's start.
type frame struct{ Method, Line int32 }

func describe(index code.Index, m *code.Element) method {
	source, _ := index.File(m.Path)
	return method{m.Key(), m.Hash, source.ShellHash}
}

func encode(index code.Index, records Records) file {
	var f file
	methodID := numbering(&f.Methods, func(m *code.Element) method { return describe(index, m) })
	runID := numbering(&f.Runs, func(r *evidence.Run) run {
		out := run{Method: methodID(r.Element), Lines: shift(r.Lines, -r.Element.StartLine), InitOnly: r.InitOnly}
		if d := r.Detail; d != nil {
			out.Detail = &detail{Count: d.Count, First: d.First, Last: d.Last, Calls: d.Calls}
			for _, caller := range d.Callers {
				out.Detail.Callers = append(out.Detail.Callers, methodID(caller))
			}
		}
		return out
	})
	storeFrame := func(f evidence.Frame) frame { return frame{methodID(f.Element), int32(f.Line - f.Element.StartLine)} }
	runIDs := map[*evidence.Trace][]int32{}
	for id, record := range records {
		t := test{ID: id, Failure: record.Failure, PassedAgainst: record.PassedAgainst, Experimented: record.Experimented}
		if t.Runs = runIDs[record.Trace]; t.Runs == nil {
			for _, r := range record.Trace.Runs {
				t.Runs = append(t.Runs, runID(r))
			}
			runIDs[record.Trace] = t.Runs
		}
		for _, c := range record.Cures {
			t.Cures = append(t.Cures, cure{storeFrame(c.Frame), c.Only})
		}
		for _, frames := range record.Frames {
			var stored []frame
			for _, fr := range frames {
				stored = append(stored, storeFrame(fr))
			}
			t.Frames = append(t.Frames, stored)
		}
		f.Tests = append(f.Tests, t)
	}
	return f
}

// numbering returns a function that gives each key its place in table, adding it on first sight.
func numbering[K comparable, V any](table *[]V, convert func(K) V) func(K) int32 {
	places := map[K]int32{}
	return func(key K) int32 {
		place, ok := places[key]
		if !ok {
			place = int32(len(*table))
			places[key] = place
			*table = append(*table, convert(key))
		}
		return place
	}
}

func (f file) decode(index code.Index) Records {
	methods := make([]*code.Element, len(f.Methods))
	for i, stored := range f.Methods {
		if m := index.Lookup(stored.Key); m != nil && describe(index, m) == stored {
			methods[i] = m
		}
	}
	runs := make([]*evidence.Run, len(f.Runs))
	for i, stored := range f.Runs {
		runs[i] = stored.decode(methods, i)
	}
	records := Records{}
	// Tests that ran the same lines share their trace.
	traces := map[string]*evidence.Trace{}
	var key []byte
	for _, t := range f.Tests {
		key, _ = binary.Append(key[:0], binary.NativeEndian, t.Runs)
		trace, known := traces[string(key)]
		if !known {
			trace = decodeTrace(t.Runs, runs)
			traces[string(key)] = trace
		}
		if record, ok := t.decode(methods, trace); ok {
			records[t.ID] = record
		}
	}
	return records
}

// decodeTrace returns nil if the method of any run has changed.
func decodeTrace(ids []int32, runs []*evidence.Run) *evidence.Trace {
	trace := &evidence.Trace{Runs: make([]*evidence.Run, len(ids))}
	for i, id := range ids {
		if trace.Runs[i] = runs[id]; runs[id] == nil {
			return nil
		}
	}
	return trace
}

// decode reports whether all the methods of the record are unchanged.
func (t test) decode(methods []*code.Element, trace *evidence.Trace) (Record, bool) {
	record := Record{Trace: trace, Failure: t.Failure, PassedAgainst: t.PassedAgainst, Experimented: t.Experimented}
	whole := trace != nil
	loadFrame := func(f frame) evidence.Frame {
		m := methods[f.Method]
		if m == nil {
			whole = false
			return evidence.Frame{}
		}
		return evidence.Frame{Element: m, Line: m.StartLine + int(f.Line)}
	}
	for _, stored := range t.Frames {
		var frames []evidence.Frame
		for _, f := range stored {
			frames = append(frames, loadFrame(f))
		}
		record.Frames = append(record.Frames, frames)
	}
	for _, c := range t.Cures {
		record.Cures = append(record.Cures, evidence.Cure{Frame: loadFrame(c.Frame), Only: c.Only})
	}
	return record, whole
}

// decode returns nil if the run's method has changed.
func (r run) decode(methods []*code.Element, number int) *evidence.Run {
	m := methods[r.Method]
	if m == nil {
		return nil
	}
	out := &evidence.Run{Element: m, Lines: shift(r.Lines, m.StartLine), InitOnly: r.InitOnly, Number: uint32(number)}
	if d := r.Detail; d != nil {
		out.Detail = &evidence.Detail{Count: d.Count, First: d.First, Last: d.Last, Calls: d.Calls}
		for _, id := range d.Callers {
			if methods[id] != nil {
				out.Detail.Callers = append(out.Detail.Callers, methods[id])
			}
		}
	}
	return out
}

func shift(lines []int32, by int) []int32 {
	out := make([]int32, len(lines))
	for i, line := range lines {
		out[i] = line + int32(by)
	}
	return out
}
