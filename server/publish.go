package server

import (
	"bytes"
	"encoding/json"
	"sync"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	methodResult = "agentfl/result"
	// extensionVersion is the version of agentfl/result and of the commands' arguments.
	extensionVersion = 1
)

// publisher remembers what the editor was sent, so that typing sends only what it changes.
type publisher struct {
	wake chan struct{}

	mu          sync.Mutex // is taken before server.mu, and held while sending
	diagnostics map[uri.URI]protocol.LSPAny
	results     map[uri.URI]protocol.LSPAny
	faults      []byte
}

type resultParams struct {
	Folder  string          `json:"folder"`
	State   localizer.State `json:"state"`
	Message string          `json:"message"`
	Result  *view           `json:"result"`
}

// publishSoon is for handlers. A burst of edits is published once.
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
			s.publish()
		}
	}
}

// publish brings the editor up to date.
func (s *server) publish() {
	defer s.survive(nil)
	s.publisher.mu.Lock()
	defer s.publisher.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	views := s.views()
	s.publishDiagnostics(views)
	s.refresh(views)
	if s.client.extension {
		s.publishResults()
	}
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
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: u, Diagnostics: []protocol.Diagnostic{}})
		}
	}
	s.sendChanged(protocol.MethodTextDocumentPublishDiagnostics, &s.publisher.diagnostics, current)
}

func (s *server) publishResults() {
	current := map[uri.URI]protocol.LSPAny{}
	for _, params := range s.results() {
		current[uri.URI(params.Folder)] = encodeResult(params)
	}
	s.sendChanged(methodResult, &s.publisher.results, current)
}

func (s *server) results() []resultParams {
	s.mu.Lock()
	defer s.mu.Unlock()
	var results []resultParams
	for _, f := range s.folders {
		results = append(results, resultParams{string(f.uri), f.update.State, f.update.Message, s.viewOf(f)})
	}
	return results
}

// encodeResult uses the encoder that the command line does, so that the two agree.
func encodeResult(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

func (s *server) sendChanged(method string, sent *map[uri.URI]protocol.LSPAny, current map[uri.URI]protocol.LSPAny) {
	for u, params := range current {
		if !bytes.Equal((*sent)[u], params) {
			s.notify(method, params)
		}
	}
	*sent = current
}

// refresh has the editor ask for lenses and hints again if they may have changed.
func (s *server) refresh(views []*view) {
	var faults []byte
	for _, v := range views {
		if len(v.Faults) > 0 {
			faults = append(faults, encodeResult([]any{v.Faults, v.Evidence})...)
		}
	}
	if bytes.Equal(faults, s.publisher.faults) {
		return
	}
	s.publisher.faults = faults
	if s.client.refreshLenses {
		go func() { _ = s.call(s.ctx, protocol.MethodWorkspaceCodeLensRefresh, nil, nil) }()
	}
	if s.client.refreshHints && !s.client.extension {
		go func() { _ = s.call(s.ctx, protocol.MethodWorkspaceInlayHintRefresh, nil, nil) }()
	}
}
