package server

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const (
	commandExplain    = "agentfl.explain"
	commandDismiss    = "agentfl.dismiss"
	commandExperiment = "agentfl.experiment"
	commandTrace      = "agentfl.trace"
	commandAllFaults  = "agentfl.showAllFaults"
	commandShow       = "agentfl.show"
)

// arguments is the one, optional, argument of every command.
type arguments struct {
	Folder   uri.URI            `json:"folder,omitzero"`
	URI      uri.URI            `json:"uri,omitzero"`
	Position *protocol.Position `json:"position,omitzero"`
	Fault    *int               `json:"fault,omitzero"`
	Label    string             `json:"label,omitzero"`
	Model    *editorModel       `json:"model,omitzero"`
}

var commands = map[string]func(*server, arguments) (any, error){
	"agentfl.localize": onFolders(func(s *server, f *folder) error {
		s.resetChoices(f)
		s.expectOutcome(f)
		f.watcher.Localize()
		return nil
	}),
	"agentfl.runTests": onFolders(running(watcher.RunTests)),
	commandTrace:       onFolders(running(watcher.Trace)),
	commandExperiment:  onFolders(running(watcher.Experiment)),
	commandFix:         onFolders((*server).findFix),
	commandReview:      (*server).review,
	commandShowFix:     (*server).showFix,
	commandApplyFix:    (*server).applyFix,
	"agentfl.cancel": onFolders(func(_ *server, f *folder) error {
		f.watcher.Cancel()
		return nil
	}),
	"agentfl.clear": onFolders(func(s *server, f *folder) error {
		f.watcher.Clear()
		s.resetChoices(f)
		return nil
	}),
	"agentfl.askAgain": onFolders((*server).askAgain),
	commandAllFaults:   onFolders((*server).showAllFaults),
	commandJVMOption:   (*server).jvmOption,
	commandExplain:     (*server).explain,
	commandDismiss:     (*server).dismiss,
	commandShow:        (*server).show,
}

// running makes the act of a command that runs tests, which is the user's leave to do so once.
func running(start func(watcher)) func(*server, *folder) error {
	return func(s *server, f *folder) error {
		s.expectOutcome(f)
		start(f.watcher)
		s.withdrawQuestion(f)
		return nil
	}
}

func (s *server) executeCommand(params *protocol.ExecuteCommandParams) (any, error) {
	command := commands[params.Command]
	if command == nil {
		return nil, invalidParams("unknown command %q", params.Command)
	}
	var args arguments
	if len(params.Arguments) > 0 {
		if err := protocol.Unmarshal(params.Arguments[0], &args); err != nil {
			return nil, invalidParams("the argument of %s must be an object with folder, uri or position: %v", params.Command, err)
		}
	}
	return command(s, args)
}

// onFolders makes a command that acts on the folder that is named, or else on all. It answers once
// the work has been started.
func onFolders(act func(*server, *folder) error) func(*server, arguments) (any, error) {
	return func(s *server, args arguments) (any, error) {
		err := requestFailed("AgentFL works on a workspace folder: open that of a Maven or Gradle project.")
		if args.Folder != "" {
			err = invalidParams("%s is not a workspace folder that AgentFL watches", args.Folder)
		}
		done := s.inOrder(func() {
			defer s.survive(&err)
			for _, f := range s.allFolders() {
				if f.watcher != nil && (args.Folder == "" || realPath(args.Folder) == f.root) {
					if err = act(s, f); err != nil {
						return
					}
				}
			}
		})
		return later(func() (any, error) {
			<-done
			return nil, err
		}), nil
	}
}

func (s *server) show(args arguments) (any, error) {
	if !args.URI.IsFile() || args.Position == nil {
		return nil, invalidParams("%s needs the uri of a file and a position", commandShow)
	}
	return later(func() (any, error) {
		s.open(args.URI, *args.Position)
		return nil, nil
	}), nil
}
