package junit

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Expand returns the files that patterns name, absolute and sorted. A pattern is a file, a folder or
// a glob, and a relative one starts at root. Each that leads to no report gives a warning.
func Expand(root string, patterns []string) (paths, warnings []string) {
	root = absolute("", root)
	all := &walker{}
	for _, pattern := range patterns {
		w := &walker{}
		err := w.expand(root, pattern)
		if err == nil {
			err = findReport(pattern, w.Files)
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
func findReport(pattern string, files []string) error {
	for _, path := range files {
		err := sniff(path)
		if !errors.Is(err, ErrNotReport) {
			return nil
		}
		if len(files) == 1 {
			return fmt.Errorf("%w; name a JUnit XML report or its folder", err)
		}
	}
	return fmt.Errorf("%s: no test report found; run the tests, or check the path", pattern)
}

func sniff(path string) error {
	file, _, err := open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, _, err = begin(file, path, newPool())
	return err
}

func (w *walker) expand(root, pattern string) error {
	// A name that exists is no glob, whatever marks it holds.
	literal := absolute(root, pattern)
	info, err := os.Stat(literal)
	switch {
	case err == nil && info.IsDir():
		w.walk(literal, w.everything)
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
	w.walk(base, func(dir folder) { w.glob(dir, "", glob) })
	return nil
}

// glob takes what matches pattern under dir, whose path from the pattern's start is prefix.
func (w *walker) glob(dir folder, prefix, pattern string) {
	w.Folders = append(w.Folders, dir.path)
	w.take(dir, func(name string) bool { return doublestar.MatchUnvalidated(pattern, prefix+name) })
	deeper := strings.Contains(pattern, "**") || dir.depth < strings.Count(pattern, "/")
	for _, child := range dir.folders {
		// Wildcards do not lead into sources and classes, which hold fixtures.
		avoided := (child == "src" || slices.Contains(bulkFolders, child)) && !slices.Contains(strings.Split(pattern, "/"), child)
		switch {
		case avoided:
		case doublestar.MatchUnvalidated(pattern, prefix+child):
			w.enter(dir, child, w.everything)
		case deeper:
			w.enter(dir, child, func(sub folder) { w.glob(sub, prefix+child+"/", pattern) })
		}
	}
}
