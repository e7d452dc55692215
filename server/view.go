package server

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/agentfl/agentfl-lsp/localizer"
)

// view is a folder's result as the user sees it: without dismissed suspects, cut to the best few,
// and moved to follow edits. It is immutable, and every feature reads from it.
type view struct {
	localizer.Result
	// Faults hides the field of Result, also in JSON.
	Faults []fault `json:"faults"`

	folder *folder
	files  map[string]*file
	client client
}

type fault struct {
	localizer.Fault
	Suspects []suspect `json:"suspects"`
}

type suspect struct {
	localizer.Suspect
	// Changed is set if the method has been edited since it was analysed.
	Changed bool `json:"changed"`
}

// file is the current state of a file that a result points into.
type file struct {
	realPath string
	uri      uri.URI
	text     *text
	moves    alignment
}

// mark is a suspect together with its fault.
type mark struct {
	*suspect
	fault      *fault
	faultIndex int
}

// viewOf returns nil if the folder has no result. s.mu must be held.
func (s *server) viewOf(f *folder) *view {
	if f.view != nil || f.update.Result == nil {
		return f.view
	}
	v := &view{Result: *f.update.Result, Faults: []fault{}, folder: f, files: map[string]*file{}, client: s.client}
	moves := func(path string) alignment {
		v.files[path] = s.fileOf(f, path)
		return v.files[path].moves
	}
	follow := func(path string, line *int) {
		if path != "" {
			now, _ := moves(path).line(*line - 1)
			*line = now + 1
		}
	}
	for _, original := range f.update.Result.Faults {
		shown := fault{Fault: original, Suspects: []suspect{}}
		shown.FailedTests = slices.Clone(original.FailedTests)
		for i := range shown.FailedTests {
			follow(shown.FailedTests[i].Path, &shown.FailedTests[i].Line)
		}
		for _, candidate := range original.Suspects {
			if f.settings.top > 0 && len(shown.Suspects) == f.settings.top {
				break
			}
			moved, changed, exists := moves(candidate.Path).suspect(candidate)
			if !exists || f.isDismissed(&original, &candidate) {
				continue
			}
			moved.Rank = len(shown.Suspects) + 1
			moved.CallPath = slices.Clone(moved.CallPath)
			for i := range moved.CallPath {
				follow(moved.CallPath[i].Path, &moved.CallPath[i].Line)
			}
			shown.Suspects = append(shown.Suspects, suspect{moved, changed})
		}
		v.Faults = append(v.Faults, shown)
	}
	f.view = v
	return v
}

func (s *server) fileOf(f *folder, path string) *file {
	if known := f.files[path]; known != nil {
		return known
	}
	analysed, ok := f.update.Result.Sources[path]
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

// marks returns the suspects in a file, best first. A nil view has none.
func (v *view) marks(path string) []mark {
	if v == nil {
		return nil
	}
	var marks []mark
	for i := range v.Faults {
		for j := range v.Faults[i].Suspects {
			if s := &v.Faults[i].Suspects[j]; s.Path == path {
				marks = append(marks, mark{s, &v.Faults[i], i})
			}
		}
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return a.Rank - b.Rank })
	return marks
}

// marksAround returns the marks of the innermost method that holds pos, one for each of its faults.
func (v *view) marksAround(path string, pos protocol.Position) []mark {
	line := int(pos.Line) + 1
	var found []mark
	for _, m := range v.marks(path) {
		if line < m.Line || line > max(m.Line, m.EndLine) {
			continue
		}
		switch {
		case len(found) > 0 && m.Line == found[0].Line && m.Column == found[0].Column:
			found = append(found, m)
		case len(found) == 0 || m.Line > found[0].Line || m.Line == found[0].Line && touches(v.name(m.suspect).Range, pos):
			found = []mark{m}
		}
	}
	return found
}

// failure is a failing assertion, with the first suspect of its fault.
type failure struct {
	line  int
	first mark
}

// failures returns the failing assertions in a file whose faults have a suspect.
func (v *view) failures(path string) []failure {
	if v == nil {
		return nil
	}
	var failures []failure
	for i := range v.Faults {
		f := &v.Faults[i]
		for _, test := range f.FailedTests {
			if test.Path == path && test.Line > 0 && len(f.Suspects) > 0 {
				// The cases of a parameterized test share their line.
				if next := (failure{test.Line, mark{&f.Suspects[0], f, i}}); !slices.Contains(failures, next) {
					failures = append(failures, next)
				}
			}
		}
	}
	return failures
}

// name locates a suspect's name.
func (v *view) name(s *suspect) protocol.Location {
	file := v.files[s.Path]
	return protocol.Location{URI: file.uri, Range: file.text.span(s.Line-1, s.Column-1, s.EndColumn-1, v.client.encoding)}
}

// line locates a line of the result.
func (v *view) line(path string, line int) protocol.Location {
	file := v.files[path]
	return protocol.Location{URI: file.uri, Range: file.text.lineSpan(line-1, v.client.encoding)}
}

// touches reports whether pos is in r, which lies on one line, or at its end.
func touches(r protocol.Range, pos protocol.Position) bool {
	return pos.Line == r.Start.Line && r.Start.Character <= pos.Character && pos.Character <= r.End.Character
}
