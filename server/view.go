package server

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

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
	// outdated is set if a suspect's method has been deleted or brought back since the answer.
	outdated bool

	answer *answer
	folder *folder
	files  map[string]*file
	client client

	marksByPath    map[string][]mark
	failuresByPath map[string][]failure
	assertions     map[assertion]bool
}

// file is the current state of a file that a result points into.
type file struct {
	realPath string
	uri      uri.URI
	text     *text
	moves    alignment
}

// viewOf returns nil if the folder has no answer. s.mu must be held.
func (s *server) viewOf(f *folder) *view {
	if f.view != nil || f.answer == nil {
		return f.view
	}
	v := &view{
		Result: f.answer.result, changed: map[*localizer.Suspect]bool{},
		answer: f.answer, folder: f, files: map[string]*file{}, client: s.client,
	}
	v.Faults, v.Sources = slices.Clone(v.Faults), map[string]string{}
	moves := func(path string) alignment {
		if v.files[path] == nil {
			v.files[path] = s.fileOf(f, path)
			v.Sources[path] = v.files[path].text.withLineFeeds()
		}
		return v.files[path].moves
	}
	for i := range v.Faults {
		v.move(&v.Faults[i], moves)
	}
	for _, deleted := range f.answer.deleted {
		if moves(deleted.Path).holdsMethod(deleted) {
			v.outdated = true
		}
	}
	v.index()
	f.view = v
	return v
}

// move puts a fault's positions where they are now. It replaces the slices that it changes, since
// they are the answer's.
func (v *view) move(f *localizer.Fault, moves func(path string) alignment) {
	follow := func(path string, line int) int {
		if path == "" {
			return line
		}
		now, _ := moves(path).line(line - 1)
		return now + 1
	}
	tests, copied, now := f.FailedTests, false, 0
	for i, test := range tests {
		// The rows of a parameterized test can be thousands, all on one line.
		if i == 0 || test.Path != tests[i-1].Path || test.Line != tests[i-1].Line {
			now = follow(test.Path, test.Line)
		}
		if now != test.Line {
			if !copied {
				f.FailedTests, copied = slices.Clone(tests), true
			}
			f.FailedTests[i].Line = now
		}
	}

	// With this capacity, append leaves the keys of v.changed in place.
	suspects := make([]localizer.Suspect, 0, len(f.Suspects))
	for _, before := range f.Suspects {
		s, changed, exists := moves(before.Path).suspect(before)
		if !exists {
			v.outdated = true
			continue
		}
		s.Rank = len(suspects) + 1
		s.CallPath = slices.Clone(s.CallPath)
		for i, step := range s.CallPath {
			s.CallPath[i].Line = follow(step.Path, step.Line)
		}
		suspects = append(suspects, s)
		v.changed[&suspects[len(suspects)-1]] = changed
	}
	f.Suspects = suspects
}

func (s *server) fileOf(f *folder, path string) *file {
	if known := f.files[path]; known != nil {
		return known
	}
	analysed, ok := f.answer.result.Sources[path]
	old := newText(analysed)
	current := &file{uri: uri.File(filepath.Join(f.uri.FsPath(), filepath.FromSlash(path))), text: old}
	current.realPath = realPath(current.uri)
	if open := s.documents[current.realPath]; open != nil {
		current.uri, current.text = open.uri, open.text
	} else if data, err := os.ReadFile(current.realPath); err == nil && utf8.Valid(data) {
		current.text = newText(strings.TrimPrefix(string(data), "\uFEFF"))
	}
	if ok {
		current.moves = align(old, current.text)
	}
	if f.files == nil {
		f.files = map[string]*file{}
	}
	f.files[path] = current
	return current
}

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
