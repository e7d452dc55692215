package trace

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/testrun"
)

// setUps finds the set-up that a failure with no trace of its own stands for.
type setUps struct {
	all []*Trace
	// byMethod and byDisplay give the first place in all of a set-up that has a method.
	byMethod, byDisplay map[string]int
	ofClass             *Trace
}

func newSetUps(traces []*Trace) setUps {
	s := setUps{byMethod: map[string]int{}, byDisplay: map[string]int{}}
	s.all = slices.DeleteFunc(slices.Clone(traces), func(t *Trace) bool { return !t.SetUp })
	for i, t := range slices.Backward(s.all) {
		if t.Method == "" {
			s.ofClass = t
		} else {
			s.byMethod[t.Method], s.byDisplay[t.Display] = i, i
		}
	}
	return s
}

// of returns the set-up of the method that the failure names, such as a failed argument provider's
// test or TestNG's @BeforeClass, or else the class's. It may return nil.
func (s setUps) of(test testrun.Test) *Trace {
	if len(s.all) == 0 {
		return nil
	}
	first := len(s.all)
	try := func(places map[string]int, name string) {
		if i, ok := places[name]; ok {
			first = min(first, i)
		}
	}
	try(s.byMethod, identifier(test.Name))
	try(s.byDisplay, test.Name)
	for method := range methodsOnStack(test) {
		try(s.byMethod, method)
	}
	switch {
	case first < len(s.all):
		return s.all[first]
	case test.Name == "" || test.Name == "initializationError":
		return s.all[0]
	}
	return s.ofClass
}
