package spectrum

import (
	"math/bits"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// Tally sums the columns of a coverage matrix: for each element and line, the tests that run it.
type Tally struct {
	tests int
	rows  map[*code.Element]row
}

type row struct {
	tests int
	// lines are sorted, and may be a run's own. counts is nil if each of the tests runs them all.
	lines, counts []int32
	// paths are the distinct sets of lines that tests run. It is nil where counts is.
	paths [][]int32
}

// Count tallies the traces.
func Count(traces []*evidence.Trace) Tally {
	if len(traces) == 0 {
		return Tally{}
	}
	tally := Tally{len(traces), make(map[*code.Element]row, len(traces[0].Runs))}
	entries := 0
	for _, trace := range traces {
		entries += len(trace.Runs)
	}
	// Traces share their runs. Repeats add up in the slot of the run's number, many times faster
	// than in a map, and reach the tally when another run needs the slot.
	const mostSlots = 1 << 18
	slots := make([]uses, min(1<<bits.Len(uint(entries)), mostSlots))
	// Traces list their methods in one order, so the same stretch of each holds much the same runs,
	// which then stay in the processor's cache.
	const stretches = 8
	for stretch := range stretches {
		for _, trace := range traces {
			n := len(trace.Runs)
			for _, run := range trace.Runs[n*stretch/stretches : n*(stretch+1)/stretches] {
				slot := &slots[int(run.Number)&(len(slots)-1)]
				if slot.run != run {
					tally.add(*slot)
					*slot = uses{run: run}
				}
				slot.tests++
			}
		}
	}
	for _, slot := range slots {
		tally.add(slot)
	}
	return tally
}

type uses struct {
	run   *evidence.Run
	tests int
}

func (t Tally) add(u uses) {
	if u.run == nil {
		return
	}
	r := t.rows[u.run.Element]
	if r.tests == 0 {
		r.lines = u.run.Lines
	} else if r.counts != nil || !slices.Equal(r.lines, u.run.Lines) {
		r.merge(u)
	}
	r.tests += u.tests
	t.rows[u.run.Element] = r
}

// merge counts the lines of u one by one.
func (r *row) merge(u uses) {
	if r.counts == nil {
		r.paths, r.lines, r.counts = [][]int32{r.lines}, slices.Clone(r.lines), slices.Repeat([]int32{int32(r.tests)}, len(r.lines))
	}
	if !r.takes(u.run.Lines) {
		r.paths = append(r.paths, u.run.Lines)
	}
	for _, line := range u.run.Lines {
		i, found := slices.BinarySearch(r.lines, line)
		if !found {
			r.lines, r.counts = slices.Insert(r.lines, i, line), slices.Insert(r.counts, i, 0)
		}
		r.counts[i] += int32(u.tests)
	}
}

// takes reports whether a test runs just these lines.
func (r row) takes(path []int32) bool {
	if r.paths == nil {
		return r.tests > 0 && slices.Equal(r.lines, path)
	}
	return slices.ContainsFunc(r.paths, func(known []int32) bool { return slices.Equal(known, path) })
}

func (r row) testsAt(line int32) int {
	switch i, found := slices.BinarySearch(r.lines, line); {
	case !found:
		return 0
	case r.counts == nil:
		return r.tests
	default:
		return int(r.counts[i])
	}
}

// Matrix is the coverage of a set of failing tests against that of the passing ones.
type Matrix struct {
	Failing, Passing Tally
}

// Coverage is what a matrix holds of one element.
type Coverage struct {
	Counts
	failing, passing row
}

// Of returns the coverage of an element.
func (x Matrix) Of(e *code.Element) Coverage {
	failing, passing := x.Failing.rows[e], x.Passing.rows[e]
	return Coverage{Counts{failing.tests, passing.tests, x.Failing.tests, x.Passing.tests}, failing, passing}
}

// Lines returns the lines that a failing test runs, sorted. The caller must not change them.
func (c Coverage) Lines() []int32 { return c.failing.lines }

// Line returns the counts of one line.
func (c Coverage) Line(line int32) Counts {
	return Counts{c.failing.testsAt(line), c.passing.testsAt(line), c.AllFailing, c.AllPassing}
}

// OwnPaths returns the share of the failing tests' distinct sets of lines that no passing test runs just so.
func (c Coverage) OwnPaths() float64 {
	paths := c.failing.paths
	if paths == nil {
		paths = [][]int32{c.failing.lines}
	}
	own := 0
	for _, path := range paths {
		if !c.passing.takes(path) {
			own++
		}
	}
	return float64(own) / float64(len(paths))
}

// FewestPassing returns the fewest passing tests on a line that all failing tests run. With no such
// line, it returns all passing tests.
func (c Coverage) FewestPassing() int {
	fewest := c.AllPassing
	if len(c.Lines()) == 0 && c.Failing == c.AllFailing {
		return c.Passing
	}
	for _, line := range c.Lines() {
		if c.failing.testsAt(line) == c.AllFailing {
			fewest = min(fewest, c.passing.testsAt(line))
		}
	}
	return fewest
}

// Best returns the counts of the first of [Coverage.Lines] that scores highest. An element that was
// compiled without line numbers has its own counts.
func (c Coverage) Best(formula Formula) Counts {
	best := c.Counts
	for i, line := range c.Lines() {
		if counts := c.Line(line); i == 0 || counts != best && formula(counts) > formula(best) {
			best = counts
		}
	}
	return best
}

// BestLines returns those of [Coverage.Lines] that score highest.
func (c Coverage) BestLines(formula Formula) (lines []int32) {
	best := formula(c.Best(formula))
	for _, line := range c.Lines() {
		if formula(c.Line(line)) == best {
			lines = append(lines, line)
		}
	}
	return lines
}
