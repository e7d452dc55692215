package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// dismissalsFile is in the workspace's cache, and holds a list of [dismissal].
const dismissalsFile = "dismissed-v1.json"

// dismissal says that a suspect is not to blame for some failed tests. It outlasts a run and the
// server, because the user's judgement holds while those tests fail.
type dismissal struct {
	Suspect suspectID `json:"method"`
	Tests   []testID  `json:"tests"`
}

// dismissals is an immutable list, whose nil is empty.
type dismissals struct {
	dismissal
	tests   map[testID]bool
	earlier *dismissals
}

func (d *dismissals) with(next dismissal) *dismissals {
	tests := make(map[testID]bool, len(next.Tests))
	for _, test := range next.Tests {
		tests[test] = true
	}
	return &dismissals{next, tests, d}
}

// cover reports whether the suspect was dismissed for any of the fault's tests.
func (d *dismissals) cover(fault *localizer.Fault, s *localizer.Suspect) bool {
	for ; d != nil; d = d.earlier {
		if d.Suspect.names(s) && slices.ContainsFunc(fault.FailedTests, func(test localizer.FailedTest) bool {
			return d.tests[testID{test.Class, test.Name}]
		}) {
			return true
		}
	}
	return false
}

// dismiss rules a suspect out for one fault: the one that is named, or else that which ranks it best.
func (s *server) dismiss(args arguments) (any, error) {
	v, path := s.viewAt(args.URI)
	marks := v.marksAround(path, value(args.Position))
	i := slices.IndexFunc(marks, func(m mark) bool {
		return (args.Fault == nil || *args.Fault == m.faultIndex) && (args.Label == "" || args.Label == m.Label)
	})
	if i < 0 {
		return nil, requestFailed("There is no suspect here to dismiss.")
	}
	next := dismissal{Suspect: v.idOf(marks[i].Suspect)}
	for _, test := range marks[i].fault.FailedTests {
		next.Tests = append(next.Tests, testID{test.Class, test.Name})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	v.folder.dismissed = v.folder.dismissed.with(next)
	return later(func() (any, error) {
		s.storeDismissals(v.folder)
		s.publish()
		return nil, nil
	}), nil
}

// loadDismissals reads what an earlier server stored.
func (s *server) loadDismissals(f *folder) {
	f.storing.Lock()
	defer f.storing.Unlock()
	var err error
	if f.stored, err = readDismissals(f.root); err != nil {
		s.log(protocol.MessageTypeWarning, "Dismissed suspects are shown again: "+err.Error())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	f.dismissed = f.stored
}

// storeDismissals writes the folder's dismissals if they have changed.
func (s *server) storeDismissals(f *folder) {
	f.storing.Lock()
	defer f.storing.Unlock()
	s.mu.Lock()
	now := f.dismissed
	s.mu.Unlock()
	if now == f.stored {
		return
	}
	f.stored = now
	if err := writeDismissals(f.root, now); err != nil {
		s.tell(notice{protocol.MessageTypeWarning, "Which suspects are dismissed cannot be stored, and holds until the editor closes: " + err.Error(), true})
	}
}

func readDismissals(root string) (*dismissals, error) {
	dir, err := cache.Workspace(root)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, dismissalsFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var list []dismissal
	if err := json.Unmarshal(data, &list); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var d *dismissals
	for _, next := range list {
		d = d.with(next)
	}
	return d, nil
}

func writeDismissals(root string, d *dismissals) error {
	dir, err := cache.Workspace(root)
	if err != nil {
		return err
	}
	list := []dismissal{}
	for ; d != nil; d = d.earlier {
		list = append(list, d.dismissal)
	}
	return cache.WriteFile(filepath.Join(dir, dismissalsFile), encode(list))
}
