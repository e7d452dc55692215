package junit

import (
	"path/filepath"
	"slices"

	"github.com/agentfl/agentfl-lsp/localizer/internal/dirwalk"
)

// maxWalkDepth bounds the depth of folders that are searched.
const maxWalkDepth = 40

// walker gathers a layout.
type walker struct{ Layout }

// enter pays no heed to a folder that a build has just removed, or that is forbidden: it holds no reports.
func enter(parent dirwalk.Folder, name string, visit func(dirwalk.Folder)) {
	if parent.Depth < maxWalkDepth {
		parent.Enter(name, visit)
	}
}

func (w *walker) take(dir dirwalk.Folder, wanted func(name string) bool) {
	for _, name := range dir.Files {
		if wanted(name) {
			w.Files = append(w.Files, filepath.Join(dir.Path, name))
		}
	}
}

// watchNearest watches dir or, while it is missing, the nearest folder above it.
func (w *walker) watchNearest(dir string) {
	for !exists(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	w.Folders = append(w.Folders, dir)
}

func (w *walker) layout() Layout {
	slices.Sort(w.Files)
	slices.Sort(w.Folders)
	return Layout{slices.Compact(w.Files), slices.Compact(w.Folders)}
}
