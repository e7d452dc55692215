package server

import (
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// document is a file that is open in the editor.
type document struct {
	uri  uri.URI
	text *text
}

// realPath gives a file one name, however the editor reached it. It is "" for what is not a file.
func realPath(u uri.URI) string {
	if !u.IsFile() {
		return ""
	}
	path := filepath.Clean(u.FsPath())
	// The file may be new or deleted, so resolve as much of the path as exists.
	for dir, rest := path, ""; filepath.Dir(dir) != dir; dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, rest)
		}
	}
	return path
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	s.edit(params.TextDocument.URI, func(*text) *text { return newText(params.TextDocument.Text) })
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	s.edit(params.TextDocument.URI, func(t *text) *text {
		for _, change := range params.ContentChanges {
			switch change := change.(type) {
			case *protocol.TextDocumentContentChangeWholeDocument:
				t = newText(change.Text)
			case *protocol.TextDocumentContentChangePartial:
				if t != nil {
					t = t.replace(change.Range, change.Text, s.client.encoding)
				}
			}
		}
		return t
	})
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	s.edit(params.TextDocument.URI, func(*text) *text { return nil })
}

// edit changes a document's text. A nil text is that of a closed document.
func (s *server) edit(u uri.URI, change func(*text) *text) {
	path := realPath(u)
	if path == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := change(value(s.documents[path]).text); t != nil {
		s.documents[path] = &document{u, t}
	} else {
		delete(s.documents, path)
	}
	s.forgetFile(path)
}
