package code

import (
	"context"
	"slices"
	"strings"
)

// Languages are all the languages that are indexed.
type Languages []Language

// Reads reports whether a file of this name is in one of the languages.
func (l Languages) Reads(name string) bool { return l.of(name) >= 0 }

func (l Languages) of(name string) int {
	return slices.IndexFunc(l, func(language Language) bool { return strings.HasSuffix(name, language.Extension) })
}

// String names the languages for a message, as in "Java or Kotlin".
func (l Languages) String() string {
	names := make([]string, len(l))
	for i, language := range l {
		names[i] = language.Name
	}
	return strings.Join(names, " or ")
}

// Load is [Language.Load] for all the languages, joined in one index.
func (l Languages) Load(ctx context.Context, root string, previous Index) (Index, error) {
	before := make([]Index, len(l))
	if old, ok := previous.(*joined); ok {
		before = old.parts
	}
	all := &joined{languages: l}
	for i, language := range l {
		part, err := language.Load(ctx, root, before[i])
		if err != nil {
			return nil, err
		}
		all.parts, all.files = append(all.parts, part), append(all.files, part.Files()...)
	}
	slices.SortStableFunc(all.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return all, nil
}

// joined sends a question about a file to that file's language, and any other to each in turn.
type joined struct {
	languages Languages
	parts     []Index
	files     []File
}

func (j *joined) at(path string) Index { return j.parts[max(j.languages.of(path), 0)] }

func (j *joined) Files() []File                                 { return slices.Clip(j.files) }
func (j *joined) File(path string) (File, bool)                 { return j.at(path).File(path) }
func (j *joined) Text(path string) string                       { return j.at(path).Text(path) }
func (j *joined) Parse(path string, data []byte) (File, string) { return j.at(path).Parse(path, data) }
func (j *joined) Lookup(key Key) *Element                       { return j.at(key.Path).Lookup(key) }
func (j *joined) HasTests(c *Class) bool                        { return j.at(c.Path).HasTests(c) }
func (j *joined) TokenLines(e *Element) []int32                 { return j.at(e.Path).TokenLines(e) }
func (j *joined) Measure(e *Element) Body                       { return j.at(e.Path).Measure(e) }
func (j *joined) Variants(e *Element) []Variant                 { return j.at(e.Path).Variants(e) }
func (j *joined) Code(e *Element) string                        { return j.at(e.Path).Code(e) }
func (j *joined) Doc(e *Element) string                         { return j.at(e.Path).Doc(e) }
func (j *joined) ClassDoc(c *Class) string                      { return j.at(c.Path).ClassDoc(c) }
func (j *joined) Methods(c *Class) []*Element                   { return j.at(c.Path).Methods(c) }

func (j *joined) Twins(e *Element, origin string) []*Element {
	return j.at(e.Path).Twins(e, origin)
}

func (j *joined) Reach(class *Class, test *Element) []Reach {
	return j.at(class.Path).Reach(class, test)
}

func (j *joined) Keep(paths []string) Index {
	kept := &joined{languages: j.languages, files: j.files}
	for _, part := range j.parts {
		kept.parts = append(kept.parts, part.Keep(paths))
	}
	return kept
}

func (j *joined) Warnings(paths ...string) (warnings []string) {
	for _, part := range j.parts {
		warnings = append(warnings, part.Warnings(paths...)...)
	}
	return warnings
}

func (j *joined) TopLevelClasses() (names []string) {
	for _, part := range j.parts {
		names = append(names, part.TopLevelClasses()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (j *joined) Resolve(symbol Symbol, line int) *Element {
	for _, part := range j.parts {
		if e := part.Resolve(symbol, line); e != nil {
			return e
		}
	}
	return nil
}

func (j *joined) Test(class, name, near string) (*Class, *Element) {
	for _, part := range j.parts {
		if c, e := part.Test(class, name, near); c != nil {
			return c, e
		}
	}
	return nil, nil
}

func (j *joined) Runners(test Launch) (runners []*Class) {
	if test.Class != nil {
		return j.at(test.Class.Path).Runners(test)
	}
	for _, part := range j.parts {
		runners = append(runners, part.Runners(test)...)
	}
	return runners
}

func (j *joined) Repeats(class *Class, test *Element) bool {
	return j.at(class.Path).Repeats(class, test)
}

func (j *joined) SetsUp(class *Class, e *Element) bool { return j.at(class.Path).SetsUp(class, e) }
