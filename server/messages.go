package server

import (
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/agentfl/agentfl-lsp/internal/render"
	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// notice is a line for the editor's log. The user is interrupted with it only if show is set.
type notice struct {
	kind protocol.MessageType
	text string
	show bool
}

func (s *server) tell(n notice) {
	s.log(n.kind, n.text)
	if n.show {
		s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: n.kind, Message: "AgentFL: " + plain(n.text, messageLimit)})
	}
}

func (s *server) log(kind protocol.MessageType, text string) {
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: kind, Message: safe.Text(text)})
}

// expectOutcome notes that the user gave a command, which must not end in silence.
func (s *server) expectOutcome(f *folder) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f.asked = true
}

// notices says what is new in the update that follows f.update. server.mu must be held.
func (f *folder) notices(update localizer.Update) []notice {
	var notices []notice
	result := value(update.Result)
	for _, warning := range result.Warnings {
		if !slices.Contains(value(f.update.Result).Warnings, warning) {
			notices = append(notices, notice{protocol.MessageTypeWarning, warning, false})
		}
	}
	if update.State.Busy() {
		return notices
	}
	hasMarks := slices.ContainsFunc(result.Faults, func(f localizer.Fault) bool { return len(f.Suspects) > 0 })
	switch {
	case update.State == localizer.StateFailed:
		notices = append(notices, notice{protocol.MessageTypeWarning, update.Message, f.asked || update.Message != f.failure})
		f.failure = update.Message
	case update.State == localizer.StateDone && result.Status == localizer.StatusBuildFailed:
		notices = append(notices, notice{protocol.MessageTypeWarning, brokenBuild(&result), f.asked})
	case update.State == localizer.StateDone && f.seeksFix && len(result.Faults) > 0 &&
		!slices.ContainsFunc(result.Faults, func(f localizer.Fault) bool { return f.Patch != nil }):
		notices = append(notices, notice{protocol.MessageTypeInfo, noFixNote, true})
	case update.State == localizer.StateDone && f.seeksReview && len(result.Faults) > 0 && result.Model == "":
		// The review was the last step, so a new warning tells why.
		if len(notices) == 0 {
			notices = append(notices, notice{protocol.MessageTypeWarning, noReviewNote, false})
		}
		notices[0].show = true
	case update.Message != "":
		notices = append(notices, notice{protocol.MessageTypeInfo, update.Message, f.asked && !hasMarks && update.State != localizer.StateCancelled})
	}
	if update.State == localizer.StateDone {
		f.failure = ""
	}
	f.asked, f.seeksFix, f.seeksReview = false, false, false
	return notices
}

// brokenBuild says in one message that the build failed, and where.
func brokenBuild(r *localizer.Result) string {
	text := r.Headline() + "."
	if len(r.BuildErrors) > 0 {
		text += " " + render.BuildError(r.BuildErrors[0])
	}
	if more := len(r.BuildErrors) - 1; more > 0 {
		text += " (and " + render.Count(more, "more error") + ")"
	}
	return text
}

// open shows a place in a file, or tells the user of it if the editor cannot. It waits for the editor.
func (s *server) open(u uri.URI, pos protocol.Position) {
	if s.client.showDocument {
		var shown protocol.ShowDocumentResult
		params := &protocol.ShowDocumentParams{URI: u, TakeFocus: new(true), Selection: &protocol.Range{Start: pos, End: pos}}
		if err := s.call(s.ctx, protocol.MethodWindowShowDocument, params, &shown); err == nil && shown.Success {
			return
		}
	}
	s.tell(notice{protocol.MessageTypeInfo, fmt.Sprintf("See %s:%d", u.FsPath(), pos.Line+1), true})
}
