package localizer

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// tracing is one run of tests under the tracer: the JVM option for it, and where it writes.
type tracing struct {
	option, dir string
}

// newTracing prepares a run. project, which may be nil, is used if the tracer must be built first.
func (w *workspace) newTracing(ctx context.Context, project *build.Project, config trace.Config) (*tracing, error) {
	jar, err := trace.Jar(ctx, fetcher(project))
	if err != nil {
		return nil, err
	}
	t := &tracing{}
	if t.dir, err = w.scratch(); err != nil {
		return nil, err
	}
	config.Jar, config.Out, config.Classes = jar, t.dir, w.index.TopLevelClasses()
	if config.Detail {
		config.Resources = inputs.Resources(ctx, w.root, languages)
	}
	if t.option, err = config.Option(); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// scratch makes a folder in the cache for one run.
func (w *workspace) scratch() (string, error) {
	parent, err := cache.Workspace(w.root)
	if err != nil {
		return "", err
	}
	cache.DropUnused(parent)
	removeAbandoned(parent)
	return os.MkdirTemp(parent, "tracing-")
}

func fetcher(project *build.Project) trace.Fetch {
	if project != nil {
		return project.Fetch
	}
	return build.FetchAlone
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
