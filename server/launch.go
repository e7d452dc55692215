package server

import (
	"context"
	"path/filepath"
	"time"

	"go.lsp.dev/protocol"

	"github.com/agentfl/agentfl-lsp/internal/consent"
	"github.com/agentfl/agentfl-lsp/localizer"
)

const (
	commandJVMOption = "agentfl.jvmOption"
	// answerPatience is how long the user's first run is held back for their answer.
	answerPatience = 20 * time.Second
)

// launchOption is the answer to commandJVMOption.
type launchOption struct {
	Option string `json:"option"`
}

// jvmOption gives an editor that is about to start tests the option that traces them, or null.
func (s *server) jvmOption(args arguments) (any, error) {
	settled := s.inOrder(func() {}) // The settings may be on their way.
	return later(func() (any, error) {
		<-settled
		f := s.launchFolder(args)
		if f == nil {
			return nil, nil
		}
		s.mu.Lock()
		chosen := f.settings
		s.mu.Unlock()
		if !chosen.traceRuns || chosen.rerun == rerunNever || chosen.rerun == rerunAsk && !s.mayTrace(f) {
			return nil, nil
		}
		option, err := localizer.JVMOption(s.ctx, f.root, chosen.options)
		if err != nil {
			s.tell(notice{protocol.MessageTypeWarning, "These tests run without the tracer: " + err.Error(), true})
			return nil, nil
		}
		return protocol.LSPAny(encode(launchOption{option})), nil
	}), nil
}

// launchFolder returns the innermost folder that holds what the arguments name, or else the only one.
func (s *server) launchFolder(args arguments) (found *folder) {
	all := s.allFolders()
	if args.Folder == "" && args.URI == "" && len(all) == 1 {
		return all[0]
	}
	for _, f := range all {
		rel, err := filepath.Rel(f.root, realPath(args.URI))
		holds := err == nil && args.URI != "" && filepath.IsLocal(rel) || args.URI == "" && realPath(args.Folder) == f.root
		if holds && (found == nil || len(f.root) > len(found.root)) {
			found = f
		}
	}
	return found
}

// mayTrace is [server.confirm] for a run that the user is waiting for. Only the run that raises the
// question waits, and one who passes over it is not asked at each run.
func (s *server) mayTrace(f *folder) bool {
	if stored, _ := consent.Read(f.root); stored != consent.Unanswered {
		return stored == consent.Allowed
	}
	s.mu.Lock()
	open, asked := f.question, f.askedAtLaunch
	f.askedAtLaunch = true
	s.mu.Unlock()
	if open == nil && !asked {
		ctx, cancel := context.WithTimeout(s.ctx, answerPatience)
		defer cancel()
		return s.confirm(ctx, f)
	}
	return open != nil && open.isAllowed()
}
