package store

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// file is the stored form. Tests refer to runs, and runs to methods, by position.
type file struct {
	Methods []method
	Runs    []run
	Tests   []test
	Paths   []string
	// Assets and Shells describe the rest of the project, by inputs.Project and by path.
	Assets uint64
	Shells map[string]shell
}

type method struct {
	Key code.Key
	// Shell covers what the method's text does not: fields, constants and the methods beside it.
	Hash, Digest, Shell uint64
	// Layout gives, for each of its lines, the number of its tokens on the lines before.
	Layout []int32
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
	Stack              []frame
	Calls              []evidence.Call
}

type test struct {
	ID            TestID
	Failure, Site uint64
	Args          Args
	Doubt         Doubt
	// PassedAgainst is [Record.Against]. Version 1 knows no other doubt than [Passed].
	PassedAgainst int64
	Runs          []int32
	// Loaded and Cached are places in Paths.
	Loaded, Cached []int32
	Frames         [][]frame
	Experimented   bool
	Cures          []cure
}

type cure struct {
	Frame frame
	Only  string
	Grade evidence.Grade
}

// frame has a line that counts from the method's start, and is negative if unknown.
type frame struct{ Method, Line int32 }

func describe(index code.Index, e *code.Element) method {
	source, _ := index.File(e.Path)
	m := method{Key: e.Key(), Hash: e.Hash, Digest: e.Digest, Shell: source.ShellHash}
	tokens := index.TokenLines(e)
	for line := e.StartLine; line <= e.EndLine && tokens != nil; line++ {
		before, _ := slices.BinarySearch(tokens, int32(line))
		m.Layout = append(m.Layout, int32(before))
	}
	return m
}

func encode(index code.Index, records Records) file {
	var f file
	methodID := numbering(&f.Methods, func(e *code.Element) method { return describe(index, e) })
	storeFrame := func(f evidence.Frame) frame { return frame{methodID(f.Element), int32(f.Line - f.Element.StartLine)} }
	runID := numbering(&f.Runs, func(r *evidence.Run) run {
		out := run{Method: methodID(r.Element), InitOnly: r.InitOnly}
		out.Lines = mapped(r.Lines, func(line int32) int32 { return line - int32(r.Element.StartLine) })
		if d := r.Detail; d != nil {
			out.Detail = &detail{d.Count, d.First, d.Last, mapped(d.Callers, methodID), mapped(d.Stack, storeFrame), d.Calls}
		}
		return out
	})
	pathID := numbering(&f.Paths, func(path string) string { return path })
	runIDs := map[*evidence.Trace][]int32{}
	for id, r := range records {
		if runIDs[r.Trace] == nil {
			runIDs[r.Trace] = mapped(r.Trace.Runs, runID)
		}
		f.Tests = append(f.Tests, test{
			ID: id, Failure: r.Failure, Site: r.Site, Args: r.Args, Doubt: r.Doubt, PassedAgainst: r.Against, Experimented: r.Experimented,
			Runs: runIDs[r.Trace], Loaded: mapped(r.Trace.Loaded, pathID), Cached: mapped(r.Trace.Cached, pathID),
			Frames: mapped(r.Frames, func(frames []evidence.Frame) []frame { return mapped(frames, storeFrame) }),
			Cures:  mapped(r.Cures, func(c evidence.Cure) cure { return cure{storeFrame(c.Frame), c.Only, c.Grade} }),
		})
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

func mapped[T, U any](items []T, convert func(T) U) []U {
	if len(items) == 0 {
		return nil
	}
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
