package localizer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/changes"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/resource"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
)

var (
	// ErrNoInput is wrapped by errors that mean there was nothing to read.
	ErrNoInput = errors.New("no input")
	// ErrOptions is wrapped by errors that mean the options are wrong.
	ErrOptions = errors.New("wrong options")
)

// kindError gives an error a kind for [errors.Is] without changing its text.
type kindError struct {
	error
	kind error
}

func (e kindError) Unwrap() []error { return []error{e.error, e.kind} }

func errorOf(kind error, format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), kind}
}

// Formulas returns the names that [Options.Formula] takes.
func Formulas() []string {
	return slices.Sorted(maps.Keys(spectrum.Formulas))
}

func (o Options) validate() error {
	switch {
	case o.Top < 0:
		return errorOf(ErrOptions, "top is %d: it must be 0 or more", o.Top)
	case o.Budget < 0:
		return errorOf(ErrOptions, "the budget is %s: it must not be negative", o.Budget)
	case o.Formula != "" && spectrum.Formulas[o.Formula] == nil:
		return errorOf(ErrOptions, "unknown formula %q: use one of %s", o.Formula, strings.Join(Formulas(), ", "))
	case !slices.Contains([]string{"", BuildToolWrapper, BuildToolInstalled}, o.BuildTool):
		return errorOf(ErrOptions, "unknown build tool %q: use wrapper or installed", o.BuildTool)
	case !slices.Contains([]string{"", "full", "paper"}, o.Model.Pipeline):
		return errorOf(ErrOptions, "unknown pipeline %q: use full or paper", o.Model.Pipeline)
	}
	return nil
}

// Localize reads the test reports of the workspace at dir and ranks the suspects of their failures.
// Where there is no report and opts allows it, it runs the tests first. progress, which may be nil,
// is told of each step and each better result. A step that fails leaves a warning in the result.
// If the build fails and there is no report at all, the error comes with a result that says why.
func Localize(ctx context.Context, dir string, opts Options, progress func(Update)) (*Result, error) {
	_, done, err := localizeOnce(ctx, dir, opts, progress)
	return done.Result, err
}

func localizeOnce(ctx context.Context, dir string, opts Options, progress func(Update)) (*engine, Update, error) {
	w, err := openWorkspace(dir, opts)
	if err != nil {
		return nil, Update{}, err
	}
	e := w.newEngine(opts, progress)
	done, err := e.localizeAfter(ctx, e.runTestsIfNoReports)
	return e, done, err
}

// localizeAfter gives an update beside the error of a run whose build failed.
func (e *engine) localizeAfter(ctx context.Context, run func(context.Context) (prelude, error)) (Update, error) {
	before, runErr := run(ctx)
	if runErr != nil && before.broken == nil {
		return Update{}, runErr
	}
	done, err := e.localize(ctx, before)
	return done, cmp.Or(err, runErr)
}

func (e *engine) runTestsIfNoReports(ctx context.Context) (prelude, error) {
	// Direct results may be of one test, which is too little to hold a patch against.
	if err := e.takeArrivals(ctx); err != nil || len(store.LoadDirect(e.root)) > 0 && !e.opts.Fix {
		return prelude{}, err
	}
	reports, err := e.readReports(ctx, e.opts.Reports)
	if err != nil || len(e.opts.Reports) > 0 || !reports.empty() || !e.opts.Rerun || e.opts.Confirm != nil && !e.opts.Confirm(ctx) {
		return prelude{}, err
	}
	return e.runTests(ctx)
}

// workspace holds what one localization leaves for the next. One engine uses it at a time.
type workspace struct {
	root      string
	reports   junit.Loader
	index     code.Index
	resources resource.Set
	blobs     changes.Blobs
	// arrivalWarnings tell of the files that were last taken from the inbox, until a snapshot has them.
	arrivalWarnings []string
	// settled is the last snapshot of a localization that ran to its end on a project that built.
	settled *Snapshot
}

func openWorkspace(dir string, opts Options) (*workspace, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(root); err != nil {
		return nil, errorOf(ErrNoInput, "cannot open the project: %w", err)
	} else if !info.IsDir() {
		return nil, errorOf(ErrNoInput, "%s is not a folder: name the project's folder", dir)
	}
	return &workspace{root: root}, nil
}

func (w *workspace) loadIndex(ctx context.Context) error {
	index, err := languages.Load(ctx, w.root, w.index)
	if err == nil {
		w.index = index
	}
	return err
}
