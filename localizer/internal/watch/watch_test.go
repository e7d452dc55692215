package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agentfl/agentfl-lsp/localizer/internal/junit"
	"github.com/fsnotify/fsnotify"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fixture runs a watcher, and reads the reports on each call as a caller would.
type fixture struct {
	*testing.T
	root string
	seen chan string
	stop func()
}

func start(t *testing.T, w *watcher) *fixture {
	t.Helper()
	f := &fixture{T: t, root: t.TempDir(), seen: make(chan string)}
	if w.root = f.root; w.open == nil {
		t.Cleanup(w.useSystem())
	}
	f.write("pom.xml", "<project/>")
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		err := w.run(ctx, func() {
			var texts []string
			for _, path := range junit.Survey(t.Context(), f.root, w.patterns).Files {
				data, _ := os.ReadFile(path)
				texts = append(texts, string(data))
			}
			select {
			case f.seen <- strings.Join(texts, " "):
			case <-ctx.Done():
			}
		})
		if err != nil {
			t.Error(err)
		}
	}()
	f.stop = func() { cancel(); <-done }
	t.Cleanup(f.stop)
	f.await("")
	return f
}

func (f *fixture) path(name string) string { return filepath.Join(f.root, name) }

func (f *fixture) write(name, text string) {
	f.Helper()
	must(f.T, os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	must(f.T, os.WriteFile(f.path(name), []byte(text), 0o644))
}

// await waits for a call at which the reports hold these texts.
func (f *fixture) await(want string) {
	f.Helper()
	deadline := time.After(20 * time.Second)
	for last := "no call"; last != want; {
		select {
		case last = <-f.seen:
		case <-deadline:
			f.Fatalf("waited for %q, last saw %q", want, last)
		}
	}
}

// byEvents never gets to poll, so that only events can pass a test.
func byEvents(patterns ...string) *watcher {
	return &watcher{patterns: patterns, maxWatches: maxWatches, pollTime: time.Hour}
}

func noInstance() (*fsnotify.Watcher, error) { return nil, errors.New("too many open files") }

func TestLifeOfReports(t *testing.T) {
	patterns := []string{"ci/*/*.junit"}
	for name, w := range map[string]*watcher{
		"events":           byEvents(patterns...),
		"no instance":      {patterns: patterns, open: noInstance, pollTime: time.Millisecond},
		"too many folders": {patterns: patterns, maxWatches: 1, pollTime: time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := start(t, w)
			const report = "target/surefire-reports/TEST-a.xml"
			f.write(report, "half")
			f.await("half")
			f.write(report, "whole")
			f.await("whole")

			must(t, os.RemoveAll(f.path("target")))
			f.await("")
			f.write(report, "cleaned")
			f.await("cleaned")

			must(t, os.Rename(f.path("target"), f.path(".old")))
			f.write(report, "moved")
			f.await("moved")
			f.write(report, "moved and rewritten")
			f.await("moved and rewritten")

			// Each call shows that the watcher has seen the step before it.
			must(t, os.MkdirAll(f.path("libs/new/core"), 0o755))
			f.write(report, "1")
			f.await("1")
			f.write("libs/new/core/build.gradle", "")
			f.write(report, "22")
			f.await("22")
			f.write("libs/new/core/build/test-results/test/TEST-b.xml", "module")
			f.await("module 22")

			f.write("ci/1/a.junit", "shard")
			f.await("shard module 22")
			must(t, os.Remove(f.path(report)))
			f.await("shard module")
		})
	}
}

func TestPollsWhenAWatchIsRefused(t *testing.T) {
	w := &watcher{maxWatches: maxWatches, pollTime: time.Millisecond, open: func() (*fsnotify.Watcher, error) {
		// A closed watcher refuses each watch, as one does whose user has none left.
		notify, err := fsnotify.NewWatcher()
		if err == nil {
			err = notify.Close()
			notify.Events, notify.Errors = nil, nil
		}
		return notify, err
	}}
	f := start(t, w)
	f.write("target/surefire-reports/a.xml", "polled")
	f.await("polled")
}

func TestPatternOutsideTheWorkspace(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "not", "yet")
	w := byEvents(outside)
	if runtime.GOOS == "windows" {
		w.pollTime = time.Millisecond
	}
	f := start(t, w)
	must(t, os.MkdirAll(outside, 0o755))
	must(t, os.WriteFile(filepath.Join(outside, "a.xml"), []byte("outside"), 0o644))
	f.await("outside")
}

func TestOtherFilesCauseNoCall(t *testing.T) {
	f := start(t, byEvents())
	for _, name := range []string{"pom.xml", "src/test/resources/TEST-a.xml", "target/classes/a.xml", "target/surefire-reports/a.txt"} {
		f.write(name, "other")
	}
	select {
	case <-f.seen:
		t.Error("changed was called")
	case <-time.After(10 * gatherTime):
	}
}

// In a bubble, time passes only while the watcher waits, so an idle hour takes no time.
func TestIdleWatcherDoesNothing(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows polls as well")
	}
	notify, err := fsnotify.NewWatcher()
	must(t, err)
	root := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		// Channels from outside the bubble would stop its clock.
		notify.Events, notify.Errors = nil, nil
		var calls atomic.Int32
		w := byEvents()
		w.root, w.pollTime, w.open = root, time.Second, func() (*fsnotify.Watcher, error) { return notify, nil }
		go func() { must(t, w.run(t.Context(), func() { calls.Add(1) })) }()
		<-time.After(time.Minute)
		// With its events cut off, only a timer could make the watcher see this.
		must(t, os.MkdirAll(filepath.Join(root, "test-results"), 0o755))
		must(t, os.WriteFile(filepath.Join(root, "test-results", "a.xml"), nil, 0o644))
		<-time.After(time.Hour)
		if calls.Load() != 1 {
			t.Errorf("%d calls", calls.Load())
		}
	})
}

// kernelWatches counts the inotify watches of this process.
func kernelWatches(t *testing.T) (n int) {
	t.Helper()
	files, err := filepath.Glob("/proc/self/fdinfo/*")
	must(t, err)
	for _, file := range files {
		data, _ := os.ReadFile(file)
		n += strings.Count(string(data), "inotify wd:")
	}
	return n
}

func TestNoWatchLeaks(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("counts inotify watches")
	}
	f := start(t, byEvents())
	for round := range 20 {
		if round%2 == 0 {
			must(t, os.RemoveAll(f.path("target")))
		} else {
			must(t, os.Rename(f.path("target"), f.path(fmt.Sprint(".old", round))))
		}
		for _, text := range []string{fmt.Sprint("new", round), fmt.Sprint("rewritten", round)} {
			f.write("target/surefire-reports/a.xml", text)
			f.await(text)
		}
	}
	if n := kernelWatches(t); n != 3 {
		t.Errorf("%d watches, want those of the root, target and surefire-reports", n)
	}
	f.stop()
	if n := kernelWatches(t); n != 0 {
		t.Errorf("%d watches after the end", n)
	}
}

// With kqueue, each watched file would cost a descriptor.
func TestManyFilesArePolledWhereEachTakesAWatch(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("counts inotify watches")
	}
	f := start(t, &watcher{open: fsnotify.NewWatcher, maxWatches: 10, perFile: true, pollTime: time.Millisecond})
	want := ""
	for i := range 8 {
		f.write(fmt.Sprintf("target/surefire-reports/%d.xml", i), "x")
		want = strings.TrimSpace(want + " x")
		f.await(want)
		if n := kernelWatches(t); i == 0 && n != 3 || i == 7 && n != 0 {
			t.Errorf("%d watches with %d reports", n, i+1)
		}
	}
}

func TestMissingRoot(t *testing.T) {
	root := filepath.Join(t.TempDir(), "gone")
	if err := Reports(t.Context(), root, nil, func() {}); err == nil || !strings.Contains(err.Error(), root) {
		t.Errorf("got %v", err)
	}
}
