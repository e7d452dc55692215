package build

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// holds reports whether dir holds any of the names.
func holds(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// within reports whether path is dir or lies below it. Both are clean.
func within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || strings.HasSuffix(dir, string(filepath.Separator)))
}

// upwards yields dir and each folder above it.
func upwards(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for d := dir; yield(d) && filepath.Dir(d) != d; {
			d = filepath.Dir(d)
		}
	}
}

// nearest returns the first folder from dir upwards that holds any of the names, or "".
func nearest(dir string, names ...string) string {
	for d := range upwards(dir) {
		if holds(d, names...) {
			return d
		}
	}
	return ""
}

// resolved returns path without symbolic links, as far as it exists.
func resolved(path string) string {
	for dir := range upwards(path) {
		if target, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(target, path[len(dir):])
		}
	}
	return path
}

// readText returns the file's content, or "" if it cannot be read.
func readText(elem ...string) string {
	data, _ := os.ReadFile(filepath.Join(elem...))
	return string(data)
}
