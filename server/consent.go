package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

const (
	consentVersion = 1
	answerAllow    = "Allow"
	answerDeny     = "Don't allow"
)

// consent is the user's answer for one workspace. It is kept outside the workspace, where a cloned
// repository cannot forge it.
type consent struct {
	Version   int    `json:"version"`
	Workspace string `json:"workspace"`
	Rerun     bool   `json:"rerun"`
}

// question is one that the editor is showing, or that it would be no use to put again.
type question struct {
	closed  chan struct{}
	allowed bool // may be read once closed is
}

func consentPath(root string) (string, error) {
	dir, err := cache.ConfigDir()
	return filepath.Join(dir, "rerun", cache.ID(root)+".json"), err
}

// readConsent returns nil if there is no answer yet.
func readConsent(root string) (*consent, error) {
	path, err := consentPath(root)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var c consent
	if err := json.Unmarshal(data, &c); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if c.Version != consentVersion || c.Workspace != root {
		return nil, fmt.Errorf("%s is for another version or workspace", path)
	}
	return &c, nil
}

func writeConsent(root string, allowed bool) error {
	path, err := consentPath(root)
	if err != nil {
		return err
	}
	data, err := json.Marshal(consent{consentVersion, root, allowed})
	if err != nil {
		return err
	}
	return cache.WriteFile(path, append(data, '\n'))
}

// confirm reports whether the folder's tests may be run again, and asks if the user has not said.
func (s *server) confirm(ctx context.Context, f *folder) bool {
	stored, err := readConsent(f.root)
	if stored != nil {
		return stored.Rerun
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

// ask puts the question unless it is open already. It outlives the run that raised it, since the
// protocol cannot take a question back and a newer run must not add a second.
func (s *server) ask(f *folder) *question {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.question == nil {
		f.question = &question{closed: make(chan struct{})}
		go s.awaitAnswer(f, f.question)
	}
	return f.question
}

func (s *server) awaitAnswer(f *folder, q *question) {
	defer close(q.closed)
	var answer protocol.MessageActionItem
	err := s.call(s.ctx, protocol.MethodWindowShowMessageRequest, &protocol.ShowMessageRequestParams{
		Type:    protocol.MessageTypeInfo,
		Message: "AgentFL ranks better when it can re-run failed tests. May it run the build of " + plain(filepath.Base(f.root), nameLimit) + "?",
		Actions: []protocol.MessageActionItem{{Title: answerAllow}, {Title: answerDeny}},
	}, &answer)
	if errors.Is(err, jsonrpc2.ErrMethodNotFound) {
		s.tell(notice{protocol.MessageTypeInfo, `To rank better, run agentfl.runTests or set rerun to "always". This editor cannot ask you.`, true})
		return
	}
	// Any other error is no answer, like a dismissal.
	q.allowed = answer.Title == answerAllow
	if q.allowed || answer.Title == answerDeny {
		if err := writeConsent(f.root, q.allowed); err != nil {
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
	if path, err := consentPath(f.root); err == nil {
		if stored, _ := readConsent(f.root); stored != nil {
			if err := os.Remove(path); err != nil {
				return requestFailed("Cannot forget the answer: %v", err)
			}
		}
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
