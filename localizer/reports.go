package localizer

import (
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Reports is what a set of test reports holds.
type Reports struct {
	Version  int        `json:"version"`
	Tests    TestCounts `json:"tests"`
	Failures []Failure  `json:"failures"`
	Warnings []string   `json:"warnings"`
}

// Failure is a failed test as its report has it.
type Failure struct {
	Class string `json:"class"`
	Name  string `json:"name"`
	Exception
	// Causes holds the exception's cause, then that one's, and so on.
	Causes []Exception `json:"causes,omitempty"`
}

// Exception is one exception of a stack trace.
type Exception struct {
	Type    string  `json:"type"`
	Message string  `json:"message"`
	Frames  []Frame `json:"frames"`
}

// Frame is a line of a stack trace. Line is 0 if unknown.
type Frame struct {
	Class  string `json:"class"`
	Method string `json:"method"`
	File   string `json:"file"`
	Line   int    `json:"line"`
}

// ReadReports reads the reports in these files, folders and globs.
func ReadReports(patterns []string) (*Reports, error) {
	return ReadReportsContext(context.Background(), patterns)
}

// ReadReportsContext is [ReadReports] that stops when ctx ends.
func ReadReportsContext(ctx context.Context, patterns []string) (*Reports, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	w := &workspace{root: dir}
	set, err := w.readReports(ctx, patterns)
	if err != nil {
		return nil, err
	}
	if set.empty() {
		return nil, w.noReports(patterns, set.Warnings)
	}
	out := &Reports{Version: ResultVersion, Failures: []Failure{}, Warnings: list(set.Warnings)}
	for _, t := range set.Tests {
		out.Tests.add(t.Status)
		if t.Status == testrun.Failed {
			out.Failures = append(out.Failures, reportedFailure(t))
		}
	}
	return out, nil
}

func reportedFailure(t testrun.Test) Failure {
	out := Failure{Class: t.Class, Name: t.Name, Exception: Exception{Frames: []Frame{}}}
	out.Type, out.Message = t.Failure.Type, t.Failure.Message
	for i, throwable := range t.Failure.Chain {
		frames := []Frame{}
		for _, f := range throwable.Frames {
			frames = append(frames, Frame{f.Class, f.Method, f.File, f.Line})
		}
		if i == 0 {
			out.Frames = frames
		} else {
			out.Causes = append(out.Causes, Exception{throwable.Type, throwable.Message, frames})
		}
	}
	return out
}

// reportSet is the content of a workspace's reports. Its warnings have paths relative to the workspace.
type reportSet junit.Set

// readReports reads the reports that patterns name or, with none, those that it finds. The error is ctx's.
func (w *workspace) readReports(ctx context.Context, patterns []string) (reportSet, error) {
	paths, warnings := findReports(ctx, w.root, patterns)
	loaded, err := w.reports.Load(ctx, paths)
	if err != nil {
		return reportSet{}, err
	}
	set := reportSet(*loaded)
	set.Warnings = slices.Concat(warnings, set.Warnings)
	for i, warning := range set.Warnings {
		set.Warnings[i] = strings.ReplaceAll(warning, w.root+string(filepath.Separator), "")
	}
	return set, nil
}

// empty reports whether there is no report, or none that got as far as its first test.
func (set reportSet) empty() bool {
	return len(set.Tests) == 0 && !slices.ContainsFunc(set.Reports, func(r *junit.Report) bool { return !r.Incomplete })
}

func (w *workspace) noReports(patterns, warnings []string) error {
	text := fmt.Sprintf("no test reports in %s: run the tests first, or name the reports", w.root)
	if len(patterns) > 0 {
		text = "no test reports in " + strings.Join(patterns, ", ")
	}
	return errorOf(ErrNoInput, "%s", withWarnings(text, warnings))
}

func findReports(ctx context.Context, root string, patterns []string) (paths, warnings []string) {
	if len(patterns) > 0 {
		return junit.Expand(ctx, root, patterns)
	}
	return junit.Discover(ctx, root), nil
}

// fileVersion changes whenever a file is written.
type fileVersion struct{ size, modified int64 }

// reportVersions returns the version of each report, by path, without reading any.
func reportVersions(ctx context.Context, root string, patterns []string) map[string]fileVersion {
	paths, _ := findReports(ctx, root, patterns)
	versions := map[string]fileVersion{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			versions[path] = fileVersion{info.Size(), info.ModTime().UnixNano()}
		}
	}
	return versions
}

// reportStamp changes whenever a report is written or removed, or a direct run ends. It is 0 if there
// is neither.
func reportStamp(ctx context.Context, root string, patterns []string) uint64 {
	versions, arrivals := reportVersions(ctx, root, patterns), inboxOf(root).Stamp()
	if len(versions) == 0 {
		return arrivals
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, versions)
	return hash.Sum64() ^ arrivals
}
