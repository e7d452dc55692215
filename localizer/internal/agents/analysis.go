package agents

import (
	"cmp"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/code"
	"github.com/agentfl/agentfl-lsp/localizer/internal/evidence"
)

// covered returns the methods that a failure leads to, those on its stack first.
func covered(f *evidence.Failure) (methods []*code.Element) {
	for c := range f.Candidates() {
		methods = append(methods, c.Element)
	}
	return distinct(methods)
}

func onStack(f *evidence.Failure) []*code.Element {
	return mapped(slices.Concat(f.Frames...), func(frame evidence.Frame) *code.Element { return frame.Element })
}

// helpers returns the test code, other than the tests themselves, that the failures ran.
func helpers(failures []*evidence.Failure) []*code.Element {
	tests := mapped(failures, func(f *evidence.Failure) *code.Element { return f.Test })
	return filtered(distinct(slices.Concat(mapped(failures, covered)...)), func(m *code.Element) bool {
		return m.Test && !slices.Contains(tests, m)
	})
}

// runsOf returns what each traced failure ran of a method.
func runsOf(failures []*evidence.Footprint, m *code.Element) []*evidence.Run {
	var runs []*evidence.Run
	for _, f := range failures {
		if f.Trace != nil {
			runs = append(runs, filtered(f.Trace.Runs, func(run *evidence.Run) bool { return run.Element == m })...)
		}
	}
	return runs
}

func byTestClass(failures []*evidence.Failure) (groups [][]*evidence.Failure) {
	places := map[string]int{}
	for _, f := range failures {
		if _, ok := places[f.Class]; !ok {
			places[f.Class], groups = len(groups), append(groups, nil)
		}
		groups[places[f.Class]] = append(groups[places[f.Class]], f)
	}
	return groups
}

// coverage is the production code that a group of failures ran.
type coverage struct {
	// classes has those on the stack first, so that they are the last to be dropped from a prompt.
	classes []*code.Class
	methods map[*code.Class][]*code.Element
}

// commonCoverage keeps the classes that all failures ran: the limit with the highest share of
// covered methods, and those on a stack. If the failures share no class it keeps any.
func commonCoverage(source code.Source, failures []*evidence.Failure, limit int) coverage {
	c := coverage{methods: map[*code.Class][]*code.Element{}}
	tests := map[*code.Class]int{}
	var all, stack []*code.Class
	for _, f := range failures {
		methods := filtered(covered(f), isProduction)
		for _, m := range methods {
			c.methods[m.Class] = append(c.methods[m.Class], m)
		}
		for _, class := range classesOf(methods) {
			if tests[class]++; tests[class] == 1 {
				all = append(all, class)
			}
		}
		stack = append(stack, classesOf(filtered(onStack(f), isProduction))...)
	}
	share := map[*code.Class]float64{}
	for _, class := range all {
		methods := distinct(c.methods[class])
		slices.SortStableFunc(methods, func(a, b *code.Element) int { return cmp.Compare(a.Line, b.Line) })
		c.methods[class] = methods
		share[class] = float64(len(methods)) / float64(max(len(source.Methods(class)), 1))
	}
	common := filtered(all, func(class *code.Class) bool { return tests[class] == len(failures) })
	if len(common) == 0 {
		common = all
	}
	slices.SortStableFunc(common, func(a, b *code.Class) int {
		return cmp.Or(cmp.Compare(share[b], share[a]), cmp.Compare(a.Name, b.Name))
	})
	c.classes = distinct(append(stack, head(common, limit)...))
	return c
}

func isProduction(m *code.Element) bool { return !m.Test }

func classesOf(methods []*code.Element) []*code.Class {
	return distinct(mapped(methods, func(m *code.Element) *code.Class { return m.Class }))
}
