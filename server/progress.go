package server

import (
	"crypto/rand"

	"go.lsp.dev/protocol"
)

// progress is the editor's indicator for one localization.
type progress struct {
	token protocol.String
	// steps holds the latest message that is not sent yet. It is closed once end is set.
	steps chan string
	end   string
}

// trackProgress begins, advances or ends the folder's progress to match its state. s.mu must be held.
func (s *server) trackProgress(f *folder) {
	p, message := f.progress, plain(f.update.Message, reasonLimit)
	switch busy := f.update.State.Busy(); {
	case busy && p == nil && s.client.progress:
		f.progress = &progress{token: protocol.String("agentfl-" + rand.Text()), steps: make(chan string, 1)}
		go s.showProgress(f.progress, message)
	case busy && p != nil:
		select {
		case <-p.steps:
		default:
		}
		p.steps <- message
	case p != nil:
		f.progress, p.end = nil, message
		close(p.steps)
	}
}

// showProgress has a goroutine of its own, so that a slow editor does not hold up the localizer.
func (s *server) showProgress(p *progress, first string) {
	if s.call(s.ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: p.token}, nil) != nil {
		return
	}
	send := func(v any) {
		s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: raw(v)})
	}
	send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: "AgentFL", Cancellable: new(true), Message: &first})
	for {
		select {
		case <-s.ctx.Done():
			send(&protocol.WorkDoneProgressEnd{Kind: "end"})
			return
		case message, ok := <-p.steps:
			if !ok {
				send(&protocol.WorkDoneProgressEnd{Kind: "end", Message: &p.end})
				return
			}
			send(&protocol.WorkDoneProgressReport{Kind: "report", Cancellable: new(true), Message: &message})
		}
	}
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) {
	s.inOrder(func() {
		if f := s.folderInProgress(params.Token); f != nil && f.watcher != nil {
			f.watcher.Cancel()
		}
	})
}

func (s *server) folderInProgress(token protocol.ProgressToken) *folder {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range s.folders {
		if f.progress != nil && f.progress.token == token {
			return f
		}
	}
	return nil
}
