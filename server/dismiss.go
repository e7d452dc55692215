package server

import (
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// dismissal says that a method is not to blame for some failed tests. It outlasts a run, because
// the user's judgement holds while those tests go on failing.
type dismissal struct {
	method localizer.Suspect
	tests  []localizer.FailedTest
}

func (f *folder) isDismissed(fault *localizer.Fault, s *localizer.Suspect) bool {
	return slices.ContainsFunc(f.dismissed, func(d dismissal) bool {
		m := &d.method
		return m.Path == s.Path && m.Class == s.Class && m.Method == s.Method && slices.Equal(m.Parameters, s.Parameters) &&
			slices.ContainsFunc(d.tests, func(test localizer.FailedTest) bool {
				return slices.ContainsFunc(fault.FailedTests, func(other localizer.FailedTest) bool {
					return other.Class == test.Class && other.Name == test.Name
				})
			})
	})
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
		v.folder.dismissed = append(v.folder.dismissed, dismissal{m.Suspect, m.fault.FailedTests})
	}
	v.folder.view = nil
	s.publishSoon()
	return nil, nil
}

func (s *server) restoreDismissed(f *folder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f.dismissed, f.view = nil, nil
	s.publishSoon()
}
