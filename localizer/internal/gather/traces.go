package gather

import (
	"context"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Records returns a record for each of the suite's tests that has a trace. rerun holds a re-run's own
// results, if there was one. The error is ctx's.
func (s *Suite) Records(ctx context.Context, traces *trace.Set, rerun []testrun.Test) (store.Records, error) {
	r := newResolver(s.Index)
	records, again := store.Records{}, map[store.TestID]*testrun.Failure{}
	for _, t := range slices.Backward(rerun) {
		if t.Status == testrun.Failed {
			again[store.TestID{Class: t.Class, Name: t.Name}] = t.Failure
		}
	}
	matches, err := s.match(ctx, traces)
	if err != nil {
		return nil, err
	}
	for i, traced := range matches {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		t := s.Tests[i]
		if traced == nil {
			continue
		}
		record := store.Record{Failure: t.fingerprint()}
		switch failed := t.Status == testrun.Failed; {
		case failed && traced.Outcome == trace.Passed:
			record.PassedAgainst = t.Run.Time.UnixNano()
		case failed && traced.Outcome != trace.Skipped:
			record.Frames = s.fullerStack(t, again[store.TestID{Class: t.Class, Name: t.Name}])
		case t.Status == testrun.Passed && traced.Outcome == trace.Passed:
		default:
			continue
		}
		record.Trace = r.trace(traced.Runs)
		records[t.ID] = record
	}
	return records, nil
}

// match returns the trace of each of the suite's tests, or nil.
func (s *Suite) match(ctx context.Context, traces *trace.Set) ([]*trace.Trace, error) {
	reported := make([]testrun.Test, len(s.Tests))
	for i, t := range s.Tests {
		reported[i] = t.Test
	}
	return traces.Match(ctx, reported)
}

// fullerStack returns the frames of the test's failure on the re-run, if its own report has fewer.
// Old versions of Surefire trim the production frames away.
func (s *Suite) fullerStack(t *Test, again *testrun.Failure) [][]evidence.Frame {
	if again == nil {
		return nil
	}
	if chain := s.chain(again, t.Run); len(slices.Concat(chain...)) > len(slices.Concat(s.chain(t.Failure, t.Run)...)) {
		return chain
	}
	return nil
}
