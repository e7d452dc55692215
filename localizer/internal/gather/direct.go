package gather

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// rival is a result that may be replaced by a newer one, or replace an older.
type rival struct {
	*Test
	// direct is nil for a result of a report or of the journal.
	direct *store.Direct
	class  *code.Class
	method *code.Element
	host   string
	// ofClass marks a failure of the class as a whole.
	ofClass bool
}

// topic is what two results must share to be of the same thing: a name, a method or only the class.
type topic struct {
	class     *code.Class
	className string
	method    *code.Element
	name      string
}

func (r *rival) topic(method *code.Element, name string) topic {
	if r.class == nil {
		return topic{className: r.Class, name: name}
	}
	return topic{class: r.class, method: method, name: name}
}

// takeDirectResults weighs each direct result against the others of its test, and keeps the newest.
// The rest of its class stays as it was.
func (s *Suite) takeDirectResults() {
	if len(s.Direct) == 0 {
		return
	}
	rivals := s.rivals()
	slices.SortStableFunc(rivals, func(a, b *rival) int { return b.At.Compare(a.At) })
	newer, replaced := map[topic][]*rival{}, map[*Test]bool{}
	for _, r := range rivals {
		by := r.replacedBy(newer)
		// A direct result outlasts the report of its own run. As a report does, it also outlasts our
		// re-runs, since it is what a fix is verified against.
		lasts := r.direct == nil || by == nil || by.direct == nil && (s.own[by.classID()] || by.At.Before(r.direct.Ended.Add(reportLag)))
		if r.direct != nil && lasts {
			s.direct = append(s.direct, *r.direct)
		}
		if by == nil && r.direct != nil {
			s.Tests = append(s.Tests, r.Test)
		}
		if replaced[r.Test] = by != nil; by != nil && lasts && (by.Direct || s.own[by.classID()]) && r.Status == testrun.Failed && by.Passed() && !by.Outdated {
			s.Fixed++
		}
		for _, about := range r.speaksFor() {
			newer[about] = addUnlessAlike(newer[about], r)
		}
	}
	s.Tests = slices.DeleteFunc(s.Tests, func(t *Test) bool { return replaced[t] })
	sortTests(s.Tests)
}

// speaksFor returns the topics of the older results that this one replaces.
func (r *rival) speaksFor() []topic {
	topics := []topic{r.topic(nil, "="+r.Name)}
	if r.Status != testrun.Skipped {
		topics = append(topics, r.topic(nil, ""))
	}
	if r.method != nil && (r.direct == nil || r.direct.Scope != store.OfRow) {
		topics = append(topics, r.topic(r.method, ""))
	}
	return topics
}

// addUnlessAlike keeps the lists short: of thousands of rows, one tells as much as all.
func addUnlessAlike(list []*rival, r *rival) []*rival {
	if slices.ContainsFunc(list, func(other *rival) bool {
		return other.host == r.host && other.method == r.method && (other.direct == nil) == (r.direct == nil)
	}) {
		return list
	}
	return append(list, r)
}

func (r *rival) replacedBy(newer map[topic][]*rival) *rival {
	find := func(about topic, accept func(*rival) bool) *rival {
		for _, by := range newer[about] {
			sameHost := by.host == r.host || by.host == "" && by.direct == nil || r.host == "" && r.direct == nil
			if by.At.After(r.At) && (by.direct != nil || r.direct != nil) && sameHost && accept(by) {
				return by
			}
		}
		return nil
	}
	// Gradle gives the rows of different methods one name.
	by := find(r.topic(nil, "="+r.Name), func(by *rival) bool { return by.method == nil || r.method == nil || by.method == r.method })
	if by == nil && r.method != nil {
		// A row that did not run is gone only if an edit can have taken it away.
		by = find(r.topic(r.method, ""), func(by *rival) bool {
			return by.direct == nil || by.direct.Scope != store.AmongAllRows || r.MayBeOutdated
		})
	}
	if by == nil && r.ofClass {
		by = find(r.topic(nil, ""), func(*rival) bool { return true })
	}
	return by
}

// rivals returns the direct results of the tests that still exist, and the other results of their files.
func (s *Suite) rivals() (rivals []*rival) {
	fileOf := func(t *Test) string {
		if t.Source == nil {
			return t.Class
		}
		return t.Source.Path
	}
	runs, files := map[testrun.Run]*testrun.Run{}, map[string]bool{}
	for i := range s.Direct {
		d := &s.Direct[i]
		t := &Test{Test: d.Test, At: d.At, Direct: true, Outdated: d.State != s.Project.State, Earlier: d.At.Before(s.Fresh.Since)}
		t.MayBeOutdated = t.Outdated || d.Unsure
		if t.Source, t.Method = s.Index.Test(t.Class, d.Signature, d.Module); d.Signature == "" {
			t.Method = nil
		}
		if d.InSource && (t.Source == nil || t.Method == nil && d.Signature != "") {
			continue
		}
		run := s.runOf(d, t.Source)
		runs[run] = cmp.Or(runs[run], &run)
		t.Run, files[fileOf(t)] = runs[run], true
		rivals = append(rivals, &rival{t, d, t.Source, t.Method, t.Suite, d.Scope == store.OfClass})
	}
	direct := len(rivals)
	reported := map[[2]string]*testrun.Run{}
	for _, t := range s.Tests {
		if !files[fileOf(t)] {
			continue
		}
		reported[[2]string{fileOf(t), t.Class}] = t.Run
		r := &rival{Test: t, host: t.Host()}
		if r.class, r.method = s.Index.Test(t.Class, t.Name, near(t.Run)); t.Status == testrun.Failed {
			r.ofClass = t.Name == "" || slices.Contains(classFailures, t.Name) || r.method != nil && s.Index.SetsUp(r.class, r.method)
			if r.method == nil && !r.ofClass {
				r.method = outermostTest(s.chain(t.Failure, t.Run))
			}
		}
		rivals = append(rivals, r)
	}
	// A class has one run, so that a re-run of it replaces all its results.
	for _, r := range rivals[:direct] {
		r.Run = cmp.Or(reported[[2]string{fileOf(r.Test), r.Class}], r.Run)
	}
	return rivals
}

// failsafeName matches the classes that Failsafe runs unless it is told otherwise.
var failsafeName = regexp.MustCompile(`^IT[A-Z]|(IT|ITCase)$`)

// runOf tells from a class's name and place which of the build's tasks would run it. source may be nil.
func (s *Suite) runOf(d *store.Direct, source *code.Class) testrun.Run {
	run := testrun.Run{Module: cmp.Or(d.Module, s.Root), Tool: d.Tool}
	run.ModuleName = filepath.Base(run.Module)
	outer, _, _ := strings.Cut(d.Test.Class[strings.LastIndexByte(d.Test.Class, '.')+1:], "$")
	switch {
	case d.Tool == testrun.Maven && failsafeName.MatchString(outer):
		run.Task = testrun.Failsafe
	case d.Tool == testrun.Maven:
		run.Task = testrun.Surefire
	case source != nil && strings.Contains("/"+source.Path, "/src/test/"):
		run.Task = "test"
	}
	return run
}

// AllIfUnreported returns every class of unit tests, if all that is known comes from direct runs.
// Those may have been of a single test.
func (s *Suite) AllIfUnreported(tool testrun.Tool) (classes []build.Class) {
	if len(s.Reported) > 0 || len(s.direct) == 0 {
		return nil
	}
	for _, f := range s.Index.Files() {
		for _, c := range f.Classes {
			run := s.runOf(&store.Direct{Test: testrun.Test{Class: c.Name}, Module: s.moduleOf(c), Tool: tool}, c)
			if strings.Contains("/"+f.Path, "/src/test/") && !run.Integration() && s.Index.HasTests(c) {
				classes = append(classes, build.Class{Name: c.Name, Run: &run})
			}
		}
	}
	return classes
}

// DirectResults returns the direct results that still count.
func (s *Suite) DirectResults() []store.Direct { return s.direct }
