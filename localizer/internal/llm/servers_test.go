package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// These tests imitate what real servers have been reported to do. Each names its source.

// sent is a request for a completion.
type sent struct {
	MaxTokens           int `json:"max_tokens"`
	MaxCompletionTokens int `json:"max_completion_tokens"`
	Seed                *int
	Format              struct{ Type string } `json:"response_format"`
	Messages            []struct{ Content string }
}

// imitate serves completions by a rule, and other paths as given.
func imitate(t *testing.T, rule func(sent) http.HandlerFunc, paths map[string]http.HandlerFunc) *script {
	t.Helper()
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	s, mux := &script{}, http.NewServeMux()
	for pattern, handler := range paths {
		mux.HandleFunc(pattern, handler)
	}
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var request sent
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
			t.Error(err)
		}
		s.mu.Lock()
		s.bodies = append(s.bodies, encode(request))
		s.mu.Unlock()
		rule(request)(w, r)
	})
	s.Server = httptest.NewServer(mux)
	t.Cleanup(s.Close)
	return s
}

func answers(sent) http.HandlerFunc { return completion(good, "stop") }

func mustAnswer(t *testing.T, c *Client, q Question[verdict]) {
	t.Helper()
	if answer, err := Ask(t.Context(), c, q); err != nil || answer.Verdict != "buggy" {
		t.Errorf("got %+v and %v", answer, err)
	}
}

func (s *script) checkRequests(t *testing.T, want int) {
	t.Helper()
	if got := s.received(); len(got) != want {
		t.Errorf("got %d requests, want %d: %s", len(got), want, got)
	}
}

// vectorize-io/hindsight#3365
func TestGeminiSpendsMaxTokensOnThoughts(t *testing.T) {
	const thoughts = 6000
	s := imitate(t, func(r sent) http.HandlerFunc {
		text, finish := good, "stop"
		if r.MaxTokens < thoughts+20 {
			text, finish = `{"reason": "w`, "length"
		}
		return status(200, fmt.Sprintf(`{"choices": [{"message": {"content": %s}, "finish_reason": %q}], "usage": {"prompt_tokens": 100, "completion_tokens": 5, "total_tokens": %d}}`,
			encode(text), finish, 100+min(r.MaxTokens, thoughts+20)))
	}, nil)
	c := s.client(t, Config{})
	mustAnswer(t, c, question("first"))
	mustAnswer(t, c, question("second"))
	s.checkRequests(t, 3)
	if used := c.Usage(); used.CompletionTokens < 2*thoughts {
		t.Errorf("the thoughts are missing from %+v", used)
	}
}

// thinker is OpenAI's reasoning model, which fails with status 400 when its thoughts do not fit:
// weave-os/router#589.
func thinker(thoughts int) func(sent) http.HandlerFunc {
	return func(r sent) http.HandlerFunc {
		if max(r.MaxTokens, r.MaxCompletionTokens) < thoughts {
			return complains(400, "Could not finish the message because max_tokens or model output limit was reached. Please try again with higher max_tokens.")
		}
		return completion(good, "stop")
	}
}

func TestOpenAIGetsTheRoomThatItAdvises(t *testing.T) {
	s := imitate(t, thinker(25000), nil)
	mustAnswer(t, s.client(t, Config{Model: "o3-mini"}), question("q"))
	s.checkRequests(t, 1)
}

func TestOpenAIRunsOutOfRoomWithA400(t *testing.T) {
	s := imitate(t, thinker(3000), nil)
	mustAnswer(t, s.client(t, Config{Model: "my-deployment"}), question("q"))
	s.checkRequests(t, 2)
	checkText(t, s.received()[1], "json_schema")

	// One question that needs too much does not end the review.
	c := imitate(t, thinker(1e6), nil).client(t, Config{Model: "o3-mini"})
	_, err := Ask(t.Context(), c, question("q"))
	if _, down := errors.AsType[*ServerError](err); down || c.Usage().CompletionTokens < 2*thinkingTokens {
		t.Errorf("used %+v", c.Usage())
	}
	checkText(t, fmt.Sprint(err), "cut off")
}

func TestRoomToThinkKeepsToTheBudgetAndFailsNoQuestion(t *testing.T) {
	s := imitate(t, thinker(3000), nil)
	c := s.client(t, Config{Model: "o3-mini", TokenBudget: 20000})
	var all sync.WaitGroup
	for i := range maxInFlight {
		all.Go(func() { mustAnswer(t, c, question(fmt.Sprint(i))) })
	}
	all.Wait()
	for _, body := range s.received() {
		var r sent
		if _ = json.Unmarshal([]byte(body), &r); r.MaxCompletionTokens >= 20000 {
			t.Errorf("allowed %d tokens", r.MaxCompletionTokens)
		}
	}
}

func TestRoomToThinkShrinksToAServersLimit(t *testing.T) {
	for _, complaint := range []string{
		"max_tokens is too large: 25060. This model supports at most 8192 completion tokens.",
		"This model's maximum context length is 9000 tokens. However, you requested 25200 tokens.",
	} {
		s := imitate(t, func(r sent) http.HandlerFunc {
			if r.MaxTokens > 8192 {
				return complains(400, complaint)
			}
			return thinker(3000)(r)
		}, nil)
		c := s.client(t, Config{})
		if mustAnswer(t, c, question("q")); c.ContextTokens() != DefaultContextTokens {
			t.Errorf("the context became %d", c.ContextTokens())
		}
	}
}

// lmstudio-bug-tracker#1698
func TestLMStudioAnswersInItsThoughts(t *testing.T) {
	reply := func(content, thoughts string) http.HandlerFunc {
		return status(200, fmt.Sprintf(`{"choices": [{"message": {"content": %s, "reasoning_content": %s}, "finish_reason": "stop"}]}`, encode(content), encode(thoughts)))
	}
	s := serve(t, reply("", good), reply(good, `{"reason": "a draft", "verdict": "clean"}`))
	c := s.client(t, Config{})
	mustAnswer(t, c, question("first"))
	mustAnswer(t, c, question("second"))
	s.checkRequests(t, 2)
}

// ggml-org/llama.cpp#23652
func TestLlamaCppSharesOneContextAmongItsSlots(t *testing.T) {
	const slots = 4
	full := complains(500, "Context size has been exceeded.")
	var arrived, active atomic.Int32
	var together sync.WaitGroup
	together.Add(slots)
	s := imitate(t, func(r sent) http.HandlerFunc {
		others := active.Add(1) > 1
		defer active.Add(-1)
		if arrived.Add(1) <= slots {
			together.Done()
			together.Wait()
			return full
		} else if others || Tokens(r.Messages[1].Content) > 4096 {
			return full
		}
		return completion(good, "stop")
	}, nil)
	c := s.client(t, Config{})
	var all sync.WaitGroup
	for i := range slots {
		all.Go(func() { mustAnswer(t, c, question(fmt.Sprint(i))) })
	}
	all.Wait()
	if s.checkRequests(t, 2*slots); c.ContextTokens() != DefaultContextTokens {
		t.Errorf("the context became %d", c.ContextTokens())
	}
	// One that fills it alone is too long.
	mustAnswer(t, c, question(strings.Repeat("word ", 7000)))
}

// geminiError is as in Vali-98/ChatterUI#227.
func geminiError(code int, message, details string) http.HandlerFunc {
	return status(code, fmt.Sprintf(`[{"error": {"code": %d, "message": %s, "details": [%s]}}]`, code, encode(message), details))
}

// gemini-cli, googleQuotaErrors.ts
func TestGeminiGivesItsDelayInTheBody(t *testing.T) {
	quota := func(id string) http.HandlerFunc {
		return geminiError(429, "You exceeded your current quota.", `{"violations": [{"quotaId": "`+id+`"}]}, {"retryDelay": "34.5s"}`)
	}
	s := serve(t, quota("GenerateRequestsPerMinutePerProjectPerModel"), completion(good, "stop"), quota("GenerateRequestsPerDayPerProjectPerModel"))
	c := s.client(t, Config{})
	mustAnswer(t, c, question("first"))
	_, err := Ask(t.Context(), c, question("second"))
	checkText(t, fmt.Sprint(err), "no more requests today (HTTP 429: You exceeded your current quota.)")
	if !slices.Equal(s.pauses, []time.Duration{34500 * time.Millisecond}) {
		t.Errorf("waited %v", s.pauses)
	}
}

func TestGeminiRefusesAKeyWithA400(t *testing.T) {
	s := serve(t, geminiError(400, "API key not valid. Please pass a valid API key.", `{"reason": "API_KEY_INVALID"}`))
	checkText(t, fmt.Sprint(s.client(t, Config{}).Check(t.Context())), "refused the key (HTTP 400): set AGENTFL_API_KEY")
	s.checkRequests(t, 1)
}

// mcpchecker/mcpchecker#188
func TestGeminiRejectsASeed(t *testing.T) {
	s := imitate(t, func(r sent) http.HandlerFunc {
		if r.Seed != nil {
			return geminiError(400, `Invalid JSON payload received. Unknown name "seed": Cannot find field.`, "")
		}
		return completion(good, "stop")
	}, nil)
	c, q := s.client(t, Config{}), question("q")
	for q.Sample = 1; q.Sample <= 2; q.Sample++ {
		mustAnswer(t, c, q)
	}
	s.checkRequests(t, 3)
	checkText(t, s.received()[2], "json_schema")
}

// openrouter.ai/docs/errors
func TestOpenRouterModeratesOneQuestion(t *testing.T) {
	s := serve(t, status(403, `{"error": {"code": 403, "message": "small requires moderation. Your input was flagged", "metadata": {"reasons": ["violence"]}}}`), completion(good, "stop"))
	c := s.client(t, Config{})
	_, err := Ask(t.Context(), c, question("kill(process)"))
	checkText(t, fmt.Sprint(err), "content filter", "!key")
	mustAnswer(t, c, question("second"))
}

func TestOpenRouterFailsInsideAChoice(t *testing.T) {
	failed := func(problem string) http.HandlerFunc {
		return status(200, `{"choices": [{"message": {"content": "{\"reason\": \"the context window"}, "finish_reason": "error"`+problem+`}]}`)
	}
	s := serve(t, failed(""), completion(good, "stop"), failed(`, "error": {"code": 502, "message": "Provider disconnected"}`))
	c := s.client(t, Config{})
	mustAnswer(t, c, question("first"))
	checkText(t, s.received()[1], "!could not be used")
	_, err := Ask(t.Context(), c, question("second"))
	checkText(t, fmt.Sprint(err), "is failing (HTTP 502: Provider disconnected)")
}

func TestAzuresAddressOfTheResponsesAPI(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() != "/openai/v1/chat/completions" || r.Header.Get("api-key") != testKey {
			complains(404, "Resource not found")(w, r)
			return
		}
		completion(good, "stop")(w, r)
	})
	mustAnswer(t, s.client(t, Config{BaseURL: "/openai/responses?api-version=2025-04-01-preview"}), question("q"))
}

// ollama tells a model's context once that is loaded, as version 0.20.7 does.
func ollama(context int) map[string]http.HandlerFunc {
	var loaded atomic.Bool
	return map[string]http.HandlerFunc{
		"GET /v1/models":     status(200, `{"data": [{"id": "small:latest", "owned_by": "library"}]}`),
		"POST /api/generate": func(w http.ResponseWriter, r *http.Request) { loaded.Store(true); status(200, `{"done": true}`)(w, r) },
		"GET /api/ps": func(w http.ResponseWriter, r *http.Request) {
			models := ""
			if loaded.Load() {
				models = fmt.Sprintf(`{"name": "other:latest", "context_length": 9999}, {"name": "small:latest", "context_length": %d}`, context)
			}
			status(200, `{"models": [`+models+`]}`)(w, r)
		},
	}
}

// Ollama's docs/context-length.mdx
func TestOllamaGetsNoPromptThatItWouldCut(t *testing.T) {
	for _, given := range []int{0, 32000} {
		s := imitate(t, func(r sent) http.HandlerFunc {
			if size := Tokens(r.Messages[1].Content) + r.MaxTokens; size > 4096 || size < 3000 {
				t.Errorf("given %d, sent %d tokens", given, size)
			}
			return completion(good, "stop")
		}, ollama(4096))
		c := s.client(t, Config{ContextTokens: given})
		c.LearnContext(t.Context())
		mustAnswer(t, c, question(strings.Repeat("word ", 7000)))
	}

	s := imitate(t, answers, ollama(2048))
	c := s.client(t, Config{})
	c.LearnContext(t.Context())
	_, err := Ask(t.Context(), c, question("q"))
	checkText(t, fmt.Sprint(err), "has a context of 2048 tokens", "start it with a larger one")
	s.checkRequests(t, 0)
}

func TestTheContextIsLearntWhereTheServerTellsIt(t *testing.T) {
	type paths = map[string]http.HandlerFunc
	list := func(models string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			checkText(t, r.Header.Get("Authorization"), testKey)
			status(200, `{"data": [`+models+`]}`)(w, r)
		}
	}
	for name, test := range map[string]struct {
		paths       paths
		given, want int
	}{
		"OpenRouter": {paths: paths{"/v1/models": list(`{"id": "large", "context_length": 1000000}, {"id": "small", "context_length": 128000}`)}, want: 128000},
		"vLLM":       {paths: paths{"/v1/models": list(`{"id": "small", "max_model_len": 32768}`)}, want: 32768},
		"llama.cpp": {paths: paths{
			"/v1/models": list(`{"id": "file.gguf", "meta": {"n_ctx_train": 131072}}`), "/props": status(200, `{"default_generation_settings": {"n_ctx": 8192}}`),
		}, want: 8192},
		"LM Studio": {paths: paths{
			"/v1/models": list(`{"id": "small"}`), "/props": status(200, `{"error": "Unexpected endpoint"}`),
			"/api/v0/models": list(`{"id": "small", "max_context_length": 262144, "loaded_context_length": 20000}`),
		}, want: 20000},
		"the user's size":      {paths: paths{"/v1/models": list(`{"id": "small", "max_model_len": 32768}`)}, given: 64000, want: 64000},
		"less than Ollama has": {paths: ollama(32768), given: 8000, want: 8000},
		"no list":              {want: DefaultContextTokens},
		"web pages":            {paths: paths{"/": status(200, "<html>"), "/v1/models": list(`{"id": "small"}`)}, want: DefaultContextTokens},
	} {
		c := imitate(t, answers, test.paths).client(t, Config{ContextTokens: test.given})
		if c.LearnContext(t.Context()); c.ContextTokens() != test.want {
			t.Errorf("%s: got %d, want %d", name, c.ContextTokens(), test.want)
		}
	}
}

func TestAWaitForTheBudgetCanBeCancelled(t *testing.T) {
	a := newAccount(100)
	if _, _, err := a.reserve(t.Context(), 10, 100); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := a.reserve(ctx, 10, 10); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
