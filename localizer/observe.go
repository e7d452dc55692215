package localizer

import (
	"context"
	"maps"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/changes"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/ties"
)

// observe makes a snapshot of what is on disk: reports, direct results, source, the journal and kept traces.
func (e *engine) observe(ctx context.Context, before prelude) (*Snapshot, error) {
	if err := e.takeArrivals(ctx); err != nil {
		return nil, err
	}
	before.warnings, e.arrivalWarnings = slices.Concat(before.warnings, e.arrivalWarnings), nil
	reports, err := e.readReports(ctx, e.opts.Reports)
	if err != nil {
		return nil, err
	}
	journal, nothing := store.LoadJournal(e.root), e.noReports(e.opts.Reports, slices.Concat(reports.Warnings, before.warnings))
	if reports.empty() && len(journal.Results) == 0 && journal.Broken == nil && before.broken == nil && len(store.LoadDirect(e.root)) == 0 {
		return nil, nothing
	}
	if err := e.loadIndex(ctx); err != nil {
		return nil, err
	}
	in, err := e.input(ctx, reports, journal)
	if err != nil {
		return nil, err
	}
	in.Fresh = before.fresh
	suite, err := gather.NewSuite(ctx, in)
	if err != nil {
		return nil, err
	}
	s := &Snapshot{suite: suite, reports: reports.Reports, byFormula: e.opts.Formula != "", reportWarnings: reports.Warnings, warnings: before.warnings}
	broken := before.broken
	if broken == nil {
		broken = suite.Broken()
	}
	if reports.empty() && len(suite.Tests) == 0 && broken == nil {
		return nil, nothing
	}
	if broken != nil {
		return e.afterFailedBuild(ctx, s, broken)
	}
	var records store.Records
	if len(suite.Failed()) > 0 {
		records = store.Load(e.root, in.Index, in.Project, in.Args)
		s.findings = store.LoadFindings(e.root, in.Project.State, in.Args)
		e.launches.Restore(suite)
	}
	return e.rank(ctx, s, records)
}

// input describes the workspace, with the source as it was last indexed.
func (e *engine) input(ctx context.Context, reports reportSet, journal store.Journal) (gather.Input, error) {
	project, err := inputs.Scan(ctx, e.root, e.index, languages)
	return gather.Input{
		Root: e.root, Reported: reports.Tests, Index: e.index, Languages: languages,
		Project: project, Journal: journal, Direct: store.LoadDirect(e.root), Args: store.ArgsOf(e.opts.BuildArgs),
	}, err
}

// afterFailedBuild returns a snapshot with a build's errors, and the faults from before it.
func (e *engine) afterFailedBuild(ctx context.Context, s *Snapshot, broken *store.Broken) (*Snapshot, error) {
	errors := convertBuildErrors(broken.Errors, s.suite.Index)
	if e.settled != nil && slices.Equal(e.settled.reports, s.reports) {
		next := *e.settled
		next.buildErrors, next.warnings, next.mayHaveCrashed = errors, s.warnings, nil
		return &next, nil
	}
	next := *s
	next.buildErrors = errors
	return e.rank(ctx, &next, store.LoadAsTheyWere(e.root, s.suite.Index))
}

// rank returns the snapshot that follows from s with these records. The error is ctx's.
func (e *engine) rank(ctx context.Context, s *Snapshot, records store.Records) (*Snapshot, error) {
	known, err := s.suite.Evidence(ctx, records, e.opts.Experiments, s.evidence)
	if err != nil {
		return nil, err
	}
	next := *s
	e.resources = resource.Load(ctx, e.root, s.suite.Project.AssetFiles, e.resources)
	next.index, next.records, next.evidence = e.resources.Over(s.suite.Index), records, known
	next.faults, next.review = nil, review{}
	if len(known.Failures) == 0 {
		return &next, ctx.Err()
	}
	if !s.byFormula {
		e.widen(ctx, &next)
	}
	next.index = next.index.Keep(filesOf(known))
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

// widen adds to a new snapshot's evidence the candidates that no test ran: edits, and what the
// failures are tied to.
func (e *engine) widen(ctx context.Context, s *Snapshot) {
	known := s.evidence
	if e.opts.Changes {
		found := changes.Find(ctx, e.changeable(s), known.Failures)
		known.Edits, known.LostEdits, known.Gaps = found.Edits, found.Lost, append(known.Gaps, found.Warnings...)
		if s.buildErrors != nil {
			dropLaterEdits(known.Edits, s.suite)
		}
	}
	s.suite.Show(known, s.findings, e.opts.Prove && e.opts.Changes)
	placeFixes(known, e.resources)
	known.Ties = ties.Find(ctx, s.index, e.resources, known)
	measure := func(element *code.Element) {
		if _, ok := known.Bodies[element]; ok {
			return
		}
		known.Bodies[element] = code.Body{Text: s.index.Code(element)}
		if element.HasBody() {
			known.Bodies[element] = s.index.Measure(element)
		}
	}
	for element := range known.Edits {
		measure(element)
	}
	for _, f := range known.Failures {
		for _, element := range f.Leads() {
			measure(element)
		}
	}
	for _, found := range known.Ties {
		for _, tie := range found {
			measure(tie.Element)
		}
	}
}

func (e *engine) changeable(s *Snapshot) changes.Project {
	return changes.Project{Root: e.root, Index: e.resources.Over(s.suite.Index), Resources: e.resources, Blobs: &e.blobs}
}

// dropLaterEdits forgets the edits to files that are newer than the failures. What broke the build
// did not cause those.
func dropLaterEdits(edits evidence.Edits, suite *gather.Suite) {
	newest := slices.MaxFunc(suite.Failed(), func(a, b *gather.Test) int { return a.At.Compare(b.At) })
	later := suite.Project.EditedAfter(newest.At)
	maps.DeleteFunc(edits, func(e *code.Element, _ evidence.Edit) bool { return slices.Contains(later, e.Path) })
}

// filesOf returns the paths of the failed tests and of all candidates.
func filesOf(e *evidence.Evidence) []string {
	paths := map[string]bool{}
	for element := range e.Bodies {
		paths[element.Path] = true
	}
	return slices.Collect(maps.Keys(paths))
}

// remember notes in the cache what the project was like when the tests ran, and which of them passed.
func (e *engine) remember(s *Snapshot) *Snapshot {
	var passes []changes.Pass
	// Gradle gives the rows of different methods one name.
	failed := map[changes.Pass]bool{}
	for _, t := range s.suite.Failed() {
		failed[changes.Pass{Class: t.Class, Name: t.Name}] = true
	}
	for _, t := range s.suite.Tests {
		if pass := (changes.Pass{Class: t.Class, Name: t.Name}); t.Status == testrun.Passed && !t.Outdated && !failed[pass] {
			passes = append(passes, pass)
		}
	}
	err := changes.Remember(e.changeable(s), passes)
	if journal, changed := s.suite.Tidied(); changed && err == nil {
		err = store.SaveJournal(e.root, journal)
	}
	if err == nil {
		err = e.tidyDirect(s.suite)
	}
	if err != nil {
		return s.withWarning("Could not note in the cache which tests passed: %v", err)
	}
	return s
}
