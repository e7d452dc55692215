package code

import (
	"context"
	"slices"
	"strings"
)

// Language is a programming language.
type Language struct {
	Name string
	// Extension ends the names of its files, as ".java" does.
	Extension string
}

// Languages are all the languages that are indexed.
type Languages struct {
	All []Language
	// Load indexes the source under root. Files that have not changed since previous, which is nil
	// or came from this function, keep their classes and elements. A file that cannot be used gives
	// a warning, not an error.
	Load func(ctx context.Context, root string, previous Index) (Index, error)
}

// Reads reports whether a file of this name is in one of the languages.
func (l Languages) Reads(name string) bool {
	return slices.ContainsFunc(l.All, func(language Language) bool { return strings.HasSuffix(name, language.Extension) })
}

// Of returns those of the languages that the files are in.
func (l Languages) Of(paths []string) Languages {
	l.All = slices.DeleteFunc(slices.Clone(l.All), func(language Language) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return strings.HasSuffix(path, language.Extension) })
	})
	return l
}

// String names the languages for a message, as in "Java or Kotlin".
func (l Languages) String() string {
	names := make([]string, len(l.All))
	for i, language := range l.All {
		names[i] = language.Name
	}
	return strings.Join(names, " or ")
}
