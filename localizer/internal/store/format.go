package store

import (
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/java"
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
}

// frame has a line that counts from the method's start.
type frame struct{ Method, Line int32 }

func describe(index *java.Index, m *code.Method) method {
	source, _ := index.File(m.Class.Path)
	return method{m.Key(), m.Hash, source.ShellHash}
}

func encode(index *java.Index, records Records) file {
	var f file
	methodID := numbering(&f.Methods, func(m *code.Method) method { return describe(index, m) })
	runID := numbering(&f.Runs, func(r *evidence.Run) run {
		out := run{Method: methodID(r.Method), Lines: shift(r.Lines, -r.Method.StartLine), InitOnly: r.InitOnly}
		if d := r.Detail; d != nil {
			out.Detail = &detail{Count: d.Count, First: d.First, Last: d.Last, Calls: d.Calls}
			for _, caller := range d.Callers {
				out.Detail.Callers = append(out.Detail.Callers, methodID(caller))
			}
		}
		return out
	})
	for id, record := range records {
		t := test{id, record.Failure, record.PassedAgainst, make([]int32, len(record.Trace.Runs)), nil}
		for i, r := range record.Trace.Runs {
			t.Runs[i] = runID(r)
		}
		for _, frames := range record.Frames {
			var stored []frame
			for _, fr := range frames {
				stored = append(stored, frame{methodID(fr.Method), int32(fr.Line - fr.Method.StartLine)})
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

func (f file) decode(index *java.Index) Records {
	methods := make([]*code.Method, len(f.Methods))
	for i, stored := range f.Methods {
		if m := index.Lookup(stored.Key); m != nil && describe(index, m) == stored {
			methods[i] = m
		}
	}
	runs := make([]*evidence.Run, len(f.Runs))
	for i, stored := range f.Runs {
		runs[i] = stored.decode(methods)
	}
	records := Records{}
tests:
	for _, t := range f.Tests {
		trace := &evidence.Trace{Class: t.ID.Class, Name: t.ID.Name, Runs: make([]*evidence.Run, len(t.Runs))}
		for i, id := range t.Runs {
			if trace.Runs[i] = runs[id]; runs[id] == nil {
				continue tests
			}
		}
		chain := make([][]evidence.Frame, len(t.Frames))
		for i, frames := range t.Frames {
			for _, stored := range frames {
				m := methods[stored.Method]
				if m == nil {
					continue tests
				}
				chain[i] = append(chain[i], evidence.Frame{Method: m, Line: max(m.StartLine+int(stored.Line), 0)})
			}
		}
		records[t.ID] = Record{trace, chain, t.Failure, t.PassedAgainst}
	}
	return records
}

// decode returns nil if the run's method has changed.
func (r run) decode(methods []*code.Method) *evidence.Run {
	m := methods[r.Method]
	if m == nil {
		return nil
	}
	out := &evidence.Run{Method: m, Lines: shift(r.Lines, m.StartLine), InitOnly: r.InitOnly}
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
