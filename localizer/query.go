package localizer

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/agents"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
)

// Query says what a result should hold.
type Query struct {
	// Top limits the suspects of each fault; 0 gives all.
	Top int
	// Omit, if set, leaves suspects out, and the next ones move up and share their confidence. It is shown the fault's tests,
	// and the suspect's name and place.
	Omit func(*Fault, *Suspect) bool
}

// Result answers a query. Facts are worked out for the suspects that it returns, once. The error is ctx's.
func (s *Snapshot) Result(ctx context.Context, q Query) (*Result, error) {
	// Lists are never nil, for the sake of JSON.
	r := &Result{
		Version: ResultVersion, Fixed: s.suite.Fixed, BuildErrors: slices.Clone(s.buildErrors), Tests: s.tests(), Evidence: s.evidenceUsed(), Faults: []Fault{},
		Model: s.review.model, Usage: s.review.usage, Sources: map[string]string{}, Trials: slices.Clone(s.trials),
		Warnings: list(slices.Concat(s.reportWarnings, s.suite.Warnings, s.crashWarnings(), s.warnings, s.evidence.Gaps)),
	}
	r.Status, r.Outdated = s.status()
	for i := range s.faults {
		fault, err := s.fault(ctx, i, q)
		if err != nil {
			return nil, err
		}
		r.Faults = append(r.Faults, fault)
	}
	r.AlsoChanged = s.alsoChanged(r)
	s.addSources(r)
	if len(s.faults) == 0 {
		return r, nil
	}
	r.Warnings = append(r.Warnings, s.index.Warnings(s.leadingFiles()...)...)
	if s.byFormula && !s.traced() {
		r.Warnings = append(r.Warnings, "A formula ranks from traces, and there are none: allow a re-run, or use `agentfl-lsp run`.")
	}
	return r, nil
}

func (s *Snapshot) tests() (counts TestCounts) {
	for _, t := range s.suite.Tests {
		if !t.Earlier {
			counts.add(t.Status)
		}
	}
	return counts
}

func (s *Snapshot) evidenceUsed() []string {
	used := []string{"report"}
	add := func(name string, isUsed bool) {
		if isUsed {
			used = append(used, name)
		}
	}
	add("trace", s.traced())
	add("changes", len(s.evidence.Edits) > 0)
	add("trials", slices.ContainsFunc(s.evidence.Failures, func(f *evidence.Failure) bool { return f.Innocent || f.Undo != nil || len(f.Leads()) > 0 }))
	add("experiments", s.evidence.Experimented)
	add("agents", s.review.model != "")
	return used
}

func (s *Snapshot) fault(ctx context.Context, index int, q Query) (Fault, error) {
	f, review := s.faults[index], s.reviewOf(index)
	out := convertFault(f, review)
	var shown []rank.Suspect
	ranking := review.Order(f.Suspects)
	rest := ranking
	// A tie for first place counts whether or not the second is shown.
	for ; len(rest) > 0 && (q.Top <= 0 || len(shown) < max(q.Top, 2)); rest = rest[1:] {
		if q.Omit == nil || !q.Omit(&out, new(convertSuspect(rest[0], len(shown)+1, agents.Opinion{}))) {
			shown = append(shown, rest[0])
		}
	}
	scale := 1.0
	if !s.byFormula {
		unexplained := max(1-confidence(ranking), f.Unexplained)
		if left := confidence(shown) + confidence(rest) + unexplained; len(shown)+len(rest) < len(ranking) && left > 0 {
			scale = 1 / left
		}
		out.Unexplained = rounded(unexplained * scale)
	}
	for i, suspect := range shown {
		suspect.Confidence *= scale
		out.Suspects = append(out.Suspects, convertSuspect(suspect, i+1, review.Opinions[suspect.Element]))
	}
	out.Guess = out.IsGuess()
	if q.Top > 0 && len(shown) > q.Top {
		shown, out.Suspects = shown[:q.Top], out.Suspects[:q.Top]
	}
	accounts, err := f.Explain(ctx, rank.Elements(shown))
	for i, account := range accounts {
		out.Suspects[i].add(account)
		out.Suspects[i].Edit = s.evidence.Edits[shown[i].Element].Diff
	}
	s.addTrials(&out, f, shown)
	return out, err
}

// alsoChanged returns the edits that no failure leads to, and that the result does not show.
func (s *Snapshot) alsoChanged(r *Result) (edits []Step) {
	listed := map[Step]bool{}
	for i, f := range s.faults {
		for _, suspect := range f.Suspects {
			e := suspect.Element
			if _, edited := s.evidence.Edits[e]; edited && !suspect.Loose {
				listed[Step{e.String(), e.Path, e.Line}] = true
			}
		}
		for _, suspect := range r.Faults[i].Suspects {
			listed[Step{suspect.Label, suspect.Path, suspect.Line}] = true
		}
	}
	for _, e := range slices.SortedFunc(maps.Keys(s.evidence.Edits), code.CompareElements) {
		if edit := (Step{e.String(), e.Path, e.Line}); !listed[edit] {
			edits = append(edits, edit)
		}
	}
	for _, path := range s.evidence.LostEdits {
		edits = append(edits, Step{Label: path, Path: path})
	}
	return edits
}

func confidence(suspects []rank.Suspect) (sum float64) {
	for _, s := range suspects {
		sum += s.Confidence
	}
	return sum
}

// addSources adds the files that the result points into, and drops the suspect lines that hold only
// braces, to which compilers attribute implicit returns.
func (s *Snapshot) addSources(r *Result) {
	lines := map[string][]string{}
	add := func(path string) {
		if _, ok := r.Sources[path]; !ok && path != "" {
			r.Sources[path] = s.index.Text(path)
			lines[path] = strings.Split(r.Sources[path], "\n")
		}
	}
	for _, fault := range r.Faults {
		for _, test := range fault.FailedTests {
			add(test.Path)
		}
		if fault.Patch != nil {
			for _, path := range fault.Patch.Paths {
				if s.index.Text(path) != "" {
					add(path)
				}
			}
		}
		for i, suspect := range fault.Suspects {
			add(suspect.Path)
			text := lines[suspect.Path]
			fault.Suspects[i].SuspectLines = slices.DeleteFunc(suspect.SuspectLines, func(n int) bool {
				return n > len(text) || strings.Trim(text[n-1], "{} \t") == ""
			})
			for _, step := range suspect.CallPath {
				add(step.Path)
			}
		}
	}
	for _, e := range r.BuildErrors {
		if _, ok := r.Sources[e.Path]; !ok && e.Source != "" {
			r.Sources[e.Path] = e.Source
		}
	}
}

// leadingFiles returns the paths of the first test and the first suspects of the first faults.
func (s *Snapshot) leadingFiles() (paths []string) {
	const faults, suspects = 20, 5
	for _, fault := range s.faults[:min(len(s.faults), faults)] {
		if test := fault.Failures[0].Test; test != nil {
			paths = append(paths, test.Path)
		}
		for _, suspect := range fault.Suspects[:min(len(fault.Suspects), suspects)] {
			paths = append(paths, suspect.Element.Path)
		}
	}
	return paths
}
