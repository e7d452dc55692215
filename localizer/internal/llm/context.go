package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
)

// lookPatience bounds each question about a server. None has the model do anything.
const lookPatience = 3 * time.Second

// window is what a server tells of its model's context. Its zero value is nothing.
type window struct {
	tokens int
	// cuts is set if the server shortens a longer prompt, and does not say so.
	cuts bool
}

// LearnContext asks the server for the size of its model's context. A size that the user gave stands,
// unless the server would cut prompts of that size. A server that does not tell changes nothing.
func (c *Client) LearnContext(ctx context.Context) {
	server, ok := c.completer.(*openAI)
	if !ok {
		return
	}
	c.silence.begin()
	w := server.window(ctx)
	c.silence.end(w.tokens > 0)

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case w.tokens == 0 || c.contextKnown && (!w.cuts || w.tokens >= c.contextTokens):
	case w.tokens < minContextTokens:
		c.down = &ServerError{fmt.Sprintf("the model server at %s has a context of %d tokens, and the agents need %d: start it with a larger one", server.endpoint, w.tokens, minContextTokens)}
	case w.cuts:
		// No error would tell of a prompt whose tokens were underestimated.
		c.contextTokens, c.contextKnown = w.tokens*9/10, true
	default:
		c.contextTokens, c.contextKnown = w.tokens, true
	}
}

// listed is a model in a server's list. Each kind of server has its own word for the context.
type listed struct {
	ID, Name string
	// ContextLength is OpenRouter's and Ollama's, MaxModelLen vLLM's, and Loaded LM Studio's.
	ContextLength int `json:"context_length"`
	MaxModelLen   int `json:"max_model_len"`
	Loaded        int `json:"loaded_context_length"`
}

func (c *openAI) contextIn(models []listed) int {
	// Ollama adds the tag that a name lacks.
	i := slices.IndexFunc(models, func(m listed) bool {
		return strings.EqualFold(strings.TrimSuffix(cmp.Or(m.ID, m.Name), ":latest"), strings.TrimSuffix(c.model, ":latest"))
	})
	if i < 0 {
		return 0
	}
	return max(cmp.Or(models[i].ContextLength, models[i].MaxModelLen, models[i].Loaded), 0)
}

func (c *openAI) window(ctx context.Context) window {
	var list struct{ Data []listed }
	base := c.endpoint.base.Path
	if c.endpoint.azure || c.endpoint.String() == openAIURL || !c.look(ctx, base+"/models", &list) {
		return window{}
	}
	root, hasOwnAPI := strings.CutSuffix(base, "/v1")
	if tokens := c.contextIn(list.Data); tokens > 0 || !hasOwnAPI {
		return window{tokens: tokens}
	}
	var llama struct {
		Slot struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	if c.look(ctx, root+"/props", &llama) && llama.Slot.Context > 0 {
		return window{tokens: llama.Slot.Context}
	}
	var studio struct{ Data []listed }
	if c.look(ctx, root+"/api/v0/models", &studio) && studio.Data != nil {
		return window{tokens: c.contextIn(studio.Data)}
	}
	return window{c.ollamaContext(ctx, root), true}
}

// ollamaContext loads the model if need be: Ollama chooses a context only then, by the memory that it finds.
func (c *openAI) ollamaContext(ctx context.Context, root string) int {
	var running struct{ Models []listed }
	if !c.look(ctx, root+"/api/ps", &running) || running.Models == nil {
		return 0
	}
	if c.contextIn(running.Models) == 0 {
		loading, cancel := context.WithTimeout(ctx, c.timeout)
		defer cancel()
		if !c.exchange(loading, http.MethodPost, root+"/api/generate", map[string]any{"model": c.model, "stream": false}, new(any)) || !c.look(ctx, root+"/api/ps", &running) {
			return 0
		}
	}
	return c.contextIn(running.Models)
}

func (c *openAI) look(ctx context.Context, path string, answer any) bool {
	ctx, cancel := context.WithTimeout(ctx, lookPatience)
	defer cancel()
	return c.exchange(ctx, http.MethodGet, path, nil, answer)
}

// exchange reports whether the server gave such an answer. Any trouble is left for a question to meet.
func (c *openAI) exchange(ctx context.Context, method, path string, body, answer any) bool {
	address := c.endpoint.base
	address.Path = path
	var sent io.Reader
	if body != nil {
		sent = bytes.NewBufferString(encode(body))
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), sent)
	if err != nil {
		return false
	}
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	status, _, data, err := c.endpoint.send(request)
	return err == nil && status == http.StatusOK && json.Unmarshal(data, answer) == nil
}
