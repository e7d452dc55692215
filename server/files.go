package server

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"go.lsp.dev/uri"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	// filePoll is the least time between looks at the marked files. Polling these few works where
	// watching does not: in a folder that a branch switch replaces, and on a network drive.
	filePoll = 500 * time.Millisecond
	// pollShare keeps polling thousands of files to a small share of a core.
	pollShare = 200
)

// file is the current state of a file that a result points into.
type file struct {
	realPath string
	uri      uri.URI
	text     *text
	// moves follows the lines of suspects, and built those of build errors, whose text may be newer.
	moves, built alignment
	stamp        stamp
}

// stamp tells the states of a file on disk apart.
type stamp struct {
	missing        bool
	size, modified int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{missing: errors.Is(err, fs.ErrNotExist)}
	}
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano()}
}

// fileOf needs s.mu.
func (s *server) fileOf(f *folder, path string) *file {
	if known := f.files[path]; known != nil {
		return known
	}
	analysed, ok := f.answer.result.Sources[path]
	old := newText(analysed)
	current := &file{uri: uri.File(filepath.Join(f.uri.FsPath(), filepath.FromSlash(path))), text: old}
	current.realPath = realPath(current.uri)
	current.stamp = stampOf(current.realPath)
	if open := s.documents[current.realPath]; open != nil {
		current.uri, current.text = open.uri, open.text
	} else if data, err := os.ReadFile(current.realPath); err == nil && utf8.Valid(data) {
		current.text = newText(strings.TrimPrefix(string(data), "\uFEFF"))
	}
	switch {
	case ok && current.stamp.missing:
		// Editors keep a deleted file open, but it is no longer the project's.
		current.moves.gone = true
	case ok:
		current.moves = align(old, current.text)
	}
	current.built = current.moves
	errs := f.answer.result.BuildErrors
	if i := slices.IndexFunc(errs, func(e localizer.BuildError) bool { return e.Path == path && e.Source != "" }); i >= 0 {
		current.built = align(newText(errs[i].Source), current.text)
		current.built.gone = current.stamp.missing
	}
	if f.files == nil {
		f.files = map[string]*file{}
	}
	f.files[path] = current
	return current
}

// watchFiles makes the marks follow what other programs, such as git, do to their files.
func (s *server) watchFiles() {
	for pause := filePoll; ; {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(pause):
		}
		start := time.Now()
		s.checkFiles()
		pause = min(max(filePoll, pollShare*time.Since(start)), 10*filePoll)
	}
}

func (s *server) checkFiles() {
	var files []*file
	s.mu.Lock()
	for _, f := range s.folders {
		for _, file := range f.files {
			files = append(files, file)
		}
	}
	s.mu.Unlock()
	for _, file := range files {
		if stampOf(file.realPath) != file.stamp {
			s.mu.Lock()
			s.forgetFile(file.realPath)
			s.mu.Unlock()
		}
	}
}

// forgetFile has the file at a real path read again, if a result points into it. It needs s.mu.
func (s *server) forgetFile(path string) {
	for _, f := range s.folders {
		for key, file := range f.files {
			if file.realPath == path {
				delete(f.files, key)
				f.view = nil
				s.publishSoon()
			}
		}
	}
}
