package spectrum

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// Tally sums the columns of a coverage matrix: for each method and line, the tests that run it.
type Tally struct {
	tests int
	rows  map[*code.Element]*row
}

type row struct {
	tests int
	lines map[int32]int
}

// Count tallies the traces.
func Count(traces []*evidence.Trace) Tally {
	tally := Tally{len(traces), map[*code.Element]*row{}}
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
	if r == nil {
		r = &row{lines: make(map[int32]int, len(u.run.Lines))}
		t.rows[u.run.Element] = r
	}
	r.tests += u.tests
	for _, line := range u.run.Lines {
		r.lines[line] += u.tests
	}
}

func (t Tally) row(m *code.Element) row {
	if r := t.rows[m]; r != nil {
		return *r
	}
	return row{}
}

// Matrix is the coverage of a set of failing tests against that of the passing ones.
type Matrix struct {
	Failing, Passing Tally
}

// Method returns the counts of a method.
func (x Matrix) Element(m *code.Element) Counts {
	return Counts{x.Failing.row(m).tests, x.Passing.row(m).tests, x.Failing.tests, x.Passing.tests}
}

// Line returns the counts of one line of a method.
func (x Matrix) Line(m *code.Element, line int32) Counts {
	return Counts{x.Failing.row(m).lines[line], x.Passing.row(m).lines[line], x.Failing.tests, x.Passing.tests}
}

// Lines returns the lines of a method that a failing test runs, sorted.
func (x Matrix) Lines(m *code.Element) []int32 {
	return slices.Sorted(maps.Keys(x.Failing.row(m).lines))
}

// BestLines returns those of [Matrix.Lines] that score highest, and the counts of the first. A
// method compiled without line numbers has no lines, and its own counts.
func (x Matrix) BestLines(m *code.Element, formula Formula) ([]int32, Counts) {
	var lines []int32
	best := x.Element(m)
	for _, line := range x.Lines(m) {
		counts := x.Line(m, line)
		switch {
		case lines == nil || formula(counts) > formula(best):
			lines, best = []int32{line}, counts
		case formula(counts) == formula(best):
			lines = append(lines, line)
		}
	}
	return lines, best
}
