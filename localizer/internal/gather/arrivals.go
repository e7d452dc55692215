package gather

import (
	"context"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/store"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// reportLag is how long after a JVM's last test its runner may take to write the report.
const reportLag = 2 * time.Second

// Arrival is what JVMs have told of their own results.
type Arrival struct {
	// Traces holds the newest run of each of the project's tests that came to an end.
	Traces   *trace.Set
	tool     testrun.Tool
	failures map[*trace.Trace]*testrun.Failure
	// seen gives the State and Unsure of each JVM's results.
	seen map[*trace.JVM]store.Direct
}

// ReadFailure makes the failure of a test from an exception's class, message and printed stack trace.
type ReadFailure func(testClass, class, message, stack string) *testrun.Failure

// Arrived sorts out traces that have results. tool is the project's.
func (s *Suite) Arrived(set *trace.Set, tool testrun.Tool, read ReadFailure) *Arrival {
	a := &Arrival{&trace.Set{Untraced: set.Untraced}, tool, map[*trace.Trace]*testrun.Failure{}, map[*trace.JVM]store.Direct{}}
	foreign, origins := map[*trace.JVM]bool{}, map[string]bool{}
	// An option that is saved in a template also reaches the tests of other projects.
	for _, t := range set.Traces {
		origin := t.Origin()
		if origin == "" && t.Launch != nil {
			origin = t.Launch.Dir
		}
		if _, known := origins[origin]; !known {
			origins[origin] = origin != "" && build.Foreign(s.Root, origin)
		}
		foreign[t.JVM] = foreign[t.JVM] || origins[origin]
	}
	type identity struct{ class, signature, name, host string }
	places := map[identity]int{}
	for _, t := range set.Traces {
		// A test that was stopped from outside has no result.
		if foreign[t.JVM] || t.Outcome == trace.Unfinished && t.Exit == nil {
			continue
		}
		id := identity{t.Class, t.Signature(), t.Name(testrun.Maven), t.Host()}
		if i, known := places[id]; !known {
			places[id], a.Traces.Traces = len(a.Traces.Traces), append(a.Traces.Traces, t)
		} else if other := a.Traces.Traces[i]; t.JVM.Began.After(other.JVM.Began) || t.JVM == other.JVM && gravity[t.Outcome] > gravity[other.Outcome] {
			a.Traces.Traces[i] = t
		}
	}
	for _, t := range a.Traces.Traces {
		switch {
		case t.Outcome == trace.Unfinished:
			a.failures[t] = crashFailure(t.Exit)
		case t.Thrown != nil:
			a.failures[t] = read(t.Class, t.Thrown.Type, t.Thrown.Message, t.Thrown.Stack)
		case t.Outcome == trace.Failed:
			a.failures[t] = &testrun.Failure{Chain: []testrun.Throwable{{}}}
		}
	}
	a.Traces.Disabled = slices.DeleteFunc(slices.Clone(set.Disabled), func(d trace.Disabled) bool { return foreign[d.JVM] })
	return a
}

// gravity orders the outcomes of tests that one JVM ran under one name.
var gravity = [...]int{trace.Skipped: 0, trace.Passed: 1, trace.Failed: 2, trace.Unfinished: 3}

// result starts a direct result of a JVM.
func (s *Suite) result(a *Arrival, jvm *trace.JVM) store.Direct {
	d, known := a.seen[jvm]
	if !known {
		d = store.Direct{At: jvm.Began, Ended: jvm.Ended, Tool: a.tool}
		if saw, unsure := s.sawState(jvm.Began, jvm.Ended); saw {
			d.State, d.Unsure = s.Project.State, unsure
		}
		a.seen[jvm] = d
	}
	return d
}

// sawState reports whether a JVM ran the project as it is now, and whether that is in some doubt.
func (s *Suite) sawState(began, ended time.Time) (saw, unsure bool) {
	// Tests may write to the other files.
	edited := s.Project.LastAssetEdit.After(ended) || slices.ContainsFunc(s.Index.Files(), func(f code.File) bool { return f.Modified.After(began) })
	return !edited, s.Project.LastMove.After(ended)
}

// current reports whether a JVM ran the project as it is now.
func (s *Suite) current(a *Arrival, jvm *trace.JVM) bool { return s.result(a, jvm).State != 0 }

// WithArrival returns the suite with the arrival's results. The error is ctx's.
func (s *Suite) WithArrival(ctx context.Context, a *Arrival) (*Suite, error) {
	matches, err := s.Match(ctx, a.Traces)
	if err != nil {
		return nil, err
	}
	known, matched, reports := map[*trace.Trace]*Test{}, map[*trace.Trace]bool{}, map[*trace.JVM]bool{}
	for i, traced := range matches {
		matched[traced] = true
		if t := s.Tests[i]; traced != nil && !traced.SetUp && s.mayBeOneTest(t, traced) {
			known[traced] = t
			written := t.Run.Time
			reports[traced.JVM] = reports[traced.JVM] || written.After(traced.JVM.Began) && written.Before(traced.JVM.Ended.Add(reportLag))
		}
	}
	in, scopes := s.Input, scopesOf(a.Traces.Traces)
	in.Direct = nil
	for _, traced := range a.Traces.Traces {
		// What its JVM's report calls by another name would count twice. The rest is kept behind the
		// report, which a runner such as neotest-java deletes at once.
		if reports[traced.JVM] && known[traced] == nil && (!traced.SetUp || !matched[traced]) && traced.Outcome != trace.Unfinished {
			continue
		}
		d := s.result(a, traced.JVM)
		d.Signature, d.Scope = traced.Signature(), scopes[traced]
		d.Test = testrun.Test{Class: traced.Class, Name: traced.Name(a.tool), Suite: traced.Host(), Duration: traced.Duration, Failure: a.failures[traced]}
		d.Test.Status = [...]testrun.Status{trace.Failed: testrun.Failed, trace.Skipped: testrun.Skipped, trace.Unfinished: testrun.Failed}[traced.Outcome]
		source, method := s.Index.Test(traced.Class, d.Signature, traced.Origin())
		if source != nil {
			d.Module, d.InSource = s.moduleOf(source), method != nil || d.Signature == ""
		}
		// The test's traces and last pass are kept under the name that it has.
		if t := known[traced]; t != nil {
			d.Test.Class, d.Test.Name = t.Class, t.Name
		} else if source == nil && traced.Origin() == "" {
			continue
		}
		in.Direct = append(in.Direct, d)
	}
	for _, disabled := range a.Traces.Disabled {
		in.Direct = append(in.Direct, s.disabled(a, disabled)...)
	}
	// A file comes twice if a process died as it took it in.
	type run struct {
		at    int64
		class string
	}
	arrived := map[run]bool{}
	for _, d := range in.Direct {
		arrived[run{d.At.UnixNano(), d.Test.Class}] = true
	}
	in.Direct = append(slices.DeleteFunc(slices.Clone(s.direct), func(d store.Direct) bool { return arrived[run{d.At.UnixNano(), d.Test.Class}] }), in.Direct...)
	return NewSuite(ctx, in)
}

// mayBeOneTest checks a match by the source. A run of a few tests leaves the names less to go by.
func (s *Suite) mayBeOneTest(t *Test, traced *trace.Trace) bool {
	_, method := s.Index.Test(t.Class, t.Name, near(t.Run))
	if method == nil && t.Failure != nil {
		method = outermostTest(s.chain(t.Failure, t.Run))
	}
	return t.Name != "" && (method == nil || traced.Method == "" || method.Name == traced.Method)
}

func scopesOf(traces []*trace.Trace) map[*trace.Trace]store.Scope {
	type method struct {
		jvm              *trace.JVM
		class, signature string
	}
	rows, fromStart := map[method]int{}, map[method]bool{}
	for _, t := range traces {
		if is, first := t.Row(); is {
			m := method{t.JVM, t.Class, t.Signature()}
			rows[m], fromStart[m] = rows[m]+1, fromStart[m] || first
		}
	}
	scopes := map[*trace.Trace]store.Scope{}
	for _, t := range traces {
		m := method{t.JVM, t.Class, t.Signature()}
		switch isRow, _ := t.Row(); {
		case t.OfClass():
			scopes[t] = store.OfClass
		case isRow && rows[m] > 1 && fromStart[m]:
			scopes[t] = store.AmongAllRows
		case isRow:
			scopes[t] = store.OfRow
		}
	}
	return scopes
}

// disabled returns a skipped result for a disabled method, or for each known method of a disabled class.
func (s *Suite) disabled(a *Arrival, disabled trace.Disabled) (results []store.Direct) {
	names := []string{disabled.Method}
	if disabled.Method == "" {
		names = nil
		for _, t := range s.Tests {
			if t.Class == disabled.Class {
				names = append(names, s.methodOf(t))
			}
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if source, method := s.Index.Test(disabled.Class, name, ""); method != nil {
			d := s.result(a, disabled.JVM)
			d.Test = testrun.Test{Class: disabled.Class, Name: name, Status: testrun.Skipped}
			d.Signature, d.InSource, d.Module = name, true, s.moduleOf(source)
			results = append(results, d)
		}
	}
	return results
}

// Agreeing returns the trace of each of the suite's tests, where the arrival has one that is of today's
// source and of that very result. The error is ctx's.
func (s *Suite) Agreeing(ctx context.Context, a *Arrival) ([]*trace.Trace, error) {
	matches, err := s.Match(ctx, a.Traces)
	for i, traced := range matches {
		if traced == nil {
			continue
		}
		t, failure := s.Tests[i], a.failures[traced]
		agrees := t.Status == testrun.Failed == (failure != nil) && (failure == nil || s.sameFailure(t, failure))
		if !agrees || t.At.Before(traced.JVM.Began) || !s.current(a, traced.JVM) {
			matches[i] = nil
		}
	}
	return matches, err
}
