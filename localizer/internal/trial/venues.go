package trial

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/build"
	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/inputs"
	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/agentfl/agentfl-lsp/localizer/internal/patch"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trace"
)

// unknownStart stands for the time that a JVM or a build takes beside its tests, until one has run.
const unknownStart = time.Minute

var errNoBuild = errors.New("this needs Maven or Gradle, and the project has no build file")

// patience is the time after which a trial is taken to hang.
func patience(venue Venue, start time.Duration, tests []*gather.Test) time.Duration {
	if start == 0 {
		start = unknownStart
	}
	if venue == Warm {
		return 2*(start+cost(tests)) + time.Second/2
	}
	return 4*(start+cost(tests)) + time.Duration(venue)*5*time.Second
}

func (l *Lab) viaBuild(ctx context.Context, t Trial) (Outcome, error) {
	o := Outcome{Venue: Build, Ends: map[*gather.Test]End{}, Traces: map[*gather.Test]*trace.Trace{}}
	if l.Project.Tool == testrun.UnknownTool {
		return o, errNoBuild
	}
	files, err := patch.Files(l.Project.Root, t.Change)
	if err != nil {
		return o, err
	}
	option, out, err := l.tracer(t, len(files) == 0)
	if err != nil {
		return o, err
	}
	if len(files) > 0 {
		// The build is about to overwrite what the stages are made from.
		for _, launch := range l.Launches {
			if !launch.Direct() {
				_, _ = l.stage(launch) // One that fails is not used.
			}
		}
		defer l.Launches.drop(func(launch *trace.Launch) bool { return !launch.Direct() && l.stages[launch] == nil })
	}
	start, limit := time.Now(), patience(Build, l.buildTime, t.Tests)
	if t.Whole {
		limit = l.Suite.HangsAfter(t.Tests)
	}
	outcome, err := l.copy.Test(ctx, option, l.Suite.ToRun(t.Tests, t.Whole), files, limit, junit.Into(ctx, &o.Results))
	switch {
	case outcome.Failure != nil && len(files) > 0:
		o.Broken = outcome.Failure.Cause
		return o, nil
	case errors.Is(err, context.DeadlineExceeded):
		o.TimedOut = true
	case err != nil && outcome.Crash == nil && !errors.Is(err, build.ErrNoTests):
		return o, err
	default:
		l.buildTime = max(l.buildTime, time.Since(start)-cost(t.Tests), time.Second)
	}
	err = l.read(ctx, out, t, &o)
	for test, traced := range o.Traces {
		if l.Launches.of(test) == nil && !o.TimedOut {
			l.Launches.Learn(test, traced)
		}
	}
	return o, err
}

// direct makes a trial with no build tool, or returns [ErrNeedsBuild].
func (l *Lab) direct(ctx context.Context, t Trial) (Outcome, error) {
	o := Outcome{Venue: Warm, Ends: map[*gather.Test]End{}, Traces: map[*gather.Test]*trace.Trace{}}
	if slices.ContainsFunc(t.Change, func(h code.Hunk) bool { return l.isBuildFile(h.Path) }) {
		return o, ErrNeedsBuild
	}
	for _, group := range l.Launches.groups(t.Tests) {
		s, err := l.stage(group.launch)
		if err != nil {
			return o, err
		}
		outputs, broken, err := s.make(ctx, t.Change)
		if o.Broken = broken; broken != "" || err != nil {
			return o, err
		}
		part := t
		part.Tests = group.tests
		if err := l.runOn(ctx, s, part, outputs, &o); err != nil {
			return o, err
		}
	}
	return o, nil
}

func (l *Lab) isBuildFile(path string) bool {
	return slices.ContainsFunc(l.Suite.Project.AssetFiles, func(a inputs.Asset) bool { return a.Build && a.Path == path })
}

// runOn runs a trial's tests with these outputs in place, and adds their ends to o.
func (l *Lab) runOn(ctx context.Context, s *stage, t Trial, outputs files, o *Outcome) error {
	// Tests may read a resource from the source tree. Sources only matter as classes.
	altered, err := patch.Files(l.Project.Root, slices.DeleteFunc(slices.Clone(t.Change), func(h code.Hunk) bool { return isJava(h.Path) }))
	if err != nil {
		return err
	}
	restore, err := l.copy.Alter(ctx, altered)
	if err != nil {
		return err
	}
	defer restore()
	previous, err := outputs.swap()
	if err == nil {
		err = l.runJVM(ctx, s, t, o)
	}
	_, undoErr := previous.swap()
	return errors.Join(err, undoErr)
}

func (l *Lab) runJVM(ctx context.Context, s *stage, t Trial, o *Outcome) error {
	// Libraries keep what they read of resources.
	warm := t.Venue == Warm && !slices.ContainsFunc(t.Change, func(h code.Hunk) bool { return !isJava(h.Path) }) && s.modulePath == nil && !t.Lines && t.Watch == nil
	jvm := s.warm
	if !warm || jvm == nil {
		option, out, err := l.tracer(t, false)
		if err != nil {
			return err
		}
		if jvm, err = s.startRunner(option, out, warm); err != nil {
			return errors.Join(ErrNeedsBuild, err)
		}
	}
	var folders []string
	venue := Fresh
	if warm {
		venue, s.warm = Warm, jvm
	}
	start, limit, isWarm := time.Now(), patience(venue, s.startTime, t.Tests), jvm.loads > 0
	if warm && (!t.Again || !jvm.unchanged) {
		folders, jvm.loads, jvm.unchanged = s.clones, jvm.loads+1, len(t.Change) == 0
	}
	// Many patches loop for ever, so a search must not wait long for its one test.
	if isWarm && s.warmTime > 0 && len(t.Tests) == 1 {
		limit = min(limit, 5*(s.warmTime+cost(t.Tests))+time.Second/3)
	}
	_, err := jvm.ask(ctx, trace.Request(l.Suite.Selections(t.Tests), folders, t.Inversion), limit)
	if err == nil && len(t.Change) == 0 && t.Inversion == nil {
		if s.startTime = max(s.startTime, time.Since(start)-cost(t.Tests), 300*time.Millisecond); isWarm && s.warmTime == 0 && folders != nil {
			s.warmTime = time.Since(start)
		}
	}
	// A test that ends its JVM has failed, which its trace tells.
	if !warm || err != nil || jvm.loads >= warmTrials {
		if jvm.end(ctx); warm {
			s.warm = nil
		}
	}
	o.Venue, o.TimedOut = max(o.Venue, venue), o.TimedOut || errors.Is(err, context.DeadlineExceeded)
	return l.read(ctx, jvm.out, t, o)
}
