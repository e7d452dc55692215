// Package trial runs experiments on a project's copy: a change, some tests, and how they ended.
// Where that is sound, it compiles only what the change needs and starts the tests' JVM itself.
package trial

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// Venue is where tests run.
type Venue uint8

// The venues, from the quickest to the truest.
const (
	// Warm is a JVM that has run other trials. Only the project's own classes are new, so what it
	// shows is a lead and no proof.
	Warm Venue = iota
	// Fresh is a new JVM, started as the build would start it.
	Fresh
	// Build is the project's build tool.
	Build
)

// Trial is one experiment.
type Trial struct {
	Change code.Change
	// Tests run class by class. Outside a build, they do so in this order.
	Tests []*gather.Test
	// Venue is the quickest that may be used. Whole has a build run all the tests of their classes.
	Venue Venue
	Whole bool
	// Lines asks for traces with lines, and Watch for values.
	Lines bool
	Watch []trace.Target
	// Branches are the lines whose conditions are counted. One of them may be inverted, but not in a build.
	Branches  []trace.Target
	Inversion *trace.Inversion
	// Again lets a warm JVM keep the classes of its last trial, with their static state, if that had no change.
	Again bool
}

// End is how a test ended.
type End uint8

// The ends. A test that was skipped, or that has lost rows, has not run.
const (
	NotRun End = iota
	Passed
	Failed
)

// Outcome is what a trial showed.
type Outcome struct {
	Venue Venue
	// Broken says why the change did not compile, if it did not.
	Broken   string
	TimedOut bool
	Ends     map[*gather.Test]End
	Traces   map[*gather.Test]*trace.Trace
	// Results are those of a build's reports.
	Results []testrun.Test
}

// With returns those of the tests that had an end.
func (o Outcome) With(end End, tests []*gather.Test) []*gather.Test {
	return slices.DeleteFunc(slices.Clone(tests), func(t *gather.Test) bool { return o.Ends[t] != end })
}

// All reports whether each of the tests had an end.
func (o Outcome) All(end End, tests []*gather.Test) bool {
	return len(o.With(end, tests)) == len(tests)
}

// ErrNeedsBuild means that a trial cannot be made without the build tool.
var ErrNeedsBuild = errors.New("the tests do not run as they should outside the build tool")

// Setup is what a lab works with.
type Setup struct {
	Project *build.Project
	Suite   *gather.Suite
	// Index also gives the text of resources.
	Index code.Index
	// Tracer is the tracer's jar. Dir is an empty folder, which the lab removes.
	Tracer, Dir string
	Launches    Launches
	// Integration allows Failsafe's tests to run.
	Integration bool
}

// Lab makes trials on one build, whose copy it holds until it is closed. It is for one goroutine.
type Lab struct {
	Setup
	// Times holds what each trial of a change took.
	Times []time.Duration

	copy   *build.Copy
	stages map[*trace.Launch]*stage
	judge  judge
	// byBuild is set once a JVM of ours has been seen to differ from the build's.
	byBuild bool
	// buildTime is the longest that the build has taken, beside its tests.
	buildTime time.Duration
}

// Open waits for the copy of the build that ran a test.
func Open(ctx context.Context, setup Setup, test *gather.Test) (*Lab, error) {
	held, err := setup.Project.OpenCopy(ctx, test.Run)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(setup.Dir))
	}
	l := &Lab{Setup: setup, copy: held, stages: map[*trace.Launch]*stage{}, judge: judge{suite: setup.Suite}}
	l.Launches.drop(func(launch *trace.Launch) bool {
		if launch.Direct() {
			return l.rebuilt(launch)
		}
		return !held.Built()
	})
	return l, nil
}

// Close ends the lab's processes, and lets go of the copy.
func (l *Lab) Close(ctx context.Context) {
	for _, s := range l.stages {
		s.close(ctx)
	}
	_ = l.Launches.Keep(l.Suite) // The next lab can learn them again.
	l.copy.Close()
	_ = os.RemoveAll(l.Dir) // What is left goes with other abandoned runs.
}

// CanRun reports whether the lab can ask for a test.
func (l *Lab) CanRun(t *gather.Test) bool {
	return t.Runner() != "" && (l.Integration || !t.Run.Integration()) && l.copy.Serves(t.Run)
}

// Distrust sends all further trials to the build tool.
func (l *Lab) Distrust() { l.byBuild = true }

// ByBuild reports whether all trials go to the build tool.
func (l *Lab) ByBuild() bool { return l.byBuild }

// Try makes a trial, in the quickest venue that suits its change.
func (l *Lab) Try(ctx context.Context, t Trial) (o Outcome, err error) {
	start := time.Now()
	if err = ErrNeedsBuild; t.Venue < Build && !l.byBuild {
		o, err = l.direct(ctx, t)
	}
	if errors.Is(err, ErrNeedsBuild) && t.Inversion == nil {
		o, err = l.viaBuild(ctx, t)
	}
	if len(t.Change) > 0 && err == nil {
		l.Times = append(l.Times, time.Since(start))
	}
	if ctx.Err() != nil {
		return Outcome{}, ctx.Err()
	}
	return o, err
}

// Control runs failed tests with no change, in the venue that later trials will have. If they do not
// fail in a JVM of ours as they did in the build's, that venue is the build.
func (l *Lab) Control(ctx context.Context, t Trial) (Outcome, error) {
	t.Venue = Fresh
	first, err := l.Try(ctx, t)
	if err != nil || l.byBuild || len(first.With(Failed, t.Tests)) == 0 && first.Venue == Build {
		return first, err
	}
	if first.Venue == Fresh && first.All(Failed, t.Tests) {
		return first, nil
	}
	own, built := first, first
	if first.Venue == Build {
		own, err = l.Try(ctx, t)
	} else {
		built, err = l.viaBuild(ctx, t)
	}
	l.byBuild = own.Venue == Build || !own.All(Failed, built.With(Failed, t.Tests))
	return built, err
}

// Reproduce runs failed tests with no change, and through the build if they fail only there.
func (l *Lab) Reproduce(ctx context.Context, t Trial) (Outcome, error) {
	if len(t.Tests) == 0 {
		return Outcome{}, nil
	}
	t.Venue = Fresh
	o, err := l.Try(ctx, t)
	if t.Venue = Build; err == nil && o.Venue != Build && !o.All(Failed, t.Tests) {
		return l.Try(ctx, t)
	}
	return o, err
}

// Faithful reports whether it is the change that makes tests pass, and not our way of compiling it:
// they must still fail with its files compiled as they are.
func (l *Lab) Faithful(ctx context.Context, change code.Change, tests []*gather.Test) (bool, error) {
	same := true
	for _, group := range l.Launches.groups(tests) {
		s, err := l.stage(group.launch)
		if err != nil {
			return false, err
		}
		sham, err := s.sham(ctx, change)
		if err != nil {
			return false, err
		}
		if len(sham) > 0 {
			o := Outcome{Ends: map[*gather.Test]End{}, Traces: map[*gather.Test]*trace.Trace{}}
			if err := l.runOn(ctx, s, Trial{Tests: group.tests, Venue: Fresh, Change: change}, sham, &o); err != nil {
				return false, err
			}
			same = same && o.All(Failed, group.tests)
		}
	}
	return same, nil
}

// Prepare warms the compiler on a change, while the caller goes on.
func (l *Lab) Prepare(ctx context.Context, change code.Change, test *gather.Test) {
	if s, err := l.stage(l.Launches.of(test)); err == nil && !l.byBuild {
		s.warming.Wait()
		s.warming.Go(func() { _, _ = s.compileAsIs(ctx, s.sourcesOf(change)) }) // A trial meets any error again.
	}
}

// tracer prepares a folder for the traces of a trial.
func (l *Lab) tracer(t Trial, launch bool) (option, out string, err error) {
	if out, err = os.MkdirTemp(l.Dir, "traces-"); err != nil {
		return "", "", err
	}
	config := trace.Config{Jar: l.Tracer, Out: out, Launch: launch, Outcomes: !t.Lines, Results: t.Branches != nil, Watch: t.Watch, Branches: t.Branches}
	if t.Lines || t.Watch != nil || t.Branches != nil {
		config.Classes = l.Index.TopLevelClasses()
	}
	option, err = config.Option()
	return option, out, err
}

// read judges the tests by the traces in a folder, which it then removes.
func (l *Lab) read(ctx context.Context, out string, t Trial, o *Outcome) error {
	set, err := trace.Read(ctx, out)
	if err != nil {
		return err
	}
	files, _ := os.ReadDir(out)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".trace" {
			err = errors.Join(err, os.Remove(filepath.Join(out, file.Name())))
		}
	}
	return errors.Join(err, l.judge.ends(ctx, set, t, o))
}

func cost(tests []*gather.Test) (sum time.Duration) {
	for _, t := range tests {
		sum += t.Duration
	}
	return sum
}
