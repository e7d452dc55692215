package rank

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/spectrum"
)

// shortMethod is the most lines that are worth marking when no line stands out.
const shortMethod = 3

// suspectLines returns the method's lines on the stack, and those that best tell failing tests from
// passing ones.
func (g *group) suspectLines(m *code.Element) []int {
	var lines []int
	for _, v := range g.views {
		if line := v.stack[m].line; line >= m.StartLine && line <= m.EndLine {
			lines = append(lines, line)
		}
	}
	if cures := g.cures(m); len(cures) > 0 {
		lines = append(lines, cures[0].Line)
	}
	best, _ := g.matrix.BestLines(m, spectrum.Ochiai)
	if len(best) <= shortMethod || len(lines) == 0 && len(best) < len(g.matrix.Lines(m)) {
		for _, line := range best {
			lines = append(lines, int(line))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// facts tells a reader what was measured, the most telling first.
func (g *group) facts(s *Suspect) []string {
	m := s.Element
	facts := []string{g.Changed[m], g.cureFact(m), g.stackFact(m)}
	if s.Signals[signalNames[wrongValueSource]] > 0 {
		facts = append(facts, "The wrong value that the assertion saw came from here")
	}
	if counts := g.matrix.Element(m); counts.Failing > 0 {
		if lines, best := g.matrix.BestLines(m, spectrum.Ochiai); spectrum.Ochiai(best) > spectrum.Ochiai(counts) {
			facts = append(facts, linesAre(lines)+" run by "+testCounts(best))
		}
		facts = append(facts, "Run by "+testCounts(counts), g.callFact(m))
	} else {
		facts = append(facts, g.reachFact(m))
	}
	if s.Signals[signalNames[initOnly]] == 1 {
		facts = append(facts, "Ran only while a class was being initialized")
	}
	switch {
	case s.Signals[signalNames[methodName]] >= 0.5:
		facts = append(facts, "The failed test is named after it")
	case s.Signals[signalNames[className]] >= 0.7:
		facts = append(facts, "The test class is named after its class")
	case s.Signals[signalNames[testWords]] >= 0.4:
		facts = append(facts, "Its code shares rare words with the failed test")
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

func testCounts(c spectrum.Counts) string {
	if c.AllPassing == 0 {
		return fmt.Sprintf("%d of %d failing tests; no passing test was traced", c.Failing, c.AllFailing)
	}
	return fmt.Sprintf("%d of %d failing and %d of %d passing tests", c.Failing, c.AllFailing, c.Passing, c.AllPassing)
}

func linesAre(lines []int32) string {
	switch len(lines) {
	case 1:
		return fmt.Sprintf("Line %d is", lines[0])
	case 2:
		return fmt.Sprintf("Lines %d and %d are", lines[0], lines[1])
	}
	return fmt.Sprintf("Line %d and %d others are", lines[0], len(lines)-1)
}

func (g *group) cures(m *code.Element) []evidence.Cure {
	var cures []evidence.Cure
	for _, v := range g.views {
		for _, cure := range v.Cures {
			if cure.Element == m {
				cures = append(cures, cure)
			}
		}
	}
	return cures
}

func (g *group) cureFact(m *code.Element) string {
	cures := g.cures(m)
	if len(cures) == 0 {
		return ""
	}
	when, test := "", "the test"
	if cures[0].Only != "" {
		when = ", the " + cures[0].Only + " time only,"
	}
	if len(g.failures) > 1 {
		test = "a failed test"
	}
	return fmt.Sprintf("Inverting the condition on line %d%s makes %s pass", cures[0].Line, when, test)
}

func (g *group) stackFact(m *code.Element) string {
	for _, v := range g.views {
		place, ok := v.stack[m]
		if !ok {
			continue
		}
		fact := "On the failure's stack"
		if place.position == 0 {
			fact = "The innermost project method on the failure's stack"
		}
		if place.line > 0 {
			fact += fmt.Sprintf(", at line %d", place.line)
		}
		return fact
	}
	return ""
}

// callFact describes the method's last call in a failed test.
func (g *group) callFact(m *code.Element) string {
	for _, v := range g.views {
		detail := v.detail(m)
		if detail == nil || len(detail.Calls) == 0 {
			continue
		}
		call := detail.Calls[len(detail.Calls)-1]
		fact := m.Name + "(" + strings.Join(call.Arguments, ", ") + ")"
		switch {
		case call.Threw != "":
			fact += " threw " + call.Threw
		case call.Returned != "":
			fact += " returned " + call.Returned
		case len(call.Arguments) > 0:
			fact = "Called as " + fact
		default:
			return ""
		}
		if detail.Count > 1 {
			fact += fmt.Sprintf(", in the last of %d calls", detail.Count)
		}
		return fact
	}
	return ""
}

func (g *group) reachFact(m *code.Element) string {
	for _, v := range g.views {
		reach, ok := v.reached[m]
		switch {
		case !ok || reach.Caller == nil:
		case reach.Caller == v.Test:
			return fmt.Sprintf("Called by the failed test, on line %d", reach.Line)
		default:
			return "The failed test can reach it through " + reach.Caller.String()
		}
	}
	return ""
}

// longestPath bounds a call path, which a deep recursion would otherwise make unreadable.
const longestPath = 12

// path returns the calls from a test to m: from the stack, else the trace, else the source.
func (g *group) path(m *code.Element) []evidence.Frame {
	for _, find := range []func(*view, *code.Element) []evidence.Frame{stackCallers, tracedCallers, sourceCallers} {
		for _, v := range g.views {
			if path := find(v, m); len(path) > 0 {
				slices.Reverse(path)
				return path
			}
		}
	}
	return nil
}

func stackCallers(v *view, m *code.Element) []evidence.Frame {
	var path []evidence.Frame
	for _, frame := range v.stack[m].callers {
		if len(path) < longestPath && frame.Element != m && !holds(path, frame.Element) {
			path = append(path, frame)
		}
	}
	return path
}

// tracedCallers follows, at each step, the caller that was entered last before the callee.
func tracedCallers(v *view, m *code.Element) []evidence.Frame {
	var path []evidence.Frame
	for callee := m; len(path) < longestPath && v.detail(callee) != nil; {
		var latest *code.Element
		for _, caller := range v.detail(callee).Callers {
			detail := v.detail(caller)
			if caller != m && detail != nil && !holds(path, caller) && (latest == nil || detail.Last > v.detail(latest).Last) {
				latest = caller
			}
		}
		if latest == nil {
			break
		}
		frame := evidence.Frame{Element: latest}
		if reach := v.reached[callee]; reach.Caller == latest {
			frame.Line = reach.Line
		}
		path, callee = append(path, frame), latest
	}
	return path
}

func sourceCallers(v *view, m *code.Element) []evidence.Frame {
	var path []evidence.Frame
	for reach := v.reached[m]; reach.Caller != nil && len(path) < longestPath && !holds(path, reach.Caller); reach = v.reached[reach.Caller] {
		path = append(path, evidence.Frame{Element: reach.Caller, Line: reach.Line})
	}
	return path
}

func holds(path []evidence.Frame, m *code.Element) bool {
	return slices.ContainsFunc(path, func(f evidence.Frame) bool { return f.Element == m })
}
