package localizer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
	"github.com/agentfl/agentfl-lsp/localizer/internal/gather"
	"github.com/agentfl/agentfl-lsp/localizer/internal/trial"
)

// mostWatchedTests is how many failed tests are run to find one that reaches a line.
const mostWatchedTests = 10

// Variable is a local, an argument or a field, with a summary of its value.
type Variable struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// LineValues are the variables that a line names, as a failed test last ran it. One that the line
// assigns has its new value.
type LineValues struct {
	Line      int        `json:"line"`
	Variables []Variable `json:"variables"`
}

// String writes the variables, as in "amount = 1050, discount = 0".
func (v LineValues) String() string {
	parts := make([]string, len(v.Variables))
	for i, variable := range v.Variables {
		parts[i] = variable.Name + " = " + variable.Value
	}
	return strings.Join(parts, ", ")
}

func (s *Snapshot) valuesIn(e *code.Element, failures []*evidence.Failure) (all []LineValues) {
	i := slices.IndexFunc(failures, func(f *evidence.Failure) bool { return slices.Contains(f.Watched, e) })
	if i < 0 {
		return nil
	}
	lines := strings.Split(s.index.Code(e), "\n")
	for _, v := range failures[i].Values {
		if at := v.Line - e.StartLine; v.Path == e.Path && e.Holds(v.Line) && at < len(lines) {
			if named := v.NamedIn(lines[at]); len(named) > 0 {
				all = append(all, LineValues{v.Line, variables(named)})
			}
		}
	}
	return all
}

// ValuesAt are all the variables and fields at a line, as a failed test reaches it.
type ValuesAt struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	// Test is nil if no failed test reaches the line.
	Test *FailedTest `json:"test"`
	// Visits counts how often it does, and Visit says which of them the values are of.
	Visit  int64 `json:"visit"`
	Visits int64 `json:"visits"`
	// Variables are as the line begins, and Assigned are the locals that it then sets.
	Variables []Variable `json:"variables"`
	Assigned  []Variable `json:"assigned"`
	// Source is the line's text.
	Source string `json:"-"`
}

// Values runs a failed test of the workspace at dir, and reads the values at a line. test chooses
// among the failed tests by the end of "Class.method", or by a class, and may be empty.
func Values(ctx context.Context, dir string, at Place, test string, opts Options, progress func(Update)) (*ValuesAt, error) {
	w, err := openWorkspace(dir, opts)
	if err != nil {
		return nil, err
	}
	return w.newEngine(opts, progress).values(ctx, at, test)
}

func (e *engine) values(ctx context.Context, at Place, test string) (*ValuesAt, error) {
	before, err := e.runTestsIfNoReports(ctx)
	if err != nil {
		return nil, err
	}
	s, err := e.observe(ctx, before)
	if err != nil {
		return nil, err
	}
	element, err := s.runningAt(at)
	if err != nil {
		return nil, err
	}
	tests, err := s.reaching(element, test)
	if err != nil {
		return nil, err
	}
	project, err := e.project()
	if err != nil {
		return nil, errorOf(ErrNoInput, "cannot run the tests: %w", err)
	}
	e.announce(ctx, StateTracing, "Running "+count(len(tests), "failed test"), nil)
	lab, err := e.openLab(ctx, s, project, tests[0])
	if err != nil {
		return nil, err
	}
	defer lab.Close(ctx)
	tests = slices.DeleteFunc(tests, func(t *gather.Test) bool { return !lab.CanRun(t) })
	line := *element
	line.StartLine, line.EndLine = at.Line, at.Line
	o, err := lab.Reproduce(ctx, trial.Trial{Tests: tests, Watch: gather.Targets([]*code.Element{&line})})
	if err != nil {
		return nil, err
	}
	failed := o.With(trial.Failed, tests)
	if len(failed) == 0 {
		return nil, fmt.Errorf("%s.%s does not fail when it is run again: run the tests first", tests[0].Class, tests[0].Name)
	}
	out := &ValuesAt{Version: ResultVersion, Path: element.Path, Line: at.Line, Variables: []Variable{}, Assigned: []Variable{}}
	out.Source = strings.Split(s.index.Text(element.Path), "\n")[at.Line-1]
	for _, t := range failed {
		if found := gather.Values(o.Traces[t], []*code.Element{&line}); len(found) > 0 {
			out.Test = new(convertFailure(s.evidence.Failures[slices.Index(s.suite.Failed(), t)]))
			out.Visit, out.Visits, out.Variables, out.Assigned = found[0].Visit, found[0].Visits, variables(found[0].Before), variables(found[0].Assigned)
			break
		}
	}
	return out, nil
}

func variables(all []evidence.Variable) []Variable {
	out := make([]Variable, len(all))
	for i, v := range all {
		out[i] = Variable(v)
	}
	return out
}

func (s *Snapshot) runningAt(at Place) (*code.Element, error) {
	path, err := s.sourceCalled(at.Path)
	if err != nil {
		return nil, err
	}
	if element := s.suite.Holder(path, at.Line); element != nil && element.HasBody() {
		return element, nil
	}
	return nil, errorOf(ErrOptions, "%s has no code that runs on line %d", path, at.Line)
}

// reaching returns the failed tests of a name, first those that are known to lead to an element.
func (s *Snapshot) reaching(element *code.Element, name string) ([]*gather.Test, error) {
	var leading, others []*gather.Test
	for i, t := range s.suite.Failed() {
		if t.Runner() == "" || name != "" && !isTestCalled(t, name) {
			continue
		}
		leads := false
		for c := range s.evidence.Failures[i].Candidates() {
			leads = leads || c.Element == element
		}
		if leads {
			leading = append(leading, t)
		} else {
			others = append(others, t)
		}
	}
	tests := append(leading, others...)
	if len(tests) == 0 && name != "" {
		return nil, errorOf(ErrNoInput, "no failed test is called %q", name)
	} else if len(tests) == 0 {
		return nil, errorOf(ErrNoInput, "the reports hold no failed test that can be run again")
	}
	return tests[:min(len(tests), mostWatchedTests)], nil
}
