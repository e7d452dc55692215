// Package mcpserver serves the engine to coding agents, over the Model Context Protocol.
package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/internal/secret"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// mostOpen bounds the projects that are kept in memory. An agent may work in many worktrees.
const mostOpen = 4

type server struct {
	// ctx ends with the server, and with it all work.
	ctx  context.Context
	opts localizer.Options

	mu sync.Mutex
	// open has the last used project last.
	open []project
}

type project struct {
	root string
	*localizer.Workspace
}

// Serve answers one client until its input ends. It returns when the tests that it started have ended.
func Serve(ctx context.Context, in io.Reader, out io.Writer, opts localizer.Options, version string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &server{ctx: ctx, opts: opts}
	service := mcp.NewServer(&mcp.Implementation{Name: "agentfl", Title: "AgentFL", Version: version}, &mcp.ServerOptions{
		Instructions: instructions, Capabilities: &mcp.ServerCapabilities{},
	})
	s.addTools(service)
	err := service.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// call is one use of a tool.
type call struct {
	*localizer.Workspace
	progress func(localizer.Update)
}

// input is what every tool takes.
type input interface{ folder() string }

// add gives a tool its project and its progress, and answers with text beside the structured result.
func add[In input, Out any](s *server, service *mcp.Server, tool *mcp.Tool, answer func(context.Context, call, In) (Out, string, error)) {
	mcp.AddTool(service, tool, func(ctx context.Context, request *mcp.CallToolRequest, in In) (result *mcp.CallToolResult, out Out, err error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.ctx, cancel)()
		defer func() {
			if p := recover(); p != nil {
				slog.Error("a tool panicked", "tool", tool.Name, "panic", p, "stack", string(debug.Stack()))
				err = fmt.Errorf("internal error: %v", p)
			}
		}()
		w, err := s.workspace(in.folder())
		var text string
		if err == nil {
			out, text, err = answer(ctx, call{w, progressOf(ctx, request)}, in)
		}
		if err != nil {
			// An error may quote a build's output.
			return nil, out, errors.New(safe.Text(secret.Mask(err.Error())))
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, out, nil
	})
}

func (s *server) workspace(dir string) (*localizer.Workspace, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	p := project{root: root}
	if i := slices.IndexFunc(s.open, func(p project) bool { return p.root == root }); i >= 0 {
		p = s.open[i]
		s.open = slices.Delete(s.open, i, i+1)
	} else if p.Workspace, err = localizer.Open(root, s.opts); err != nil {
		return nil, err
	}
	s.open = append(slices.Delete(s.open, 0, max(len(s.open)+1-mostOpen, 0)), p)
	return p.Workspace, nil
}
