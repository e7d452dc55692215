package mcpserver

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentfl/agentfl-lsp/internal/safe"
	"github.com/agentfl/agentfl-lsp/localizer"
)

// heartbeat repeats a long step. Clients give up on a call that is silent for a minute.
const heartbeat = 10 * time.Second

// progressOf tells the client of each step until ctx ends. It is nil if the client did not ask.
func progressOf(ctx context.Context, request *mcp.CallToolRequest) func(localizer.Update) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var mu sync.Mutex
	last := mcp.ProgressNotificationParams{ProgressToken: token, Message: "Reading the project"}
	tell := func(message string) {
		mu.Lock()
		defer mu.Unlock()
		if message == last.Message || ctx.Err() != nil {
			return
		}
		last.Progress, last.Message = last.Progress+1, cmp.Or(message, last.Message)
		_ = request.Session.NotifyProgress(ctx, new(last)) // If the client is gone, the call ends too.
	}
	go func() {
		for ticks := time.Tick(heartbeat); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				tell("")
			}
		}
	}()
	return func(u localizer.Update) {
		if u.Message != "" {
			tell(safe.Line(u.Message, 0))
		}
	}
}
