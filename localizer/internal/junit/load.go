package junit

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// Set is the content of several reports.
type Set struct {
	// Tests holds no test twice, and is sorted by class, name and report. Tests that share all three
	// are in the report's order.
	Tests []testrun.Test
	// Reports are sorted by path. One that did not change between loads keeps its pointer.
	Reports  []*Report
	Warnings []string
}

// Loader reads reports, and reads again only those whose size or time changed. Its zero value is
// ready for use, by one goroutine at a time.
type Loader struct {
	files map[string]loaded
}

type loaded struct {
	info   fs.FileInfo
	from   origin
	report *Report
	err    error
}

// Load reads and merges the files at paths. It passes over those that are gone or are no reports,
// and gives a warning for each that cannot be read. Its only error is ctx's.
func (l *Loader) Load(ctx context.Context, paths []string) (*Set, error) {
	set := &Set{}
	files := make(map[string]loaded, len(paths))
	sorted := make([]string, len(paths))
	for i, path := range paths {
		sorted[i] = absolute("", path)
	}
	slices.Sort(sorted)
	origins, shared := map[string]origin{}, newPool()
	for _, path := range slices.Compact(sorted) {
		dir := filepath.Dir(path)
		if _, known := origins[dir]; !known {
			origins[dir] = originOf(dir)
		}
		file := l.read(ctx, path, origins[dir], shared)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		switch {
		case file.err == nil:
			set.Reports = append(set.Reports, file.report)
			set.Warnings = append(set.Warnings, file.report.Warnings...)
		case !errors.Is(file.err, ErrNotReport) && !errors.Is(file.err, fs.ErrNotExist):
			set.Warnings = append(set.Warnings, file.err.Error())
		}
		files[path] = file
	}
	l.files = files
	if set.Tests = merge(ctx, set.Reports); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return set, nil
}

func (l *Loader) read(ctx context.Context, path string, from origin, shared *pool) loaded {
	info, err := os.Stat(path)
	if err != nil {
		return loaded{err: unreadable(path, err)}
	}
	if old := l.files[path]; old.info != nil && old.from == from && old.info.Size() == info.Size() && old.info.ModTime().Equal(info.ModTime()) {
		return old
	}
	report, err := read(ctx, path, from, shared)
	var limit limitError
	// A file that was locked or forbidden can become readable without changing.
	if err != nil && !errors.Is(err, ErrNotReport) && !errors.As(err, &limit) {
		info = nil
	}
	return loaded{info, from, report, err}
}
