package server

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/agentfl/agentfl-lsp/internal/cache"
	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/localizer"
)

type explanation struct {
	Markdown string `json:"markdown"`
}

func (s *server) explain(args arguments) (any, error) {
	v, index := s.faultAt(args)
	if v == nil {
		return nil, requestFailed("There is no failed test to explain.")
	}
	result := explanation{render.Explain(&v.Result, index, v)}
	return s.present(v, "explanation.md", result.Markdown, result), nil
}

// present returns a command's result. For an editor that does not show that itself, it opens the text as a file.
func (s *server) present(v *view, name, text string, result any) any {
	if s.client.extension {
		return result
	}
	return later(func() (any, error) {
		dir, err := cache.Workspace(v.folder.root)
		path := filepath.Join(dir, name)
		if err == nil {
			err = cache.WriteFile(path, []byte(text))
		}
		if err != nil {
			return nil, requestFailed("Cannot write %s: %v", name, err)
		}
		s.open(uri.File(path), protocol.Position{})
		return result, nil
	})
}

// faultAt picks the fault to explain: the one that is named, else that of the suspect or failing
// assertion at the position, else the first of the nearest folder.
func (s *server) faultAt(args arguments) (*view, int) {
	v, path := s.viewAt(args.URI)
	if v == nil {
		if v = s.nearestView(args); v == nil {
			return nil, 0
		}
	}
	if index := args.Fault; index != nil && 0 <= *index && *index < len(v.Faults) {
		return v, *index
	}
	if args.Position != nil {
		if marks := v.marksAround(path, *args.Position); len(marks) > 0 {
			return v, marks[0].faultIndex
		}
		for _, failure := range v.failures(path) {
			if failure.line == int(args.Position.Line)+1 {
				return v, failure.first.faultIndex
			}
		}
	}
	return v, 0
}

// nearestView returns a view with a fault, of the folder that args names or points into if possible.
func (s *server) nearestView(args arguments) *view {
	views := slices.DeleteFunc(s.views(), func(v *view) bool {
		return len(v.Faults) == 0 || args.Folder != "" && realPath(args.Folder) != v.folder.root
	})
	if len(views) == 0 {
		return nil
	}
	path := realPath(args.URI)
	return views[max(0, slices.IndexFunc(views, func(v *view) bool {
		return strings.HasPrefix(path, v.folder.root+string(filepath.Separator))
	}))]
}

// Changed reports whether the method of one of the view's suspects has been edited since the run.
func (v *view) Changed(s *localizer.Suspect) bool { return v.changed[s] }

// Link returns the target of a Markdown link to a line of the result.
func (v *view) Link(path string, line int) string {
	target := uri.File(filepath.Join(v.folder.uri.FsPath(), filepath.FromSlash(path)))
	return fmt.Sprintf("%s#L%d", target, max(line, 1))
}
