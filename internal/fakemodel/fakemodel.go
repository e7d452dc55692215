// Package fakemodel is a scripted OpenAI-compatible server on loopback, for tests and benchmarks.
// It proves plumbing, never accuracy, and is no part of the product.
//
//	server := fakemodel.Start(fakemodel.Knows(fakemodel.Method{Label: "Pricing.discounted(int, Coupon)"}))
//	defer server.Close()
//	options.Model = localizer.Model{Name: "fake", BaseURL: server.URL}
//
// The product caches answers by server address, model name and prompt. Ports come round again, so
// give each behaviour a model name or a cache folder of its own.
package fakemodel

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Request is a chat completion that the server was asked for.
type Request struct {
	// Task is the name of the JSON schema, such as "method_review".
	Task string
	// Prompt joins the messages.
	Prompt    string
	Schema    Schema
	MaxTokens int
	Seed      int
}

// Schema is the part of JSON Schema that the product uses.
type Schema struct {
	Type       string
	Enum       []any
	Properties map[string]Schema
	Required   []string
	Items      *Schema
	MaxItems   int
}

// Choices returns the names that the answer may give for a key, such as "method", at any depth.
func (r Request) Choices(key string) []string {
	var choices []string
	var walk func(name string, s Schema)
	walk = func(name string, s Schema) {
		for _, value := range s.Enum {
			if text, ok := value.(string); ok && name == key {
				choices = append(choices, text)
			}
		}
		if s.Items != nil {
			walk(name, *s.Items)
		}
		for _, property := range s.Required {
			walk(property, s.Properties[property])
		}
	}
	walk("", r.Schema)
	return choices
}

// Offers reports whether the answer may name one of the methods.
func (r Request) Offers(methods ...Method) bool {
	return slices.ContainsFunc(r.Choices("method"), faults(methods).hasMethod)
}

// Behavior writes the model's reply. It is called concurrently.
type Behavior func(Request) string

// Server is a running fake model.
type Server struct {
	// URL is the base URL, which ends in /v1.
	URL string

	http     *httptest.Server
	behavior Behavior
	mu       sync.Mutex // guards requests
	requests []Request
}

// Start serves the behaviour on a free loopback port until Close.
func Start(behavior Behavior) *Server {
	s := &Server{behavior: behavior}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", s.complete)
	s.http = httptest.NewServer(mux)
	s.URL = s.http.URL + "/v1"
	return s
}

// Close waits for the requests in progress, and stops the server.
func (s *Server) Close() { s.http.Close() }

// Requests returns the requests so far, in the order of their arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// ReadRequest decodes the body of a request for a completion.
func ReadRequest(in io.Reader) (Request, error) {
	var body struct {
		Messages       []struct{ Content string }
		MaxTokens      int `json:"max_tokens"`
		Seed           int
		ResponseFormat struct {
			JSONSchema struct {
				Name   string
				Schema Schema
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	err := json.NewDecoder(in).Decode(&body)
	var messages []string
	for _, message := range body.Messages {
		messages = append(messages, message.Content)
	}
	format := body.ResponseFormat.JSONSchema
	return Request{format.Name, strings.Join(messages, "\n\n"), format.Schema, body.MaxTokens, body.Seed}, err
}

func (s *Server) complete(w http.ResponseWriter, r *http.Request) {
	request, err := ReadRequest(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	s.mu.Unlock()

	// The reply gives no usage, so the product reports its own estimate.
	type object = map[string]any
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"choices": []object{{
		"finish_reason": "stop",
		"message":       object{"role": "assistant", "content": s.behavior(request)},
	}}})
}
