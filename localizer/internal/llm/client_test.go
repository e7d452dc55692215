package llm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	testKey = "key-0123456789"
	good    = `{"reason": "why", "verdict": "buggy"}`
)

type verdict struct{ Reason, Verdict string }

var verdictFields = []Field{Text("reason", "why", 100), Choice("verdict", "buggy or clean", []string{"buggy", "clean"})}

func question(text string) Question[verdict] {
	return Question[verdict]{Name: "review", System: "system", Build: func(room int) Prompt[verdict] {
		return Prompt[verdict]{Text: Clip(text, room), Fields: verdictFields}
	}}
}

func completion(content, finish string) http.HandlerFunc {
	return status(200, fmt.Sprintf(`{"choices": [{"message": {"content": %s}, "finish_reason": %q}], "usage": {"prompt_tokens": 300, "completion_tokens": 20}}`, encode(content), finish))
}

func status(code int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func complains(code int, message string) http.HandlerFunc {
	return status(code, `{"error": {"message": `+encode(message)+`}}`)
}

// script is a server that gives its responses in turn, and then repeats the last.
type script struct {
	*httptest.Server
	mu     sync.Mutex
	bodies []string
	pauses []time.Duration
}

func serve(t *testing.T, responses ...http.HandlerFunc) *script {
	t.Helper()
	t.Setenv("AGENTFL_CACHE_DIR", t.TempDir())
	s := &script{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		respond := responses[min(len(s.bodies), len(responses)-1)]
		s.bodies = append(s.bodies, string(body))
		s.mu.Unlock()
		respond(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *script) received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies)
}

// client connects to the script. config.BaseURL is what follows the server's address.
func (s *script) client(t *testing.T, config Config) *Client {
	t.Helper()
	config.BaseURL, config.APIKey = s.URL+config.BaseURL, testKey
	if config.Model == "" {
		config.Model = "small"
	}
	c, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	c.completer.(*openAI).sleep = func(_ context.Context, d time.Duration) error {
		s.pauses = append(s.pauses, d)
		return nil
	}
	return c
}

// checkText wants text to hold each part, but none of those that start with "!".
func checkText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if absent, negated := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == negated {
			t.Errorf("want %q of: %s", part, text)
		}
	}
}

func TestServers(t *testing.T) {
	ok := completion(good, "stop")
	noFormat := complains(400, "response_format is not supported")
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	refusal := status(200, `{"choices": [{"message": {"refusal": "I cannot help."}}]}`)
	type responses = []http.HandlerFunc
	for _, test := range []struct {
		name, model string
		responses   responses
		requests    int
		// last is checked against the last request, and problem against the error.
		last    []string
		problem string
		down    bool
	}{
		{name: "plain", responses: responses{ok}, requests: 1, last: []string{
			`"type":"json_schema"`, `"strict":true`, `"properties":{"reason":{"type":"string","maxLength":100,"minLength":12},"verdict":{"type":"string","enum":["buggy","clean"]}}`,
			`"max_tokens":60`, `"temperature":0.01`, `"stream":false`,
		}},
		{name: "reasoning model by name", model: "o3-mini", responses: responses{ok}, requests: 1, last: []string{`"max_completion_tokens":25060`, `!"max_tokens"`, "!temperature"}},
		{name: "reasoning model by complaint", responses: responses{complains(400, "Use 'max_completion_tokens' instead."), ok}, requests: 2, last: []string{"max_completion_tokens", "!temperature", "json_schema"}},
		{name: "no lengths in schemas", responses: responses{complains(400, "'maxLength' is not permitted"), ok}, requests: 2, last: []string{"json_schema", "!maxLength"}},
		{name: "no schemas", responses: responses{noFormat, noFormat, ok}, requests: 3, last: []string{"json_object", `\"verdict\": buggy or clean`}},
		{name: "no formats", responses: responses{noFormat, complains(500, "bad json_schema"), noFormat, ok}, requests: 4, last: []string{"!response_format", `!"role":"system"`}},
		{name: "passing troubles", responses: responses{status(429, ""), status(503, "<html>"), hangUp, status(200, `{"error": {"code": 502}}`), ok}, requests: 5},
		{name: "prose", responses: responses{completion("It is buggy.", "stop"), ok}, requests: 2, last: []string{"could not be used: it holds no complete JSON"}},
		{name: "cut off", responses: responses{completion(`{"reason": "`+strings.Repeat("a ", 50), "length"), ok}, requests: 2, last: []string{"cut off", `"max_tokens":120`}},
		{name: "cut off while thinking", responses: responses{completion("<think>Let me", "length"), ok}, requests: 2, last: []string{`"max_tokens":25060`}},
		{name: "one refusal", responses: responses{refusal, ok}, requests: 2, last: []string{"asks for help"}},

		{name: "refusals", responses: responses{refusal}, requests: 2, problem: "refused to answer"},
		{name: "no such choice", responses: responses{completion(`{"reason": "a", "verdict": "odd"}`, "stop")}, requests: 2, problem: `"odd" is not among the choices`},
		{name: "filtered answer", responses: responses{completion("", "content_filter")}, requests: 1, problem: "content filter"},
		{name: "filtered prompt", responses: responses{status(400, `{"error": {"code": "content_filter"}}`)}, requests: 1, problem: "content filter"},

		{name: "broken", responses: responses{complains(500, "out of memory")}, requests: 5, problem: "HTTP 500: out of memory", down: true},
		{name: "long rate limit", responses: responses{status(429, "", "Retry-After", "3600")}, requests: 1, problem: "try again later", down: true},
		{name: "no credit", responses: responses{status(429, `{"error": {"code": "insufficient_quota"}}`)}, requests: 1, problem: "billing", down: true},
		{name: "wrong key", responses: responses{complains(401, "Incorrect key "+testKey)}, requests: 1, problem: "set AGENTFL_API_KEY", down: true},
		{name: "no such model", responses: responses{status(404, `{"error": "no model for `+testKey+`"}`)}, requests: 1, problem: "check AGENTFL_MODEL", down: true},
		{name: "error under 200", responses: responses{complains(200, "unloaded")}, requests: 4, problem: "unloaded", down: true},
		{name: "web page", responses: responses{status(200, "<html>")}, requests: 1, problem: "check AGENTFL_BASE_URL", down: true},
		{name: "no choices", responses: responses{status(200, "{}")}, requests: 1, problem: "no choices", down: true},
		{name: "redirect", responses: responses{status(307, "", "Location", "/elsewhere")}, requests: 1, problem: "final address", down: true},
		{name: "endless response", responses: responses{status(200, strings.Repeat(" ", maxResponseBytes+1))}, requests: 1, problem: "larger than any answer", down: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := serve(t, test.responses...)
			var log bytes.Buffer
			c := s.client(t, Config{Model: test.model, Transcript: &log})
			answer, err := Ask(t.Context(), c, question("first"))
			bodies := s.received()
			var down *ServerError
			if len(bodies) != test.requests || (err == nil) != (test.problem == "") || errors.As(err, &down) != test.down || err == nil && answer != (verdict{"why", "buggy"}) {
				t.Fatalf("got %+v and %v after %d requests", answer, err, len(bodies))
			}
			checkText(t, bodies[len(bodies)-1], test.last...)
			checkText(t, fmt.Sprint(err), test.problem, "!"+testKey)
			checkText(t, log.String(), `{"version":1,"id":1,"url":"`+s.URL+`/v1/chat/completions","request":{`, "first", "!"+testKey)

			// What the client learnt spares the next question the same way round.
			_, _ = Ask(t.Context(), c, question("second"))
			if more := len(s.received()) - len(bodies); test.down && more != 0 || err == nil && more != 1 {
				t.Errorf("the next question took %d requests", more)
			}
		})
	}
}

func TestBackOff(t *testing.T) {
	date := time.Now().Add(50 * time.Second).UTC().Format(http.TimeFormat)
	s := serve(t, status(429, "", "Retry-After", "7"), status(500, ""), status(503, "", "Retry-After", date), status(500, ""))
	_, _ = Ask(t.Context(), s.client(t, Config{}), question("q"))
	for i, want := range [][2]float64{{7, 7}, {1, 1.25}, {10, 50}, {4, 4.25}} {
		if got := s.pauses[i].Seconds(); got < want[0] || got > want[1] {
			t.Errorf("pause %d is %v s, want %v", i, got, want)
		}
	}
}

func TestErrorsNameTheUsersOwnSettings(t *testing.T) {
	settings := Settings{"my name", "my address", "my key"}
	for want, response := range map[string]http.HandlerFunc{
		"set my key": status(401, ""), "check my name, and my address": status(404, ""), "set my address": status(302, ""),
		"check my address": status(200, "<html>"), "check my name and": status(400, ""),
	} {
		err := serve(t, response).client(t, Config{Settings: settings}).Check(t.Context())
		checkText(t, fmt.Sprint(err), want, "!AGENTFL")
	}
	for _, config := range []Config{{}, {Model: "m"}, {Model: "m", BaseURL: "x"}, {Model: "m", APIKey: "a\nb"}} {
		config.Settings = settings
		_, err := New(config)
		checkText(t, fmt.Sprint(err), " my ", "!AGENTFL")
	}
}

func TestAnUnreachableServerFailsAtOnce(t *testing.T) {
	s := serve(t)
	s.Close()
	err := s.client(t, Config{BaseURL: "/v1?code=query-secret"}).Check(t.Context())
	checkText(t, fmt.Sprint(err), s.URL+"/v1 cannot be reached", "start it", "!query-secret")
	if len(s.pauses) > 0 {
		t.Errorf("waited %v", s.pauses)
	}
}

func TestCancellingLeavesTheServerUsable(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}, completion(good, "stop"))
	c := s.client(t, Config{})
	_, cancelled := Ask(ctx, c, question("q"))
	if _, err := Ask(t.Context(), c, question("q")); !errors.Is(cancelled, context.Canceled) || err != nil {
		t.Errorf("got %v, then %v", cancelled, err)
	}
}

func TestOverflowShortensThePrompt(t *testing.T) {
	for _, complaint := range []string{
		`{"error": {"message": "This model's maximum context length is 4096 tokens."}}`,
		`{"error": {"message": "the request exceeds the available context size", "n_ctx":4096}}`,
		`{"message": "prompt is too long"}`,
	} {
		s := serve(t, status(400, complaint), completion(good, "stop"))
		_, err := Ask(t.Context(), s.client(t, Config{}), question(strings.Repeat("word ", 7000)))
		bodies := s.received()
		if words := strings.Count(bodies[len(bodies)-1], "word"); err != nil || len(bodies) != 2 || words < 2000 || words > 4000 {
			t.Errorf("%s: got %v after %d requests, the last of %d words", complaint, err, len(bodies), words)
		}
	}
}

func TestBudget(t *testing.T) {
	s := serve(t, completion(good, "stop"))
	c := s.client(t, Config{TokenBudget: 1000})
	var err error
	for i := 0; err == nil; i++ {
		_, err = Ask(t.Context(), c, question(fmt.Sprint(i)))
	}
	if _, cached := Ask(t.Context(), c, question("0")); !errors.Is(err, ErrBudget) || cached != nil || c.Usage() != (Usage{3, 900, 60}) {
		t.Errorf("got %v after %+v, and %v from the cache", err, c.Usage(), cached)
	}
}

func TestCache(t *testing.T) {
	s := serve(t, completion(`{"reason": "saw `+testKey+`", "verdict": "clean", "status": "ready"}`, "stop"))
	requests := func(config Config, q Question[verdict]) int {
		c := s.client(t, config)
		if _, err := Ask(t.Context(), c, q); err != nil {
			t.Fatal(err)
		}
		return c.Usage().Requests
	}
	drawn := question("a")
	drawn.Sample = 1
	got := []int{requests(Config{}, question("a")), requests(Config{}, question("a")), requests(Config{}, question("b")), requests(Config{Model: "large"}, question("a")), requests(Config{}, drawn)}

	files, _ := filepath.Glob(filepath.Join(os.Getenv("AGENTFL_CACHE_DIR"), cacheFolder, "*"))
	for _, file := range files {
		data, _ := os.ReadFile(file)
		checkText(t, string(data), "saw", "!"+testKey)
		if err := os.WriteFile(file, data[:9], 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got = append(got, requests(Config{}, question("a")))

	c := s.client(t, Config{})
	if err := errors.Join(c.Check(t.Context()), c.Check(t.Context())); err != nil {
		t.Fatal(err)
	}
	if got, want := append(got, c.Usage().Requests), []int{1, 0, 1, 1, 1, 1, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v requests, want %v", got, want)
	}
}

func TestCacheDropsTheLeastUsed(t *testing.T) {
	c := &answerCache{dir: t.TempDir(), limit: 8 * blockBytes}
	c.put("kept", "x")
	for i := range 30 {
		c.put(fmt.Sprint(i), "x")
		if err := os.Chtimes(filepath.Join(c.dir, fmt.Sprint(i)), time.Time{}, time.Unix(int64(i+1), 0)); err != nil {
			t.Fatal(err)
		}
	}
	_, kept := c.get("kept")
	_, oldest := c.get("0")
	if files, _ := os.ReadDir(c.dir); len(files) > 8 || !kept || oldest {
		t.Errorf("the cache holds %v", files)
	}
}

func TestAzureDeployment(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		checkText(t, r.URL.String()+" "+r.Header.Get("api-key"), "/openai/deployments/d/chat/completions?api-version=2024-10-21 "+testKey)
		completion(good, "stop")(w, r)
	})
	c := s.client(t, Config{BaseURL: "/openai/deployments/d/chat/completions?api-version=2024-10-21"})
	if _, err := Ask(t.Context(), c, question("q")); err != nil {
		t.Error(err)
	}
}

// New sends nothing, so these addresses are only read.
func TestConfig(t *testing.T) {
	for _, test := range []struct {
		config Config
		want   string
	}{
		{Config{Model: "m", APIKey: "k\n"}, openAIURL},
		{Config{Model: "m", BaseURL: " http://localhost:11434/ "}, "http://localhost:11434/v1"},
		{Config{Model: "m", BaseURL: "http://me:secret@localhost/api/v1/chat/completions/"}, "http://localhost/api/v1"},
		{Config{Model: "m", BaseURL: "https://example.openai.azure.com"}, "https://example.openai.azure.com/openai/v1"},
		{Config{Model: "m", BaseURL: "https://example.openai.azure.com/openai/v1/responses"}, "https://example.openai.azure.com/openai/v1"},
		{Config{Model: "m"}, "a model is named, but no server: set AGENTFL_BASE_URL, or AGENTFL_API_KEY for OpenAI"},
		{Config{APIKey: "k"}, "set AGENTFL_MODEL"},
		{Config{Model: "m", BaseURL: "localhost:11434"}, "such as http://localhost:11434/v1"},
		{Config{Model: "m", APIKey: "a\nb"}, "check AGENTFL_API_KEY"},
		{Config{Model: "m", APIKey: "k", ContextTokens: 100}, "4000 or more"},
		{Config{Model: "m", APIKey: "k", TokenBudget: -1}, "0 for the default"},
	} {
		c, err := New(test.config)
		got := fmt.Sprint(err)
		if err == nil {
			got = c.Server()
		}
		if !strings.HasSuffix(got, test.want) {
			t.Errorf("%+v: got %q, want %q", test.config, got, test.want)
		}
	}
}
