package server

import (
	"slices"

	"go.lsp.dev/uri"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// view is a folder's answer with its positions moved to follow edits. It is immutable, and every
// feature reads from it.
type view struct {
	// Result has the current texts as its sources.
	localizer.Result
	// changed holds the suspects whose methods have been edited since they were analysed.
	changed map[*localizer.Suspect]bool
	// analysedLine holds the line that each suspect had then.
	analysedLine map[*localizer.Suspect]int
	// outdated is set if a suspect's method has been deleted or brought back since the answer.
	outdated bool
	// runsTests is set while the localizer does.
	runsTests bool
	// offersReview is set if the editor has a model to ask, and none is being asked.
	offersReview bool

	answer *answer
	folder *folder
	files  map[string]*file
	client client

	marksByPath    map[string][]mark
	failuresByPath map[string][]failure
	assertions     map[assertion]bool
}

// viewOf returns nil if the folder has no answer. s.mu must be held.
func (s *server) viewOf(f *folder) *view {
	if f.view != nil || f.answer == nil {
		return f.view
	}
	v := &view{
		Result: f.answer.result, changed: map[*localizer.Suspect]bool{}, analysedLine: map[*localizer.Suspect]int{},
		answer: f.answer, folder: f, files: map[string]*file{}, client: s.client, runsTests: runsTests(f.update.State),
		offersReview: f.settings.offerReview && f.update.State != localizer.StateReviewing,
	}
	v.Faults, v.Sources = slices.Clone(v.Faults), map[string]string{}
	fileAt := func(path string) *file {
		if v.files[path] == nil {
			v.files[path] = s.fileOf(f, path)
			v.Sources[path] = v.files[path].text.withLineFeeds()
		}
		return v.files[path]
	}
	moves := func(path string) alignment { return fileAt(path).moves }
	for i := range v.Faults {
		v.move(&v.Faults[i], moves)
	}
	v.AlsoChanged = slices.Clone(v.AlsoChanged)
	for i, edit := range v.AlsoChanged {
		// Only the files that hold marks have their analysed text.
		if file := v.files[edit.Path]; file != nil && edit.Line > 0 {
			_, v.AlsoChanged[i].Line = mover(moves).place(edit.Path, edit.Line)
		}
	}
	v.moveBuildErrors(func(path string) alignment { return fileAt(path).built })
	for _, deleted := range f.answer.deleted {
		if moves(deleted.Path).holdsMethod(deleted) {
			v.outdated = true
		}
	}
	v.index()
	f.view = v
	return v
}

func (v *view) buildFailed() bool { return v.Status == localizer.StatusBuildFailed }

// views returns those of the folders that have a result, inner folders first.
func (s *server) views() []*view {
	s.mu.Lock()
	defer s.mu.Unlock()
	var views []*view
	for _, f := range s.folders {
		if v := s.viewOf(f); v != nil {
			views = append(views, v)
		}
	}
	slices.SortStableFunc(views, func(a, b *view) int { return len(b.folder.root) - len(a.folder.root) })
	return views
}

// viewAt returns the view that points into a document, or nil, and its path for that document.
func (s *server) viewAt(u uri.URI) (*view, string) {
	resolved := realPath(u)
	for _, v := range s.views() {
		for path, file := range v.files {
			if file.realPath == resolved && (len(v.marks(path)) > 0 || len(v.failures(path)) > 0) {
				return v, path
			}
		}
	}
	return nil, ""
}
