package server

import (
	"slices"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// folder is a workspace folder, with a localizer of its own.
type folder struct {
	uri  uri.URI
	root string // the real path

	// These belong to the jobs of inOrder. watcher is nil until the settings are known.
	watcher  watcher
	problems []string // with the settings, as last shown

	// storing is taken before server.mu, and guards stored, which is what the cache holds.
	storing sync.Mutex
	stored  *dismissals

	// server.mu guards the rest.
	settings  settings
	update    localizer.Update
	dismissed *dismissals
	// allFaults lifts the setting faults, at the user's request.
	allFaults bool
	// answer is what the editor is shown, and may lag behind update. files are those that it points
	// into, by its paths, and view is built from both. These two are filled on demand.
	answer   *answer
	files    map[string]*file
	view     *view
	progress *progress
	question *question
	// askedAtLaunch is set once a run of the editor's has met with no answer.
	askedAtLaunch bool
	// asked is set while the user waits for the outcome of a command. failure is the last one shown.
	asked   bool
	failure string
	// seeksFix is set if that command is the search for a patch, and seeksReview if it asks a model.
	seeksFix, seeksReview bool
}

func (f *folder) close() {
	if w := f.watcher; w != nil {
		f.watcher = nil
		w.Close()
	}
}

func (s *server) allFolders() []*folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.folders)
}

func (s *server) addFolders(added []protocol.WorkspaceFolder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, add := range added {
		root := realPath(add.URI)
		if root != "" && !slices.ContainsFunc(s.folders, func(f *folder) bool { return f.root == root }) {
			s.folders = append(s.folders, &folder{uri: add.URI, root: root, update: localizer.Update{State: localizer.StateIdle}})
		}
	}
}

func (s *server) didChangeWorkspaceFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	s.inOrder(func() {
		for _, removed := range params.Event.Removed {
			for _, f := range s.allFolders() {
				if f.root == realPath(removed.URI) {
					s.removeFolder(f)
				}
			}
		}
		s.addFolders(params.Event.Added)
		s.configure()
	})
}

func (s *server) removeFolder(f *folder) {
	f.close()
	s.onUpdate(f, localizer.Update{State: localizer.StateIdle})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.folders = slices.DeleteFunc(s.folders, func(other *folder) bool { return other == f })
}

// onUpdate shows a step of the folder's localizer.
func (s *server) onUpdate(f *folder, update localizer.Update) {
	defer s.survive(nil)
	notices, progress := s.record(f, update)
	s.storeDismissals(f)
	if progress {
		s.publishSoon()
	} else {
		s.publish()
	}
	for _, n := range notices {
		s.tell(n)
	}
}

// record keeps an update. progress is set if it only takes the work under way a step further.
func (s *server) record(f *folder, update localizer.Update) (notices []notice, progress bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	notices = f.notices(update)
	progress = isWorking(update.State) && update.State == f.update.State
	if update.State == localizer.StateDone && value(update.Result).Status == localizer.StatusPassing {
		f.dismissed, f.allFaults = nil, false
	}
	if runsTests(update.State) != runsTests(f.update.State) || (update.State == localizer.StateReviewing) != (f.update.State == localizer.StateReviewing) {
		f.view = nil
	}
	f.update = update
	s.trackProgress(f)
	return notices, progress
}

func runsTests(state localizer.State) bool {
	return state == localizer.StateTesting || state == localizer.StateTracing
}

// resetChoices brings back dismissed suspects, and the limit on faults.
func (s *server) resetChoices(f *folder) {
	s.mu.Lock()
	f.dismissed, f.allFaults = nil, false
	s.mu.Unlock()
	s.storeDismissals(f)
	s.publishSoon()
}

func (s *server) showAllFaults(f *folder) error {
	s.mu.Lock()
	f.allFaults = true
	s.mu.Unlock()
	s.publish()
	return nil
}
