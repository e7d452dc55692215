package gather

import (
	"cmp"
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Evidence returns what the runs, the source and the records say, with or without the outcome of
// experiments. earlier is nil or the suite's last evidence, whose work it takes over. The error is ctx's.
func (s *Suite) Evidence(ctx context.Context, records store.Records, experiments bool, earlier *evidence.Evidence) (*evidence.Evidence, error) {
	g := gatherer{
		Suite:      s,
		evidence:   &evidence.Evidence{Bodies: map[*code.Element]code.Body{}},
		footprints: map[footprintKey]*evidence.Footprint{},
		stacks:     map[stackStep]int{},
	}
	if earlier != nil {
		g.measured = earlier.Bodies
	}
	g.unindexed = unindexedSources(s.Project)
	e := g.evidence
	for _, t := range s.Tests {
		record, traced := t.record(records)
		if t.Status == testrun.Passed && traced {
			e.Passing = append(e.Passing, record.Trace)
		}
		if t.Status != testrun.Failed {
			continue
		}
		if !experiments {
			record.Cures, record.Experimented = nil, false
		}
		e.Experimented = e.Experimented || record.Experimented
		f := &evidence.Failure{
			Class: t.Class, Name: t.Name, Type: t.Failure.Type, Message: t.Failure.Message, Stack: t.Failure.Stack, Output: t.Failure.Output,
			NotReproduced: record.Doubt.Kind == store.Passed, Crashed: t.Failure.Crashed, Footprint: g.footprint(ctx, t, record),
		}
		addCause(f, t.Failure)
		f.Unindexed, e.Failures = g.passesUnindexed(t.Failure), append(e.Failures, f)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	joinEchoes(e.Failures)
	e.Gaps = append(g.gaps.warnings(), versionWarnings(s.Index, g.footprints)...)
	return e, nil
}

// gatherer makes one piece of evidence.
type gatherer struct {
	*Suite
	evidence *evidence.Evidence
	gaps     gaps
	// unindexed holds the names of the project's production files in other languages.
	unindexed  map[string]bool
	measured   map[*code.Element]code.Body
	footprints map[footprintKey]*evidence.Footprint
	// stacks numbers each distinct stack, as a tree of its frames.
	stacks map[stackStep]int
}

type footprintKey struct {
	start
	stack int
	trace *evidence.Trace
	// probe keeps a failure that was experimented on from sharing its footprint.
	probe *Test
}

// stackStep adds a frame to a numbered stack. The zero frame starts the next cause.
type stackStep struct {
	stack int
	frame evidence.Frame
}

func (g *gatherer) footprint(ctx context.Context, t *Test, record store.Record) *evidence.Footprint {
	frames := g.chain(t.Failure, t.Run)
	key := footprintKey{start: startOf(t, frames)}
	if len(record.Frames) > 0 {
		frames = record.Frames
	}
	key.stack = g.number(frames)
	key.trace = g.gaps.usableTrace(t, record, frames, g.reach(key.start))
	if len(record.Cures) > 0 {
		key.probe = t
	}
	if known := g.footprints[key]; known != nil {
		return known
	}
	frames = settleVersions(g.Index, frames, key.trace)
	f := &evidence.Footprint{Test: key.test, Frames: frames, Reached: g.reach(key.start), Trace: key.trace, Cures: record.Cures}
	g.footprints[key] = f
	g.measure(ctx, f.Test)
	for c := range f.Candidates() {
		g.measure(ctx, c.Element)
	}
	return f
}

func (g *gatherer) number(chain [][]evidence.Frame) (stack int) {
	step := func(frame evidence.Frame) {
		next := stackStep{stack, frame}
		if stack = g.stacks[next]; stack == 0 {
			stack = len(g.stacks) + 1
			g.stacks[next] = stack
		}
	}
	for _, frames := range chain {
		step(evidence.Frame{})
		for _, frame := range frames {
			step(frame)
		}
	}
	return stack
}

func (g *gatherer) measure(ctx context.Context, e *code.Element) {
	if _, done := g.evidence.Bodies[e]; done || e == nil || ctx.Err() != nil {
		return
	}
	body, ok := g.measured[e]
	if !ok {
		body = g.Index.Measure(e)
	}
	g.evidence.Bodies[e] = body
}

// start is where the calls in source are followed from.
type start struct {
	class *code.Class
	test  *code.Element
}

func startOf(t *Test, frames [][]evidence.Frame) start {
	from := start{cmp.Or(t.heir, t.Source), t.Method}
	if from.test == nil {
		from.test = outermostTest(frames)
	}
	if from.class == nil && from.test != nil {
		from.class = from.test.Class
	}
	return from
}

func (s *Suite) reach(from start) []code.Reach {
	if from.class == nil {
		return nil
	}
	reached, ok := s.reached.Load(from)
	if !ok {
		reached, _ = s.reached.LoadOrStore(from, s.Index.Reach(from.class, from.test))
	}
	return reached.([]code.Reach)
}

// chain returns the project's frames of the exception and of each cause.
func (s *Suite) chain(failure *testrun.Failure, run *testrun.Run) [][]evidence.Frame {
	chain := make([][]evidence.Frame, len(failure.Chain))
	for i, throwable := range failure.Chain {
		for _, frame := range throwable.Frames {
			symbol := code.Symbol{Class: frame.Class, Name: frame.Method, SourceFile: frame.File, Near: near(run)}
			places := s.Index.Resolve(symbol, max(frame.Line, 0))
			if places == nil {
				// The file may have been edited after the run, so that the method has moved.
				places = s.Index.Resolve(symbol, 0)
			}
			for _, place := range places {
				chain[i] = append(chain[i], evidence.Frame{Element: place.Element, Line: place.Line})
			}
		}
	}
	return chain
}

// outermostTest finds the test by its stack, where the run gives only a display name.
func outermostTest(chain [][]evidence.Frame) *code.Element {
	for _, frames := range chain {
		if n := len(frames); n > 0 && frames[n-1].Element.Test {
			return frames[n-1].Element
		}
	}
	return nil
}
