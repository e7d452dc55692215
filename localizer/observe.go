package localizer

import (
	"context"
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/changes"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// observe makes a snapshot of what is on disk: reports, source and kept traces.
func (e *engine) observe(ctx context.Context, warnings []string) (*Snapshot, error) {
	reports, err := e.readReports(ctx, e.opts.Reports)
	if err != nil {
		return nil, err
	}
	if reports.empty() {
		return nil, e.noReports(e.opts.Reports, slices.Concat(reports.Warnings, warnings))
	}
	if err := e.loadIndex(ctx); err != nil {
		return nil, err
	}
	suite, err := gather.NewSuite(ctx, e.root, reports.Tests, e.index, languages)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{suite: suite, byFormula: e.opts.Formula != "", warnings: slices.Concat(reports.Warnings, suite.Warnings)}
	var records store.Records
	if len(suite.Failed()) > 0 {
		records = store.Load(e.root, e.index)
	}
	return e.rank(ctx, s.withWarnings(warnings...), records)
}

// rank returns the snapshot that follows from s with these records. The error is ctx's.
func (e *engine) rank(ctx context.Context, s *Snapshot, records store.Records) (*Snapshot, error) {
	known, err := s.suite.Evidence(ctx, records, e.opts.Experiments, s.evidence)
	if err != nil {
		return nil, err
	}
	next := *s
	next.index, next.records, next.evidence, next.review = s.suite.Index.Keep(filesOf(known)), records, known, review{}
	if len(known.Failures) == 0 {
		return &next, nil
	}
	if e.opts.Changes && !s.byFormula {
		known.Edits, _ = changes.Find(ctx, e.root, next.index, known.Failures)
	}
	switch {
	case s.byFormula:
		next.faults, err = rank.ByFormula(ctx, known, e.opts.Formula)
	case e.opts.Model.Pipeline == "paper":
		next.faults, err = rank.OneFault(ctx, known)
	default:
		next.faults, err = rank.Faults(ctx, known)
	}
	return &next, err
}

// filesOf returns the paths of the failed tests and of all candidates.
func filesOf(e *evidence.Evidence) []string {
	paths := map[string]bool{}
	for element := range e.Bodies {
		paths[element.Path] = true
	}
	return slices.Collect(maps.Keys(paths))
}

func (e *engine) rememberPasses(s *Snapshot) *Snapshot {
	var passes []changes.Pass
	for _, t := range s.suite.Tests {
		if t.Status == testrun.Passed {
			passes = append(passes, changes.Pass{Class: t.Class, Name: t.Name, At: t.Run.Time})
		}
	}
	if err := changes.Remember(e.root, s.index, passes); err != nil {
		return s.withWarning("Could not note in the cache which tests passed: %v", err)
	}
	return s
}
