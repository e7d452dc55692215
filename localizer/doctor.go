package localizer

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Finding is what [Doctor] found of one thing that a localization uses.
type Finding struct {
	Subject string
	OK      bool
	// Text says what was found or, if not OK, what is wrong and how to mend it.
	Text string
}

// Doctor checks what a localization of the workspace at dir would use. It runs no tests, and sends
// none of the workspace's text. It builds the tracer if need be.
func Doctor(ctx context.Context, dir string, opts Options) ([]Finding, error) {
	w, err := openWorkspace(dir, opts)
	if err != nil {
		return nil, err
	}
	e := w.newEngine(opts, nil)
	var findings []Finding
	add := func(subject, text string, err error) {
		if err != nil {
			text = err.Error()
		}
		findings = append(findings, Finding{subject, err == nil, text})
	}

	project, err := e.project()
	if err != nil {
		add("build", "", err)
	} else {
		version, err := project.ToolVersion(ctx)
		add("build", strings.TrimSpace(project.Tool.String()+" "+version), err)
	}
	text, err := build.JDKVersion(ctx)
	add("JDK", text, err)
	text, err = e.checkSource(ctx)
	add("source", text, err)
	text, err = e.checkReports(ctx)
	add("reports", text, err)
	text, err = e.checkCache()
	add("cache", text, err)
	if project != nil && err == nil {
		text, err = project.DescribeCopy(ctx)
		add("copy", text, err)
	}
	text, err = trace.Jar(ctx, fetcher(project))
	add("tracer", text, err)
	text, err = opts.Model.check(ctx)
	add("model", text, err)
	return findings, ctx.Err()
}

func (e *engine) checkSource(ctx context.Context) (string, error) {
	if err := e.loadIndex(ctx); err != nil {
		return "", err
	}
	files, tests := e.index.Files(), 0
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
		if file.Test {
			tests++
		}
	}
	if len(files) == 0 {
		return "", fmt.Errorf("no %s source in %s: name the project's folder", languages, e.root)
	}
	return withWarnings(fmt.Sprintf("%s, %d of them test code", count(len(files), languages.Of(paths).String()+" file"), tests), e.index.Warnings(paths...)), nil
}

func (e *engine) checkReports(ctx context.Context) (string, error) {
	set, err := e.readReports(ctx, e.opts.Reports)
	if err != nil {
		return "", err
	}
	if set.empty() {
		return "", fmt.Errorf("%s", withWarnings("none yet: run the tests, or let `agentfl-lsp locate` run them", set.Warnings))
	}
	failed := 0
	for _, t := range set.Tests {
		if t.Status == testrun.Failed {
			failed++
		}
	}
	return withWarnings(fmt.Sprintf("%s with %s, %d failed", count(len(set.Reports), "report"), count(len(set.Tests), "test"), failed), set.Warnings), nil
}

func (e *engine) checkCache() (string, error) {
	dir, err := cache.Workspace(e.root)
	if err == nil {
		var probe string
		if probe, err = os.MkdirTemp(dir, "probe-"); err == nil {
			return dir, os.Remove(probe)
		}
	}
	return "", fmt.Errorf("%w: set AGENTFL_CACHE_DIR to a folder that you can write to", err)
}

func (m Model) check(ctx context.Context) (string, error) {
	if m.Name == "" {
		return "none, and none is needed; AGENTFL_MODEL turns the review on", nil
	}
	client, err := m.client()
	if err != nil {
		return "", err
	}
	return m.Name + " answers", client.Check(ctx)
}

func withWarnings(text string, warnings []string) string {
	return strings.Join(append([]string{text}, warnings...), "\n")
}
