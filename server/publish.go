package server

import (
	"bytes"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// After publishing in the background the server pauses, so that a burst goes out as one.
const (
	// workingPause is the least while work is under way.
	workingPause = 200 * time.Millisecond
	// pausePerByte keeps typing beside a huge result from sending over a megabyte a second.
	pausePerByte = time.Microsecond
	longestPause = 3 * time.Second
)

// publisher remembers what the editor was sent, so that it is sent only what has changed.
type publisher struct {
	wake chan struct{}

	mu          sync.Mutex // is taken before server.mu, and held while querying and sending
	views       []*view
	diagnostics map[uri.URI]protocol.LSPAny
	results     map[*folder]told
	lenses      []byte // what lenses and hints are made from
	bytes       int    // sent in this publication
}

// publishSoon is for changes that come in bursts: edits, and the steps of a localization.
func (s *server) publishSoon() {
	select {
	case s.publisher.wake <- struct{}{}:
	default:
	}
}

func (s *server) publishWhenWoken() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.publisher.wake:
		}
		select {
		case <-s.ctx.Done():
		case <-time.After(s.publish()):
		}
	}
}

// publish brings the editor up to date, and returns the pause that should follow.
func (s *server) publish() (pause time.Duration) {
	defer s.survive(nil)
	p := &s.publisher
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bytes = 0
	folders := s.allFolders()
	statuses := make([]statusParams, len(folders))
	for i, f := range folders {
		update := s.catchUp(f)
		statuses[i] = statusParams{string(f.uri), update.State, update.Message}
		if isWorking(update.State) {
			pause = workingPause
		}
	}
	if s.ctx.Err() != nil {
		return 0
	}
	if views := s.views(); !slices.Equal(views, p.views) {
		p.views = views
		s.publishDiagnostics(views)
		s.refresh(views)
	}
	if s.client.extension {
		results := map[*folder]told{}
		for i, f := range folders {
			var v *view
			if n := slices.IndexFunc(p.views, func(v *view) bool { return v.folder == f }); n >= 0 {
				v = p.views[n]
			}
			results[f] = s.publishResult(p.results[f], statuses[i], v)
		}
		p.results = results
	}
	return min(max(pause, time.Duration(p.bytes)*pausePerByte), longestPause)
}

func (s *server) send(method string, params protocol.LSPAny) {
	s.publisher.bytes += len(params)
	s.notify(method, params)
}

func (s *server) publishDiagnostics(views []*view) {
	current := map[uri.URI]protocol.LSPAny{}
	taken := map[string]bool{} // by an inner folder
	for _, v := range views {
		for path, file := range v.files {
			if diagnostics := v.diagnostics(path); len(diagnostics) > 0 && !taken[file.realPath] {
				taken[file.realPath] = true
				current[file.uri] = raw(&protocol.PublishDiagnosticsParams{URI: file.uri, Diagnostics: diagnostics})
			}
		}
	}
	for u := range s.publisher.diagnostics {
		if current[u] == nil {
			s.send(protocol.MethodTextDocumentPublishDiagnostics, raw(&protocol.PublishDiagnosticsParams{URI: u, Diagnostics: []protocol.Diagnostic{}}))
		}
	}
	for u, params := range current {
		if !bytes.Equal(s.publisher.diagnostics[u], params) {
			s.send(protocol.MethodTextDocumentPublishDiagnostics, params)
		}
	}
	s.publisher.diagnostics = current
}

// refresh has the editor ask for lenses and hints again if they may have changed.
func (s *server) refresh(views []*view) {
	var lenses []byte
	for _, v := range views {
		if len(v.Faults) > 0 {
			lenses = fmt.Append(append(lenses, v.encodeFaults(true)...), v.Evidence, v.assertions, v.Status, v.runsTests, v.offersReview)
		}
	}
	if bytes.Equal(lenses, s.publisher.lenses) {
		return
	}
	s.publisher.lenses = lenses
	if s.client.refreshLenses {
		go func() { _ = s.call(s.ctx, protocol.MethodWorkspaceCodeLensRefresh, nil, nil) }()
	}
	if s.client.refreshHints && !s.client.extension {
		go func() { _ = s.call(s.ctx, protocol.MethodWorkspaceInlayHintRefresh, nil, nil) }()
	}
}
