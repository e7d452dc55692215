package gather

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

func (t *Test) classID() store.ClassID {
	return store.ClassID{Module: t.Run.ModuleKey(), Task: t.Run.Task, Class: t.Class, Host: t.Host()}
}

// age says whether the project has changed since a report's run: for certain, or perhaps.
func (s *Suite) age(run *testrun.Run) (outdated, perhaps bool) {
	if seen, ok := s.Journal.Reports[run.Report]; ok && seen.Time.Equal(run.Time) {
		return seen.State != s.Project.State, seen.State != s.Project.State
	}
	outdated = s.Project.LastEdit.After(run.Time)
	return outdated, outdated || s.Project.LastMove.After(run.Time)
}

// takeOwnResults puts the results of our own runs in the place of older reports.
func (s *Suite) takeOwnResults() {
	if len(s.Journal.Results) == 0 {
		return
	}
	reported := byClass(s.Tests)
	for _, id := range slices.SortedFunc(maps.Keys(s.Journal.Results), compareClasses) {
		results, old := s.Journal.Results[id], reported[id]
		if !s.stillHold(id, results, old) {
			continue
		}
		s.own[id] = true
		run, outdated := new(results.Run), results.State != s.Project.State
		if len(old) > 0 {
			run = old[0].Run
		}
		own := make([]*Test, len(results.Tests))
		for i, result := range results.Tests {
			result.Run = run
			own[i] = s.tie(result)
			own[i].At, own[i].Outdated, own[i].MayBeOutdated, own[i].Earlier = results.At, outdated, outdated, results.At.Before(s.Fresh.Since)
		}
		switch cured := len(failed(old)) - len(failed(own)); {
		case cured > 0 && !outdated:
			s.Fixed += cured
		case cured > 0 && len(failed(own)) == 0:
			// The report's failures may be back.
			s.Unconfirmed = append(s.Unconfirmed, old[0].class())
		}
		reported[id] = own
	}
	s.Tests = slices.Concat(slices.Collect(maps.Values(reported))...)
	sortTests(s.Tests)
}

func sortTests(tests []*Test) {
	slices.SortStableFunc(tests, func(a, b *Test) int {
		return cmp.Or(strings.Compare(a.Class, b.Class), strings.Compare(a.Name, b.Name), strings.Compare(a.Run.Report, b.Run.Report))
	})
}

// stillHold reports whether results of ours are the newest of their class, which has these reported tests.
func (s *Suite) stillHold(id store.ClassID, results store.Results, reported []*Test) bool {
	current := results.State == s.Project.State
	switch {
	case !results.Args.Allow(s.Args):
		return false
	case results.Run.Report != "":
		// Where an edit was undone, the report is the one that tells of the present.
		return len(reported) > 0 && reported[0].Run.Time.Equal(results.Run.Time) && (current || reported[0].Outdated)
	}
	source, _ := s.Index.Test(id.Class, "", near(&results.Run))
	return len(reported) == 0 && (current || source != nil) && !slices.ContainsFunc(s.Tests, func(t *Test) bool {
		return source != nil && t.Source == source && t.At.After(results.At)
	})
}

// Broken returns the failed build that is the newest thing known, or nil.
func (s *Suite) Broken() *store.Broken {
	b := s.Journal.Broken
	if b == nil || b.State != s.Project.State || !b.Args.Allow(s.Args) || slices.ContainsFunc(s.Tests, func(t *Test) bool { return t.At.After(b.At) }) {
		return nil
	}
	return b
}

// Tidied returns the journal with the state that each new report saw, and without what no longer
// holds. It reports whether that is any change.
func (s *Suite) Tidied() (store.Journal, bool) {
	j := s.Journal.Clone()
	clear(j.Reports)
	var last *testrun.Run
	for _, t := range s.Reported {
		if t.Run == last {
			continue
		}
		last = t.Run
		if seen, ok := s.Journal.Reports[t.Run.Report]; ok && seen.Time.Equal(t.Run.Time) {
			j.Reports[t.Run.Report] = seen
		} else if _, perhaps := s.age(t.Run); !perhaps {
			j.Reports[t.Run.Report] = store.Seen{Time: t.Run.Time, State: s.Project.State}
		}
	}
	maps.DeleteFunc(j.Results, func(id store.ClassID, r store.Results) bool { return !s.own[id] && r.Args.Allow(s.Args) })
	if len(j.Unharmed) > 0 {
		// A class that has run to its end since may yet crash another time.
		for id, tests := range byClass(s.Tests) {
			if !tests[0].Outdated && !slices.ContainsFunc(tests, looksCutOff) {
				delete(j.Unharmed, id)
			}
		}
	}
	return j, !maps.Equal(j.Reports, s.Journal.Reports) || len(j.Results) != len(s.Journal.Results) || len(j.Unharmed) != len(s.Journal.Unharmed)
}

// Fresh picks out the results of one run. Its zero value takes all results for that run's.
type Fresh struct {
	// Since is when the run began, and Reports are the paths of those that it wrote.
	Since   time.Time
	Reports map[string]bool
}

// leaveEarlierRuns keeps of other runs than the fresh one only the passes, whose traces are evidence.
func (s *Suite) leaveEarlierRuns() {
	if s.Fresh.Since.IsZero() {
		return
	}
	left := map[string]bool{}
	s.Tests = slices.DeleteFunc(s.Tests, func(t *Test) bool {
		if t.Earlier && t.Status == testrun.Failed {
			left[t.Class] = true
		}
		return t.Earlier && t.Status != testrun.Passed
	})
	s.Fixed, s.Unconfirmed = 0, nil
	if len(left) > 0 {
		s.warn("This run left out %s, which failed in an earlier one. `agentfl-lsp locate` ranks the failures of all runs.", some(left))
	}
}

func byClass(tests []*Test) map[store.ClassID][]*Test {
	classes := map[store.ClassID][]*Test{}
	for _, t := range tests {
		classes[t.classID()] = append(classes[t.classID()], t)
	}
	return classes
}

func compareClasses(a, b store.ClassID) int {
	return cmp.Or(strings.Compare(a.Class, b.Class), strings.Compare(a.Module, b.Module), strings.Compare(a.Task, b.Task), strings.Compare(a.Host, b.Host))
}
