package gather

import (
	"context"
	"slices"
	"sync"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Match returns the trace of each of the suite's tests, or nil. The error is ctx's.
func (s *Suite) Match(ctx context.Context, traces *trace.Set) ([]*trace.Trace, error) {
	reported := make([]testrun.Test, len(s.Tests))
	for i, t := range s.Tests {
		reported[i] = t.Test
	}
	return traces.Match(ctx, reported)
}

// Records returns a record for each of the suite's tests that has a match. The error is ctx's.
func (s *Suite) Records(ctx context.Context, run OwnRun, matches []*trace.Trace) (store.Records, error) {
	r, loader := newResolver(s.Index), sync.OnceValue(s.newLoader)
	records, again := store.Records{}, map[store.TestID][]*testrun.Failure{}
	for _, t := range s.settleRetries(run.Results) {
		if id := (store.TestID{Class: t.Class, Name: t.Name}); t.Status == testrun.Failed {
			again[id] = append(again[id], t.Failure)
		}
	}
	for i, traced := range matches {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t := s.Tests[i]
		if traced == nil {
			continue
		}
		record := store.Record{Failure: t.fingerprint(), Site: t.site(), Args: run.Args}
		switch failed := t.Status == testrun.Failed; {
		case failed && traced.Outcome == trace.Passed && !t.MayBeOutdated:
			record.Doubt.Kind = store.Passed
		case failed && (traced.Outcome == trace.Failed || traced.Outcome == trace.Unfinished):
			record.Frames, record.Doubt = s.judge(t, again[store.TestID{Class: t.Class, Name: t.Name}], run.Traces.Untraced)
		case t.Status == testrun.Passed && traced.Outcome == trace.Passed:
		default:
			continue
		}
		if record.Doubt.Kind != store.NoDoubt {
			record.Against = t.At.UnixNano()
		}
		if record.Trace = r.trace(traced.Runs); traced.LoadedSoFar != nil {
			record.Trace = loader().with(record.Trace, traced)
		}
		records[t.ID] = record
	}
	return records, nil
}

// judge returns the stack of a traced failure, and any doubt about its trace. again holds the
// re-run's failures of that name, and untraced the classes that the tracer missed, sorted.
func (s *Suite) judge(t *Test, again []*testrun.Failure, untraced []string) ([][]evidence.Frame, store.Doubt) {
	failure := t.Failure
	if len(again) > 0 {
		// Tests of one name come in one order, so this one's is near its own place among them.
		from := min(t.ID.Occurrence, len(again)-1)
		nearby := slices.Concat(again[from:from+1], again[max(from-20, 0):from])
		i := slices.IndexFunc(nearby, func(f *testrun.Failure) bool { return s.sameFailure(t, f) })
		if i < 0 {
			return nil, store.Doubt{Kind: store.FailedOtherwise, Detail: describe(again[from])}
		}
		failure = nearby[i]
	}
	frames := s.chain(failure, t.Run)
	if len(untraced) > 0 {
		from := startOf(t, frames)
		for c := range (&evidence.Footprint{Frames: frames, Reached: s.reach(from)}).Candidates() {
			if _, missed := slices.BinarySearch(untraced, c.Element.Class.Name); missed && !c.Element.Test {
				return frames, store.Doubt{Kind: store.Partial, Detail: c.Element.Class.Name}
			}
		}
	}
	return frames, store.Doubt{}
}
