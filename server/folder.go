package server

import (
	"slices"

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

	// server.mu guards the rest.
	settings  settings
	update    localizer.Update
	dismissed []dismissal
	// files are those that the result points into, by its paths, and view is built from them.
	// Both are filled on demand.
	files    map[string]*file
	view     *view
	progress *progress
	question *question
	// asked is set while the user waits for the outcome of a command. failure is the last one shown.
	asked   bool
	failure string
}

func (f *folder) close() {
	if w := f.watcher; w != nil {
		f.watcher = nil
		w.Close()
	}
}

// forgetFile drops what is known of the file at a real path, and reports whether that was anything.
func (f *folder) forgetFile(path string) (known bool) {
	for key, file := range f.files {
		if file.realPath == path {
			delete(f.files, key)
			f.view, known = nil, true
		}
	}
	return known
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
	notices := s.record(f, update)
	s.publish()
	for _, n := range notices {
		s.tell(n)
	}
}

func (s *server) record(f *folder, update localizer.Update) []notice {
	s.mu.Lock()
	defer s.mu.Unlock()
	notices := f.notices(update)
	if update.Result != f.update.Result {
		f.files, f.view = nil, nil
	}
	if update.State == localizer.StateDone && update.Result != nil && update.Result.Tests.Failed == 0 {
		f.dismissed = nil
	}
	f.update = update
	s.trackProgress(f)
	return notices
}
