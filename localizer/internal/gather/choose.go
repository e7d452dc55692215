package gather

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

const (
	// classOverhead stands for the loading and set-up of a class, which reports leave out.
	classOverhead = 100 * time.Millisecond
	// leadingSuspects is how many suspects of each fault the passing tests should tell apart.
	leadingSuspects = 20
)

// Class is a test class that could be re-run.
type Class struct {
	build.Class
	// Cost estimates its running time.
	Cost   time.Duration
	source *code.Class
	// failed is set if a test failed, and untraced if a test of the kind that matters has no record.
	failed, untraced bool
	// untried is set if a traced failure has not been through experiments.
	untried bool
}

func (s *Suite) classes(records store.Records) []*Class {
	var classes []*Class
	byPlace := map[build.Class]*Class{}
	for _, t := range s.Tests {
		if t.Status != testrun.Failed && t.Status != testrun.Passed || t.Source == nil && !s.runnable(t) {
			continue
		}
		place := build.Class{Name: t.Class, Run: t.Run}
		if t.Source != nil {
			place.Name = t.Source.Name
		}
		c := byPlace[place]
		if c == nil {
			c = &Class{Class: place, Cost: classOverhead, source: t.Source}
			byPlace[place] = c
			classes = append(classes, c)
		}
		c.Cost += t.Duration
		failed := t.Status == testrun.Failed
		if failed && !c.failed {
			c.failed, c.untraced = true, false
		}
		record, traced := t.Record(records)
		c.untraced = c.untraced || !traced && failed == c.failed
		c.untried = c.untried || traced && failed && record.PassedAgainst == 0 && !record.Experimented
	}
	return classes
}

// runnable reports whether a test with no Java source is that of another JVM language, such as
// Kotlin, which can still lead into Java code.
func (s *Suite) runnable(t *Test) bool {
	return t.Failure != nil && slices.ContainsFunc(t.Failure.Chain, func(th testrun.Throwable) bool {
		return slices.ContainsFunc(th.Frames, func(f testrun.Frame) bool { return f.Class == t.Class })
	})
}

// UntracedFailing returns the classes with a failure that has no record, the quickest first.
func (s *Suite) UntracedFailing(records store.Records) []*Class {
	return s.quickest(records, func(c *Class) bool { return c.failed && c.untraced })
}

// Untried returns the classes with a traced failure that has not been through experiments, the
// quickest first.
func (s *Suite) Untried(records store.Records) []*Class {
	return s.quickest(records, func(c *Class) bool { return c.untried })
}

func (s *Suite) quickest(records store.Records, wanted func(*Class) bool) []*Class {
	classes := slices.DeleteFunc(s.classes(records), func(c *Class) bool { return !wanted(c) })
	slices.SortStableFunc(classes, func(a, b *Class) int { return cmp.Compare(a.Cost, b.Cost) })
	return classes
}

// UntracedPassing chooses, of the allowed classes with no failure, those most likely to tell the
// suspects apart that fit in the budget. It returns those of them that lack records, and whether
// they have most of the choice's worth.
func (s *Suite) UntracedPassing(records store.Records, faults []rank.Fault, budget time.Duration, allowed func(*Class) bool) (chosen []*Class, most bool) {
	classes := slices.DeleteFunc(s.classes(records), func(c *Class) bool { return c.failed || !allowed(c) })
	worth := map[*Class]float64{}
	for _, c := range classes {
		worth[c] = s.relevance(c.source, faults)
	}
	slices.SortStableFunc(classes, func(a, b *Class) int {
		// The added second keeps a trifling class from beating a telling one by speed alone.
		return cmp.Compare(worth[b]/(b.Cost+time.Second).Seconds(), worth[a]/(a.Cost+time.Second).Seconds())
	})
	var spent time.Duration
	var known, missing float64
	for _, c := range classes {
		// The build's start and the tracer take the other half.
		limit := budget / 2
		if worth[c] == 0 {
			limit = budget / 10
		}
		if spent+c.Cost <= limit {
			spent += c.Cost
			if c.untraced {
				chosen, missing = append(chosen, c), missing+worth[c]
			} else {
				known += worth[c]
			}
		}
	}
	return chosen, missing >= known
}

// relevance guesses from a test class's text how much of the suspicion its tests run.
func (s *Suite) relevance(class *code.Class, faults []rank.Fault) float64 {
	text := s.Index.Text(class.Path)
	var sum float64
	for _, fault := range faults {
		for _, suspect := range fault.Suspects[:min(len(fault.Suspects), leadingSuspects)] {
			m := suspect.Element
			var share float64
			if strings.Contains(text, m.Class.Simple) {
				share = 1
				if strings.Contains(text, m.Name+"(") {
					share = 3
				}
			} else if packageOf(class) == packageOf(m.Class) {
				share = 0.2
			}
			sum += share * suspect.Confidence
		}
	}
	return sum
}

func packageOf(c *code.Class) string {
	return c.Name[:strings.LastIndexByte(c.Name, '.')+1]
}
