package trial

import (
	"context"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// judge tells how tests ended. A change may rename a test's rows or take some away, so it remembers
// what each test was without one.
type judge struct {
	suite   *gather.Suite
	byClass map[string][]*gather.Test
	known   map[*gather.Test]identity
}

// identity is a test's method as the tracer names it, and how many rows that has. The method is
// empty for the set-up of a class.
type identity struct {
	class, method string
	rows          int
}

func (j *judge) ends(ctx context.Context, set *trace.Set, t Trial, o *Outcome) error {
	matches, err := j.match(ctx, set, t.Tests)
	rows := map[identity][]*trace.Trace{}
	for _, traced := range set.Traces {
		for _, id := range slices.Compact([]identity{{class: traced.Class}, {class: traced.Class, method: traced.Method}}) {
			rows[id] = append(rows[id], traced)
		}
	}
	for _, test := range t.Tests {
		traced := matches[test]
		if traced != nil && len(t.Change) == 0 && t.Inversion == nil {
			id := identity{class: traced.Class, method: traced.Method}
			if !traced.SetUp {
				id.rows = len(rows[id])
			}
			j.known[test] = id
		}
		id := j.known[test]
		all := rows[identity{class: id.class, method: id.method}]
		if traced != nil && id.method != "" && traced.Method != id.method && !traced.SetUp {
			traced = nil
		}
		switch {
		case traced != nil && (traced.Outcome == trace.Failed || traced.Outcome == trace.Unfinished):
			o.Ends[test] = Failed
		case len(all) < id.rows:
		case traced != nil && traced.Outcome == trace.Passed && !traced.SetUp,
			traced == nil && len(all) > 0 && !slices.ContainsFunc(all, func(row *trace.Trace) bool { return row.Outcome != trace.Passed }):
			o.Ends[test] = Passed
		}
		if traced != nil {
			o.Traces[test] = traced
		}
	}
	return err
}

// match shows the matcher whole classes, in which it tells tests of one name apart.
func (j *judge) match(ctx context.Context, set *trace.Set, tests []*gather.Test) (map[*gather.Test]*trace.Trace, error) {
	if j.byClass == nil {
		j.byClass, j.known = map[string][]*gather.Test{}, map[*gather.Test]identity{}
		for _, t := range j.suite.Tests {
			j.byClass[t.Class] = append(j.byClass[t.Class], t)
		}
	}
	var mates []*gather.Test
	var results []testrun.Test
	seen := map[string]bool{}
	for _, t := range tests {
		if !seen[t.Class] {
			seen[t.Class], mates = true, append(mates, j.byClass[t.Class]...)
		}
	}
	for _, t := range mates {
		results = append(results, t.Test)
	}
	found, err := set.Match(ctx, results)
	matches := map[*gather.Test]*trace.Trace{}
	for i, traced := range found {
		matches[mates[i]] = traced
	}
	return matches, err
}
