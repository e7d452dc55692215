package gather

import (
	"cmp"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// mostMethods is the most methods of a class that are asked for by name.
const mostMethods = 40

// Runner returns the class to ask for to run the test again, or "".
func (t *Test) Runner() string {
	switch {
	case len(t.runners) > 0:
		return t.runners[0].Name
	case t.onOwnStack():
		return t.Class
	}
	return ""
}

// methodOf returns the name of a test's method, or "" if its runner cannot be asked for that alone.
func (s *Suite) methodOf(t *Test) string {
	method := s.SourceOf(t)
	if method == nil || method.Renamed || t.Source == nil || s.Index.SetsUp(t.Source, method) {
		return ""
	}
	return method.Name
}

// selection is what to ask of one class.
type selection struct {
	Class
	methods []string
	whole   bool
}

func (s *Suite) selections(tests []*Test, whole bool) (all []*selection) {
	type place struct{ class, module string }
	byPlace := map[place]*selection{}
	for _, t := range tests {
		at := place{t.Runner(), t.Run.ModuleKey()}
		c := byPlace[at]
		if c == nil {
			c = &selection{Class: Class{at.class, t.Run}, whole: whole}
			byPlace[at], all = c, append(all, c)
		}
		if c.whole {
			continue
		}
		if method := s.methodOf(t); method == "" || len(c.methods) == mostMethods {
			c.whole, c.methods = true, nil
		} else if !slices.Contains(c.methods, method) {
			c.methods = append(c.methods, method)
		}
	}
	return all
}

// Selections returns what to ask a trial's JVM for, to run the tests and few others.
func (s *Suite) Selections(tests []*Test) (chosen []trace.Selection) {
	for _, c := range s.selections(tests, false) {
		chosen = append(chosen, trace.Selection{Class: c.Name, Methods: c.methods})
	}
	return chosen
}

// ToRun returns what to ask a build for, to run the tests with few others, or with all of their classes.
func (s *Suite) ToRun(tests []*Test, whole bool) []build.Class {
	selections := s.selections(tests, whole)
	named := make([]Class, len(selections))
	for i, c := range selections {
		named[i] = c.Class
	}
	classes := s.Whole(named)
	for i, c := range selections {
		classes[i].Methods = c.methods
	}
	return classes
}

// Whole returns what to ask a build for, to run all the tests of the classes. They come first.
func (s *Suite) Whole(named []Class) (classes []build.Class) {
	for _, c := range s.WithDeclaring(named) {
		classes = append(classes, build.Class{Name: c.Name, Run: c.Run})
	}
	return classes
}

// Narrowed returns what to ask a build for, to trace the failures of the classes. Of a class whose
// passing tests take longer than spare, that is its failed tests and as many others as fit in spare.
// narrowed lists those classes.
func (s *Suite) Narrowed(named []Class, spare time.Duration) (classes []build.Class, narrowed []Class) {
	classes = s.Whole(named)
	byRunner := map[string][]*Test{}
	for _, t := range s.Tests {
		byRunner[t.Runner()] = append(byRunner[t.Runner()], t)
	}
	for i, c := range named {
		tests := slices.DeleteFunc(slices.Clone(byRunner[c.Name]), func(t *Test) bool { return t.Run.ModuleKey() != c.Run.ModuleKey() })
		// After an edit, the class's new results replace all its old ones.
		if slices.ContainsFunc(tests, func(t *Test) bool { return t.MayBeOutdated }) {
			continue
		}
		chosen := failed(tests)
		passing := slices.DeleteFunc(tests, func(t *Test) bool { return !t.Passed() })
		quick := Quickest(passing, spare)
		chosen = append(chosen, quick[:min(len(quick), max(mostMethods-len(chosen), 0))]...)
		if own := s.selections(chosen, false); len(quick) < len(passing) && len(own) == 1 && !own[0].whole {
			classes[i].Methods, narrowed = own[0].methods, append(narrowed, c)
		}
	}
	return classes, narrowed
}

// ByDuration orders tests, the quickest first.
func ByDuration(a, b *Test) int { return cmp.Compare(a.Duration, b.Duration) }

// Quickest returns as many of the tests as fit in a time, the quickest first.
func Quickest(tests []*Test, limit time.Duration) []*Test {
	tests = slices.SortedStableFunc(slices.Values(tests), ByDuration)
	for i, t := range tests {
		// Reports round a quick test's time to nothing.
		if limit -= max(t.Duration, time.Millisecond); limit < 0 {
			return tests[:i]
		}
	}
	return tests
}

// Unreproduced returns those of the classes that have a failed test with no trace of its failure.
func (s *Suite) Unreproduced(classes []Class, records store.Records) []Class {
	return slices.DeleteFunc(slices.Clone(classes), func(c Class) bool {
		return !slices.ContainsFunc(s.Failed(), func(t *Test) bool { return t.Runner() == c.Name && !t.Reproduced(records) })
	})
}

// Reproduced reports whether a run of ours has seen the test fail as its report says.
func (t *Test) Reproduced(records store.Records) bool {
	record, traced := t.record(records)
	return traced && record.Doubt.Kind != store.Passed && record.Doubt.Kind != store.FailedOtherwise
}

// HangsAfter is the time after which a build's run of the tests' classes is taken to hang.
func (s *Suite) HangsAfter(tests []*Test) time.Duration {
	runners, limit := map[string]bool{}, 3*time.Minute
	for _, t := range tests {
		runners[t.Runner()] = true
	}
	for _, t := range s.Tests {
		if runners[t.Runner()] {
			limit += 10 * t.Duration
		}
	}
	return limit
}
