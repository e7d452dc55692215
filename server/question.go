package server

import (
	"context"
	"errors"
	"path/filepath"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/internal/consent"
)

const (
	answerAllow = "Allow"
	answerDeny  = "Don't allow"
)

// question asks whether tests may be traced and re-run. A folder keeps it while it is open, and for good if the
// editor cannot show it or its answer cannot be stored.
type question struct {
	closed  chan struct{}
	allowed bool // may be read once closed is
}

// isAllowed does not wait for the answer.
func (q *question) isAllowed() bool {
	select {
	case <-q.closed:
		return q.allowed
	default:
		return false
	}
}

// confirm reports whether the folder's tests may be run again, and asks if the user has not said.
func (s *server) confirm(ctx context.Context, f *folder) bool {
	stored, err := consent.Read(f.root)
	if stored != consent.Unanswered {
		return stored == consent.Allowed
	}
	if err != nil {
		s.log(protocol.MessageTypeWarning, "Cannot read the answer about re-running tests: "+err.Error())
	}
	q := s.ask(f)
	select {
	case <-q.closed:
		return q.allowed
	case <-ctx.Done():
		return false
	}
}

// ask puts the question unless it is open already. It outlives the run that raised it, since not
// every editor can take a question back and a newer run must not add a second.
func (s *server) ask(f *folder) *question {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.question == nil {
		f.question = &question{closed: make(chan struct{})}
		go s.awaitAnswer(f, f.question)
	}
	return f.question
}

func (f *folder) questionText() string {
	return "AgentFL ranks better when it can trace and re-run failed tests. May it run the build of " + plain(filepath.Base(f.root), nameLimit) +
		" in a copy, undo recent edits there to find the guilty one, and trace the tests that you start?"
}

// withdrawQuestion has an editor with the extension close the open question. In any other it stays,
// and its answer still counts.
func (s *server) withdrawQuestion(f *folder) {
	s.mu.Lock()
	open := f.question != nil
	s.mu.Unlock()
	if open && s.client.extension {
		s.notify(methodWithdraw, protocol.LSPAny(encode(map[string]string{"message": f.questionText()})))
	}
}

func (s *server) awaitAnswer(f *folder, q *question) {
	defer close(q.closed)
	var answer protocol.MessageActionItem
	err := s.call(s.ctx, protocol.MethodWindowShowMessageRequest, &protocol.ShowMessageRequestParams{
		Type:    protocol.MessageTypeInfo,
		Message: f.questionText(),
		Actions: []protocol.MessageActionItem{{Title: answerAllow}, {Title: answerDeny}},
	}, &answer)
	if errors.Is(err, jsonrpc2.ErrMethodNotFound) {
		s.tell(notice{protocol.MessageTypeInfo, `To rank better, run agentfl.runTests or set rerun to "always". This editor cannot ask you.`, true})
		return
	}
	// Any other error is no answer, like a dismissal.
	q.allowed = answer.Title == answerAllow
	if q.allowed || answer.Title == answerDeny {
		if err := consent.Write(f.root, q.allowed); err != nil {
			s.tell(notice{protocol.MessageTypeWarning, "Your answer holds until the editor closes, as it cannot be stored: " + err.Error(), true})
			return
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.question == q {
		f.question = nil
	}
}

// askAgain forgets the folder's answer and puts the question at once.
func (s *server) askAgain(f *folder) error {
	if err := consent.Forget(f.root); err != nil {
		return requestFailed("Cannot forget the answer: %v", err)
	}
	s.mu.Lock()
	f.question = nil
	rerun := f.settings.rerun
	s.mu.Unlock()
	if rerun != rerunAsk {
		return requestFailed("The setting rerun is %q. Set it to %q to be asked.", rerun, rerunAsk)
	}
	q := s.ask(f)
	go func() {
		<-q.closed
		s.inOrder(func() {
			if q.allowed && f.watcher != nil {
				f.watcher.Localize()
			}
		})
	}()
	return nil
}
