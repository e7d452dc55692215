package localizer

import (
	"math"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/rank"
	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// convert makes a public result of the job's state. Lists are never nil, for the sake of JSON.
func (j *job) convert() *Result {
	r := &Result{
		Version:  ResultVersion,
		Evidence: []string{"report"},
		Faults:   []Fault{},
		Usage:    j.usage,
		Warnings: list(slices.Concat(j.reportWarnings, j.suite.Warnings, j.warnings)),
		Sources:  map[string]string{},
	}
	for _, t := range j.suite.Tests {
		r.Tests.add(t.Status)
	}
	if len(j.faults) == 0 {
		return r
	}
	r.Warnings = append(r.Warnings, j.index.Warnings(j.leadingFiles()...)...)
	if j.traced() {
		r.Evidence = append(r.Evidence, "trace")
	} else if j.opts.Formula != "" {
		r.Warnings = append(r.Warnings, "A formula ranks from traces, and there are none: allow a re-run, or use `agentfl-lsp run`.")
	}
	if len(j.evidence.Changed) > 0 {
		r.Evidence = append(r.Evidence, "changes")
	}
	if j.evidence.Experimented {
		r.Evidence = append(r.Evidence, "experiments")
	}
	if j.reviewed {
		r.Evidence, r.Model = append(r.Evidence, "agents"), j.opts.Model.Name
	}
	for _, fault := range j.faults {
		r.Faults = append(r.Faults, convertFault(fault, j.opts.Top))
	}
	lines := map[string][]string{}
	addSource := func(path string) {
		if _, ok := r.Sources[path]; !ok && path != "" {
			r.Sources[path] = j.index.Text(path)
			lines[path] = strings.Split(r.Sources[path], "\n")
		}
	}
	for _, fault := range r.Faults {
		for _, test := range fault.FailedTests {
			addSource(test.Path)
		}
		for i, suspect := range fault.Suspects {
			addSource(suspect.Path)
			fault.Suspects[i].SuspectLines = withCode(suspect.SuspectLines, lines[suspect.Path])
			for _, step := range suspect.CallPath {
				addSource(step.Path)
			}
		}
	}
	return r
}

// leadingFiles returns the paths of each fault's first test and first suspects.
func (j *job) leadingFiles() []string {
	const suspects = 5
	var paths []string
	for _, fault := range j.faults {
		if test := fault.Failures[0].Test; test != nil {
			paths = append(paths, test.Class.Path)
		}
		for _, s := range fault.Suspects[:min(len(fault.Suspects), suspects)] {
			paths = append(paths, s.Element.Class.Path)
		}
	}
	return paths
}

// withCode drops the lines that hold only braces, to which compilers attribute implicit returns.
func withCode(numbers []int, lines []string) []int {
	return slices.DeleteFunc(numbers, func(n int) bool { return n > len(lines) || strings.Trim(lines[n-1], "{} \t") == "" })
}

func (c *TestCounts) add(status testrun.Status) {
	c.Total++
	switch status {
	case testrun.Failed:
		c.Failed++
	case testrun.Flaky:
		c.Flaky++
	case testrun.Skipped:
		c.Skipped++
	}
}

func convertFault(f rank.Fault, top int) Fault {
	out := Fault{Behavior: f.Behavior, Causes: f.Causes, Suspects: []Suspect{}}
	if f.SuspiciousClass != nil {
		out.SuspiciousClass = &SuspiciousClass{f.SuspiciousClass.Name, f.ClassReason}
	}
	for _, failure := range f.Failures {
		out.FailedTests = append(out.FailedTests, convertFailure(failure))
	}
	for i, s := range f.Suspects {
		if top > 0 && i == top {
			break
		}
		out.Suspects = append(out.Suspects, convertSuspect(s, i+1))
	}
	return out
}

func convertFailure(f *evidence.Failure) FailedTest {
	out := FailedTest{Class: f.Class, Name: f.Name, Message: f.Message, Type: f.Type, DidNotReproduce: f.NotReproduced}
	frame, ok := f.Assertion()
	if !ok {
		frame.Element = f.Test
	}
	if frame.Element != nil {
		out.Path, out.Line = frame.Element.Class.Path, lineIn(frame.Element, frame.Line)
	}
	return out
}

var verdicts = map[rank.Verdict]Verdict{rank.Unreviewed: VerdictUnreviewed, rank.Buggy: VerdictBuggy, rank.Clean: VerdictClean}

func convertSuspect(s rank.Suspect, place int) Suspect {
	m := s.Element
	out := Suspect{
		Rank: place, Class: m.Class.Name, Method: m.Name, Parameters: list(m.Parameters), Label: m.String(),
		Path: m.Class.Path, Line: m.Line, Column: m.Column + 1, EndColumn: m.EndColumn + 1, EndLine: m.EndLine,
		SuspectLines: list(s.Lines), Score: s.Score, Confidence: math.Round(s.Confidence*1e4) / 1e4,
		Signals: s.Signals, Facts: list(s.Facts), Verdict: verdicts[s.Verdict], Rationale: s.Rationale, Fix: s.Fix,
	}
	for _, frame := range s.Path {
		out.CallPath = append(out.CallPath, Step{frame.Element.String(), frame.Element.Class.Path, lineIn(frame.Element, frame.Line)})
	}
	return out
}

// lineIn returns line, or the method's own where it is unknown or from an older version of the file.
func lineIn(m *code.Element, line int) int {
	if line < m.StartLine || line > m.EndLine {
		return m.Line
	}
	return line
}

func list[T any](items []T) []T {
	return append([]T{}, items...)
}
