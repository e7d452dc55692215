// Package asking measures what a coding agent gets from the MCP server: how much, and how soon.
package asking

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tiktoken-go/tokenizer"

	"github.com/agentfl/agentfl-lsp/bench/corpus"
	"github.com/agentfl/agentfl-lsp/bench/proving"
)

// rounds is how often each time is taken.
const rounds = 5

// Asked is the measure of one project.
type Asked struct {
	// Text and Data count the tokens of locate's two forms, and Explain those of the first suspect's account.
	Text, Data, Explain int
	// Cold is the command locate with no re-run. The others are questions to the warm server.
	Cold, WarmLocate, WarmExplain time.Duration
}

// Measure asks about a project whose tests have failed. kept is the workspace's part of a cache, of
// which it uses a copy in cacheDir.
func Measure(ctx context.Context, binary, dir, kept, cacheDir string) (a Asked, err error) {
	copied := corpus.WorkspaceCache(cacheDir, dir)
	defer func() {
		err = errors.Join(err, os.RemoveAll(copied), os.RemoveAll(filepath.Join(cacheDir, "builds-v1")))
	}()
	if err := errors.Join(os.RemoveAll(copied), os.CopyFS(copied, os.DirFS(kept))); err != nil {
		return a, err
	}
	product := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, binary, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "AGENTFL_MODEL=", "AGENTFL_CACHE_DIR="+cacheDir)
		return cmd
	}
	client, err := mcp.NewClient(&mcp.Implementation{Name: "benchmark"}, nil).Connect(ctx, &mcp.CommandTransport{Command: product("mcp")}, nil)
	if err != nil {
		return a, err
	}
	defer client.Close()
	var answers [2]*mcp.CallToolResult
	ask := func(i int, tool string, input map[string]any) func() error {
		return func() (err error) {
			if answers[i], err = client.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: input}); err == nil && answers[i].IsError {
				err = errors.New(text(answers[i]))
			}
			return err
		}
	}
	locate, explain := ask(0, "locate", map[string]any{}), ask(1, "explain", map[string]any{"name": "#1"})
	if err := errors.Join(locate(), explain()); err != nil {
		return a, err
	}
	data, err := json.Marshal(answers[0].StructuredContent)
	if err != nil {
		return a, err
	}
	var errs [6]error
	a.Text, errs[0] = tokens(text(answers[0]))
	a.Data, errs[1] = tokens(string(data))
	a.Explain, errs[2] = tokens(text(answers[1]))
	a.WarmLocate, errs[3] = timed(locate)
	a.WarmExplain, errs[4] = timed(explain)
	a.Cold, errs[5] = timed(func() error { return product("locate", "--rerun", "never").Run() })
	return a, errors.Join(errs[:]...)
}

func text(answer *mcp.CallToolResult) string { return answer.Content[0].(*mcp.TextContent).Text }

func tokens(text string) (int, error) {
	codec, err := tokenizer.Get(tokenizer.O200kBase)
	if err != nil {
		return 0, err
	}
	return codec.Count(text)
}

func timed(do func() error) (time.Duration, error) {
	var times []time.Duration
	for range rounds {
		start := time.Now()
		if err := do(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	return proving.Median(times), nil
}

// Table writes the medians as Markdown. Each time is divided by the cold one of its own project.
func Table(all []Asked) string {
	column := func(of func(Asked) float64) (values []float64) {
		for _, a := range all {
			values = append(values, of(a))
		}
		return values
	}
	median := func(of func(Asked) float64) float64 { return proving.Median(column(of)) }
	texts := column(func(a Asked) float64 { return float64(a.Text) })
	return "| Cases | `locate`, text | Longest | As JSON | `explain` | Cold | Warm `locate` ÷ cold | Warm `explain` ÷ cold |\n|---|---|---|---|---|---|---|---|\n" +
		fmt.Sprintf("| %d | %.0f | %.0f | %.0f | %.0f | %.2f s | %.3f | %.3f |\n", len(all), proving.Median(texts), slices.Max(append(texts, 0)),
			median(func(a Asked) float64 { return float64(a.Data) }), median(func(a Asked) float64 { return float64(a.Explain) }),
			median(func(a Asked) float64 { return a.Cold.Seconds() }), median(func(a Asked) float64 { return a.WarmLocate.Seconds() / a.Cold.Seconds() }),
			median(func(a Asked) float64 { return a.WarmExplain.Seconds() / a.Cold.Seconds() }))
}
