package localizer

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// tracing is one run of tests under the tracer: the JVM option for it, and where it writes.
type tracing struct {
	option, dir string
	experiment  bool
}

// newTracing prepares a run. project, which may be nil, is used if the tracer must be built first.
func (j *job) newTracing(ctx context.Context, project *build.Project, config trace.Config) (*tracing, error) {
	jar, err := trace.Jar(ctx, fetcher(project))
	if err != nil {
		return nil, err
	}
	parent, err := cache.Workspace(j.root)
	if err != nil {
		return nil, err
	}
	cache.DropUnused(parent)
	removeAbandoned(parent)
	t := &tracing{experiment: config.Experiment != nil}
	if t.dir, err = os.MkdirTemp(parent, "tracing-"); err != nil {
		return nil, err
	}
	config.Jar, config.Out, config.Classes = jar, t.dir, j.index.TopLevelClasses()
	if t.option, err = config.Option(); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func fetcher(project *build.Project) trace.Fetch {
	if project != nil {
		return project.Fetch
	}
	return func(context.Context, string, string, string) (string, error) { return "", build.ErrNoBuild }
}

func (t *tracing) close() {
	_ = os.RemoveAll(t.dir) // What is left goes with removeAbandoned.
}

// removeAbandoned clears up after processes that were killed.
func removeAbandoned(parent string) {
	runs, _ := filepath.Glob(filepath.Join(parent, "tracing-*"))
	halves, _ := filepath.Glob(filepath.Join(parent, cache.Partial))
	for _, dir := range append(runs, halves...) {
		if info, err := os.Stat(dir); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(dir)
		}
	}
}

// keep adds a run's traces to the records and to the store, and returns how many there were.
func (j *job) keep(t *tracing, rerun []testrun.Test) int {
	traces, err := trace.Read(context.Background(), t.dir)
	if err != nil {
		j.warn("The traces could not be read: %v", err)
		return 0
	}
	for _, warning := range traces.Warnings {
		j.warn("%s", warning)
	}
	var added int
	if t.experiment {
		added = j.suite.KeepCures(traces, j.records)
	} else {
		added = j.suite.Keep(traces, rerun, j.records)
	}
	if added > 0 {
		if err := store.Save(j.root, j.index, j.records); err != nil {
			j.warn("The traces could not be kept in the cache: %v", err)
		}
	}
	return added
}
