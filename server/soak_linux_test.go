package server

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// held is what this process holds that a server could leak.
type held struct{ heapKB, goroutines, files, watches, children int }

func nowHeld() held {
	runtime.GC()
	runtime.GC() // The second empties the pools.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	count := func(pattern, word string) (n int) {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			data, _ := os.ReadFile(path) // It may have gone since.
			n += strings.Count(string(data), word)
		}
		return n
	}
	return held{
		heapKB:     int(memory.HeapAlloc >> 10),
		goroutines: runtime.NumGoroutine(),
		files:      count("/proc/self/fdinfo/*", "pos:"),
		watches:    count("/proc/self/fdinfo/*", "inotify wd:"),
		children:   count("/proc/self/task/*/children", " "),
	}
}

// soak drives two real servers on one workspace, and knows what they should show.
type soak struct {
	*calc
	editors  []*editor
	random   *rand.Rand
	comments int // at the top of Calc.java in the editors
	// failing and message are what the report says. shown is false after a clean or a clear.
	failing int
	message string
	shown   bool
}

func (s *soak) rewrite(round, failing int) {
	s.failing, s.message, s.shown = failing, fmt.Sprint("round", round), true
	s.report(s.failing, s.message)
}

func (s *soak) command(name string) {
	for _, e := range s.editors {
		must(s.t, e.run(name, nil, nil))
	}
}

func (s *soak) play(round int) {
	fail := func() { s.rewrite(round, s.random.IntN(calcMethods)) }
	clean := func() { must(s.t, os.RemoveAll(filepath.Join(s.root, "target"))) }
	edit := func() {
		next := s.random.IntN(10)
		for _, e := range s.editors {
			e.edit(calcPath, position{}, position{s.comments, 0}, strings.Repeat(comment, next))
		}
		s.comments = next
	}
	moves := []func(){
		edit,
		fail,
		func() { fail(); edit() },
		func() { s.save(s.comments); fail() },
		func() { s.rewrite(round, noFailure) },
		func() { clean(); s.shown = false },
		func() { clean(); fail() },
		func() { s.command("agentfl.clear"); s.shown = false },
		func() {
			fail()
			s.command("agentfl.localize")
			s.command("agentfl.cancel")
			s.command("agentfl.localize")
		},
	}
	moves[s.random.IntN(len(moves))]()
	s.check()
}

func (s *soak) check() {
	want := "idle"
	if s.shown && s.failing == noFailure {
		want = "done"
	} else if s.shown {
		want = marked(s.failing, s.message, s.comments)
	}
	for _, e := range s.editors {
		await(e, want, e.outcome)
	}
}

func TestSoak(t *testing.T) {
	rounds := 50
	if os.Getenv("AGENTFL_SLOW_TESTS") != "" {
		rounds = 1000
	}
	t.Setenv("AGENTFL_MODEL", "")
	s := &soak{calc: newCalc(t, t.TempDir()), random: rand.New(rand.NewPCG(1, 2))}
	for range 2 {
		e := connectTo(t, s.root, func(ctx context.Context, _ *editor, in, out *os.File) error { return Serve(ctx, in, out, "soak") })
		e.initialize(fullCapabilities, object{"rerun": "never"}, e.root)
		e.open(calcPath, calcSource(0))
		s.editors = append(s.editors, e)
	}
	// Both measurements are taken in the same state.
	playAndMeasure := func(from, to int) held {
		for round := from; round < to; round++ {
			s.play(round)
		}
		s.rewrite(-to, 0)
		s.check()
		return nowHeld()
	}
	warm := playAndMeasure(0, rounds/5)
	end := playAndMeasure(rounds/5, rounds)
	t.Logf("after %d rounds %+v, after %d %+v", rounds/5, warm, rounds, end)
	// The slack is for messages in flight.
	if end.heapKB > warm.heapKB+256 || end.goroutines > warm.goroutines+8 || end.files > warm.files+2 || end.watches > warm.watches+2 || warm.watches == 0 {
		t.Error("the servers hold more than they did, or watch nothing")
	}

	for _, e := range s.editors {
		must(t, e.call("shutdown", nil, nil))
	}
	// TestMain looks for goroutines.
	if left := nowHeld(); left.watches > 0 || left.children > 0 {
		t.Errorf("left after shutdown: %+v", left)
	}
}
