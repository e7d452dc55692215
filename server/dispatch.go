package server

import (
	"context"
	"fmt"
	"runtime/debug"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

type handler func(s *server, params []byte) (any, error)

// later is a handler's result that takes time. It runs beside the messages that follow.
type later func() (any, error)

var handlers = map[string]handler{
	protocol.MethodInitialize:                         request((*server).initialize),
	protocol.MethodInitialized:                        notification((*server).initialized),
	protocol.MethodShutdown:                           notification((*server).shutdown),
	protocol.MethodExit:                               notification((*server).onExit),
	protocol.MethodTextDocumentDidOpen:                notification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              notification((*server).didChange),
	protocol.MethodTextDocumentDidClose:               notification((*server).didClose),
	protocol.MethodTextDocumentHover:                  request((*server).hover),
	protocol.MethodTextDocumentCodeLens:               request((*server).codeLens),
	protocol.MethodTextDocumentCodeAction:             request((*server).codeAction),
	protocol.MethodTextDocumentInlayHint:              request((*server).inlayHint),
	protocol.MethodWorkspaceExecuteCommand:            request((*server).executeCommand),
	protocol.MethodWorkspaceDidChangeConfiguration:    notification((*server).didChangeConfiguration),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: notification((*server).didChangeWorkspaceFolders),
	protocol.MethodWindowWorkDoneProgressCancel:       notification((*server).cancelProgress),
}

func request[P, R any](handle func(*server, *P) (R, error)) handler {
	return func(s *server, data []byte) (any, error) {
		var params P
		if len(data) > 0 {
			if err := protocol.Unmarshal(data, &params); err != nil {
				return nil, invalidParams("%v", err)
			}
		}
		return handle(s, &params)
	}
}

func notification[P any](handle func(*server, *P)) handler {
	return request(func(s *server, params *P) (any, error) {
		handle(s, params)
		return nil, nil
	})
}

// dispatch handles messages in the order in which they come, so a request sees the edits before it.
func (s *server) dispatch(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	result, err := s.handle(ctx, req)
	if err != nil && !req.IsCall() {
		// jsonrpc2 would hang up on this error.
		s.log(protocol.MessageTypeError, req.Method()+": "+err.Error())
		return nil, nil
	}
	return result, err
}

func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
	defer s.survive(&err)
	handle := handlers[req.Method()]
	err = s.admit(req.Method())
	if err == nil && handle == nil {
		err = jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "agentfl does not handle %s", req.Method())
	}
	if err != nil {
		if !req.IsCall() {
			return nil, nil
		}
		return nil, err
	}
	result, err = handle(s, req.Params())
	if rest, ok := result.(later); ok && err == nil {
		jsonrpc2.Async(ctx)
		return rest()
	}
	return result, err
}

// survive, when deferred, logs a panic and turns it into *err, if err is not nil.
func (s *server) survive(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	s.log(protocol.MessageTypeError, fmt.Sprintf("Internal error; please report it: %v\n%s", cause, debug.Stack()))
	if err != nil {
		*err = jsonrpc2.NewError(jsonrpc2.InternalError, "internal error in agentfl: its log has the details")
	}
}

func invalidParams(format string, args ...any) error {
	return jsonrpc2.NewError(jsonrpc2.InvalidParams, plain(fmt.Sprintf(format, args...), messageLimit))
}

func requestFailed(format string, args ...any) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), plain(fmt.Sprintf(format, args...), messageLimit))
}
