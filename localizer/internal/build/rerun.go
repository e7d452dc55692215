package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// ErrNoTests means that a build went well but ran no test.
var ErrNoTests = errors.New("ran no test")

// request is one run of a build's tests.
type request struct {
	option  string
	classes []Class // nil runs all unit tests; otherwise top-level, with resolved paths
	args    []string
	limit   time.Duration // from when the copy is ready; 0 is none
	// files take the place of those under root.
	root  string
	files Files
}

// RerunReports runs the classes on the current sources with the option in their JVMs, and changes
// nothing in the project. Failing tests are no error. When ctx ends, it ends every process that it
// started, test JVMs first and politely, and returns ctx's error.
//
// The same happens after limit, with [context.DeadlineExceeded], unless limit is 0. The time that it
// takes to get the copy does not count.
//
// It passes the run's own reports, whose stack traces are never trimmed, to read: once for each
// build, even a failed one or one out of time. The files last only until read returns.
func (p *Project) RerunReports(ctx context.Context, jvmOption string, classes []Class, limit time.Duration, read func(reports []string)) (Outcome, error) {
	var units []unit
	groups, owners := map[unit][]Class{}, map[task]unit{}
	for _, class := range classes {
		if class.Name = topLevel(class.Name); !selectable(class.Name) {
			continue
		}
		u, ok := owners[taskOf(class.Run)]
		if !ok {
			u = p.owner(class.Run)
			owners[taskOf(class.Run)] = u
		}
		if groups[u] == nil {
			units = append(units, u)
		}
		class.Run = u.resolve(class.Run)
		groups[u] = append(groups[u], class)
	}
	if len(units) == 0 && len(classes) > 0 {
		return Outcome{}, noTests(p.Tool, classes, &output{})
	}
	var all Outcome
	var errs []error
	start := time.Now()
	for _, u := range units {
		r := request{option: jvmOption, classes: groups[u], args: p.Args, root: p.Root, files: p.Altered}
		if limit > 0 {
			r.limit = max(1, limit-time.Since(start)+all.Waited)
		}
		outcome, err := u.test(ctx, r, func(_ *mirror, reports []string) error {
			read(reports)
			return nil
		})
		all.add(outcome)
		if ctx.Err() != nil {
			return all, ctx.Err()
		} else if errors.Is(err, context.DeadlineExceeded) {
			return all, context.DeadlineExceeded
		}
		errs = append(errs, err)
	}
	return all, errors.Join(errs...)
}

// task is what the runs of one task in one module have in common.
type task struct {
	home, name string
	tool       testrun.Tool
}

func taskOf(run *testrun.Run) task {
	if run == nil {
		return task{}
	}
	return task{home(run), run.Task, run.Tool}
}

// resolve spells the run's paths as the build's copy knows them: with no links up to the build's folder.
func (u unit) resolve(run *testrun.Run) *testrun.Run {
	if run == nil {
		return nil
	}
	dir, spelled := resolved(u.dir), *run
	for _, path := range []*string{&spelled.Module, &spelled.Report} {
		if *path != "" {
			*path = filepath.Join(dir, relativePath(u.dir, *path))
		}
	}
	return &spelled
}

// RunAll compiles and runs all unit tests, with the option in their JVMs unless it is empty. Of all
// that the build writes, only the reports reach the project.
func (p *Project) RunAll(ctx context.Context, jvmOption string) (Outcome, error) {
	var all Outcome
	var errs []error
	ran := false
	for _, u := range p.units {
		outcome, err := u.test(ctx, request{option: jvmOption, args: p.Args}, func(m *mirror, reports []string) error {
			ran = ran || len(reports) > 0
			if ctx.Err() != nil {
				return nil
			}
			return m.publish(reports)
		})
		if all.add(outcome); ctx.Err() != nil {
			return all, ctx.Err()
		}
		errs = append(errs, err)
	}
	if ran {
		errs = slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, ErrNoTests) })
	}
	return all, errors.Join(errs...)
}

// test runs the request in the build's copy, and calls done with the new reports while it still
// holds the copy.
func (u unit) test(ctx context.Context, r request, done func(*mirror, []string) error) (Outcome, error) {
	start := time.Now()
	m, err := openMirror(ctx, u, r.args...)
	if err != nil {
		return Outcome{Waited: time.Since(start)}, err
	}
	defer func() { m.close(m.built) }()
	waited := time.Since(start)
	outcome, err := m.test(ctx, r, done)
	outcome.Waited = waited
	return outcome, err
}

func (m *mirror) test(ctx context.Context, r request, done func(*mirror, []string) error) (Outcome, error) {
	before := m.reports(ctx)
	outcome := Outcome{Notes: m.leftOutNote()}
	if r.limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.limit)
		defer cancel()
	}
	defer func() { m.built = ctx.Err() == nil && len(r.files) == 0 }()
	err := m.write(r.root, r.files)
	if err != nil {
		return outcome, err
	}
	var log *output
	if m.tool == testrun.Maven {
		log, err = m.testWithMaven(ctx, r)
	} else {
		log, err = m.testWithGradle(ctx, r)
	}
	var reports []string
	for path, modified := range m.reports(ctx) {
		if !modified.Equal(before[path]) {
			reports = append(reports, path)
		}
	}
	if cancelled(ctx) {
		return outcome, ctx.Err()
	}
	outcome.Crash = log.crashOf()
	errors.As(err, &outcome.Failure)
	slices.Sort(reports)
	if err == nil && !log.ranTests && !slices.ContainsFunc(reports, hasTests) {
		err = noTests(m.tool, r.classes, log)
	}
	return outcome, errors.Join(err, done(m, reports))
}

// reports returns the test reports in the copy, with their times. It stops if ctx is cancelled.
func (m *mirror) reports(ctx context.Context) map[string]time.Time {
	found := map[string]time.Time{}
	_ = filepath.WalkDir(m.at(m.top), func(path string, entry fs.DirEntry, err error) error {
		if cancelled(ctx) {
			return fs.SkipAll
		}
		if err != nil {
			return nil
		}
		name := entry.Name()
		if entry.IsDir() && (slices.Contains(private, name) ||
			slices.Contains([]string{"classes", "test-classes", "resources"}, name) && isOutput(filepath.Dir(path))) {
			return fs.SkipDir
		}
		if isReport(name) && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				found[path] = info.ModTime()
			}
		}
		return nil
	})
	return found
}

func isReport(name string) bool {
	return strings.HasPrefix(name, "TEST-") && strings.HasSuffix(name, ".xml")
}

func hasTests(report string) bool { return strings.Contains(readText(report), "<testcase") }

// publish puts reports of the copy where the build would have put them in the project.
func (m *mirror) publish(reports []string) error {
	written := map[string]bool{}
	for _, report := range reports {
		path := Original(report)
		data, err := os.ReadFile(report)
		if err != nil {
			return err
		}
		if !strings.ContainsAny(m.top, `&<>"`) {
			data = bytes.ReplaceAll(data, []byte(m.at(m.top)), []byte(m.top))
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
			return fmt.Errorf("cannot write the test report: %w", err)
		}
		written[path], written[filepath.Dir(path)] = true, true
	}
	if m.tool == testrun.Maven {
		return nil
	}
	// Gradle replaces all reports of a task.
	for dir := range written {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if path := filepath.Join(dir, entry.Name()); isReport(entry.Name()) && !written[path] {
				_ = os.Remove(path)
			}
		}
	}
	return cache.WriteFile(filepath.Join(m.slot, publishedFile), nil)
}

// selectable keeps a report's text from acting as an option, a pattern or, on Windows, a shell
// command. The classes of other JVM languages can have hyphens.
func selectable(class string) bool {
	return testrun.IsClassName(strings.ReplaceAll(class, "-", "")) && class[0] != '-' && class[0] != '.'
}

// topLevel returns the binary name of the outermost class. A leading $ is part of a name.
func topLevel(name string) string {
	start := min(strings.LastIndexByte(name, '.')+2, len(name))
	if i := strings.IndexByte(name[start:], '$'); i >= 0 {
		return name[:start+i]
	}
	return name
}

func relativePath(dir, path string) string {
	relative, _ := filepath.Rel(dir, path)
	return relative
}
