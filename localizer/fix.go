package localizer

import (
	"cmp"
	"context"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/patch"
)

// Mend is the outcome of a search for a patch.
type Mend struct {
	// Result holds each fault's own patch, where one was found.
	Result *Result
	// Diff cures all the faults, in the form that git apply takes. It is empty if there is none.
	Diff string
	// Passed counts the tests that passed with it.
	Passed int

	root   string
	change code.Change
}

// Apply writes the patch to the user's files.
func (m *Mend) Apply() error { return patch.Write(m.root, m.change) }

// Fix localizes as [Localize] does, and then looks for a patch that passes [Verify]. It runs altered
// code in the project's copy.
func Fix(ctx context.Context, dir string, opts Options, progress func(Update)) (*Mend, error) {
	opts.Rerun, opts.Fix = true, true
	e, done, err := localizeOnce(ctx, dir, opts, progress)
	if done.Result == nil || err != nil {
		return &Mend{Result: done.Result}, err
	}
	m := &Mend{Result: done.Result, root: e.root}
	change, ok := done.Snapshot.changeOf()
	if !ok || done.Result.Status == StatusBuildFailed {
		return m, nil
	}
	if first := done.Result.Faults[0].Patch; len(done.Result.Faults) == 1 && first != nil {
		m.Passed = first.Passed
	} else if v, err := e.verify(ctx, change); err != nil || v.Verdict != OutcomeFixed {
		return m, err
	} else {
		m.Passed = v.Passed
	}
	m.change = change
	m.Diff, err = patch.Exact(e.root, change)
	return m, cmp.Or(ctx.Err(), err)
}
