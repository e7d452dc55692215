package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

type phase int

const (
	phaseNew phase = iota
	phaseRunning
	phaseShutDown
)

var (
	errOrderlyExit = errors.New("orderly exit")
	errNoShutdown  = errors.New("the editor left without asking for a shutdown")
)

// client is what the editor can do.
type client struct {
	encoding protocol.PositionEncodingKind
	// extension is set if the editor takes agentfl/result, and shows lines and explanations itself.
	extension bool
	// compact is set if it also takes agentfl/status, and needs only the first failed tests of a fault.
	compact bool
	// stackedHover is set if the editor puts the diagnostic, with its related information, above our hover.
	stackedHover bool
	// modelSetUp is the title of the editor's command that sets the model up, if it has one.
	modelSetUp string

	markdown, actionLiterals, progress, showDocument bool
	configuration, registerConfiguration             bool
	refreshLenses, refreshHints                      bool
}

func newClient(c *protocol.ClientCapabilities) client {
	workspace, document, window := value(c.Workspace), value(c.TextDocument), value(c.Window)
	var experimental struct{ Agentfl, AgentflCompact, AgentflStackedHover, AgentflModelSetUp any }
	_ = json.Unmarshal(c.Experimental, &experimental) // Another shape is another server's extension.
	encoding := protocol.PositionEncodingKindUTF16
	if slices.Contains(value(c.General).PositionEncodings, protocol.PositionEncodingKindUTF8) {
		encoding = protocol.PositionEncodingKindUTF8
	}
	modelSetUp, _ := experimental.AgentflModelSetUp.(string)
	return client{
		modelSetUp:            modelSetUp,
		encoding:              encoding,
		extension:             experimental.Agentfl != nil && experimental.Agentfl != false,
		compact:               experimental.AgentflCompact == true,
		stackedHover:          experimental.AgentflStackedHover == true,
		markdown:              slices.Contains(value(document.Hover).ContentFormat, protocol.MarkupKindMarkdown),
		actionLiterals:        value(document.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		progress:              value(window.WorkDoneProgress),
		showDocument:          value(window.ShowDocument).Support,
		configuration:         value(workspace.Configuration),
		registerConfiguration: value(value(workspace.DidChangeConfiguration).DynamicRegistration),
		refreshLenses:         value(value(workspace.CodeLens).RefreshSupport),
		refreshHints:          value(value(workspace.InlayHint).RefreshSupport),
	}
}

func value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// admit refuses a message that the lifecycle does not allow now.
func (s *server) admit(method string) error {
	switch {
	case method == protocol.MethodExit:
		return nil
	case s.phase == phaseNew && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case s.phase == phaseRunning && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
	case s.phase == phaseShutDown:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	}
	return nil
}

func (s *server) initialize(params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.phase = phaseRunning
	s.client = newClient(&params.Capabilities)
	if params.ClientInfo.Name == "helix" {
		s.client.showDocument = true // It can, but does not say so.
	}
	s.initOptions = params.InitializationOptions
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Older editors send only this.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.addFolders(folders)

	capabilities := protocol.ServerCapabilities{
		PositionEncoding: s.client.encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true),
			Change:    new(protocol.TextDocumentSyncKindIncremental),
		},
		HoverProvider:          protocol.Boolean(true),
		CodeLensProvider:       &protocol.CodeLensOptions{},
		CodeActionProvider:     protocol.Boolean(true),
		ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: slices.Sorted(maps.Keys(commands))},
		Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
			Supported:           new(true),
			ChangeNotifications: protocol.Boolean(true),
		}},
		Experimental: raw(map[string]any{"agentfl": map[string]int{"version": extensionVersion}}),
	}
	if !s.client.extension {
		capabilities.InlayHintProvider = protocol.Boolean(true)
	}
	return &protocol.InitializeResult{
		Capabilities: capabilities,
		ServerInfo:   protocol.ServerInfo{Name: "agentfl", Version: protocol.NewOptional(s.version)},
	}, nil
}

func (s *server) initialized(*struct{}) {
	if s.client.registerConfiguration {
		go func() {
			_ = s.call(s.ctx, protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{
				Registrations: []protocol.Registration{{
					ID:              "agentfl.settings",
					Method:          protocol.MethodWorkspaceDidChangeConfiguration,
					RegisterOptions: raw(map[string]string{"section": section}),
				}},
			}, nil)
		}()
	}
	s.inOrder(s.configure)
}

func (s *server) shutdown(*struct{}) {
	s.phase = phaseShutDown
	s.stop()
}

func (s *server) onExit(*struct{}) {
	if s.phase == phaseShutDown {
		s.exit(errOrderlyExit)
	}
	s.exit(errNoShutdown)
}

// onHangUp is called when the connection breaks, from any goroutine.
func (s *server) onHangUp(err error) {
	switch {
	case s.ctx.Err() != nil: // Shut down, or ended already, in which case the first cause stands.
		s.exit(errOrderlyExit)
	case errors.Is(err, io.EOF):
		s.exit(errNoShutdown)
	default:
		s.exit(fmt.Errorf("the connection to the editor broke: %w", err))
	}
}

func exitError(cause error) error {
	if errors.Is(cause, errOrderlyExit) {
		return nil
	}
	return cause
}
