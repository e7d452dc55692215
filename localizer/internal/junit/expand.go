package junit

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentfl/agentfl-lsp/localizer/internal/ctxio"
	"github.com/agentfl/agentfl-lsp/localizer/internal/dirwalk"
)

// Expand returns the files that patterns name, absolute and sorted. A pattern is a file, a folder or
// a glob, and a relative one starts at root. Each that leads to no report gives a warning.
func Expand(ctx context.Context, root string, patterns []string) (paths, warnings []string) {
	root = absolute("", root)
	all := &walker{}
	for _, pattern := range patterns {
		w := &walker{}
		err := w.expand(ctx, root, pattern)
		if err == nil {
			err = findReport(ctx, pattern, w.Files)
		}
		if err != nil {
			warnings = append(warnings, err.Error())
			continue
		}
		all.Files = append(all.Files, w.Files...)
	}
	return all.layout().Files, warnings
}

// findReport says what is wrong if none of files can be a report.
func findReport(ctx context.Context, pattern string, files []string) error {
	for _, path := range files {
		err := sniff(ctx, path)
		if !errors.Is(err, ErrNotReport) {
			return nil
		}
		if len(files) == 1 {
			return fmt.Errorf("%w; name a JUnit XML report or its folder", err)
		}
	}
	return fmt.Errorf("%s: no test report found; run the tests, or check the path", pattern)
}

func sniff(ctx context.Context, path string) error {
	file, _, err := open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, _, err = begin(ctxio.Reader(ctx, file), path, newPool())
	return err
}

func (w *walker) expand(ctx context.Context, root, pattern string) error {
	// A name that exists is no glob, whatever marks it holds.
	literal := absolute(root, pattern)
	info, err := os.Stat(literal)
	switch {
	case err == nil && info.IsDir():
		dirwalk.Walk(ctx, literal, w.everything)
		w.watchNearest(filepath.Dir(literal))
		return nil
	case err == nil:
		w.Files = append(w.Files, literal)
		w.watchNearest(filepath.Dir(literal))
		return nil
	case !strings.ContainsAny(pattern, "*?[{"):
		w.watchNearest(filepath.Dir(literal))
		return unreadable(literal, err)
	}
	base, glob := doublestar.SplitPattern(path.Clean(filepath.ToSlash(pattern)))
	if !doublestar.ValidatePattern(glob) {
		return fmt.Errorf("%s: not a valid glob; close its brackets and braces", pattern)
	}
	base = absolute(root, filepath.FromSlash(base))
	w.watchNearest(base)
	dirwalk.Walk(ctx, base, func(dir dirwalk.Folder) { w.glob(dir, "", glob) })
	return nil
}

// glob takes what matches pattern under dir, whose path from the pattern's start is prefix.
func (w *walker) glob(dir dirwalk.Folder, prefix, pattern string) {
	w.Folders = append(w.Folders, dir.Path)
	w.take(dir, func(name string) bool { return doublestar.MatchUnvalidated(pattern, prefix+name) })
	deeper := strings.Contains(pattern, "**") || dir.Depth < strings.Count(pattern, "/")
	for _, child := range dir.Folders {
		// Wildcards do not lead into sources and classes, which hold fixtures.
		avoided := (child == "src" || slices.Contains(bulkFolders, child)) && !slices.Contains(strings.Split(pattern, "/"), child)
		switch {
		case avoided:
		case doublestar.MatchUnvalidated(pattern, prefix+child):
			enter(dir, child, w.everything)
		case deeper:
			enter(dir, child, func(sub dirwalk.Folder) { w.glob(sub, prefix+child+"/", pattern) })
		}
	}
}
