package server

import (
	"slices"
	"strings"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// dismissals is an immutable list, whose nil is empty. Each says that a method is not to blame for
// some failed tests. It outlasts a run, because the user's judgement holds while those tests fail.
type dismissals struct {
	method  methodID
	tests   map[testID]bool
	earlier *dismissals
}

// methodID names a method wherever it stands in its file.
type methodID struct{ path, class, name, parameters string }

func methodOf(s *localizer.Suspect) methodID {
	return methodID{s.Path, s.Class, s.Method, strings.Join(s.Parameters, ",")}
}

func (d *dismissals) with(m mark) *dismissals {
	tests := make(map[testID]bool, len(m.fault.FailedTests))
	for _, test := range m.fault.FailedTests {
		tests[testID{test.Class, test.Name}] = true
	}
	return &dismissals{methodOf(m.Suspect), tests, d}
}

// cover reports whether the suspect was dismissed for any of the fault's tests.
func (d *dismissals) cover(fault *localizer.Fault, s *localizer.Suspect) bool {
	for ; d != nil; d = d.earlier {
		if d.method == methodOf(s) && slices.ContainsFunc(fault.FailedTests, func(test localizer.FailedTest) bool {
			return d.tests[testID{test.Class, test.Name}]
		}) {
			return true
		}
	}
	return false
}

func (s *server) dismiss(args arguments) (any, error) {
	v, path := s.viewAt(args.URI)
	marks := v.marksAround(path, value(args.Position))
	if len(marks) == 0 {
		return nil, requestFailed("There is no suspect here to dismiss.")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range marks {
		v.folder.dismissed = v.folder.dismissed.with(m)
	}
	return later(func() (any, error) {
		s.publish()
		return nil, nil
	}), nil
}
