package llm

import (
	"encoding/json"
	"io"
	"sync"
)

const transcriptVersion = 1

// transcript writes the dialogue as lines of JSON. Headers are left out, as they hold the key.
type transcript struct {
	out    io.Writer
	redact func(string) string

	mu   sync.Mutex // guards the rest, and out
	last int
	err  error
}

type record struct {
	Version  int    `json:"version"`
	ID       int    `json:"id,omitempty"`
	URL      string `json:"url,omitempty"`
	Request  any    `json:"request,omitempty"`
	Status   int    `json:"status,omitempty"`
	Response any    `json:"response,omitempty"`
	Task     string `json:"task,omitempty"`
	Rejected string `json:"rejected,omitempty"`
}

func (t *transcript) request(url string, body []byte) int {
	t.mu.Lock()
	t.last++
	id := t.last
	t.mu.Unlock()
	t.write(record{ID: id, URL: url, Request: t.embed(body)})
	return id
}

func (t *transcript) response(id, status int, body []byte) {
	t.write(record{ID: id, Status: status, Response: t.embed(body)})
}

func (t *transcript) rejection(task string, why error) {
	t.write(record{Task: task, Rejected: why.Error()})
}

func (t *transcript) embed(body []byte) any {
	if t.out == nil {
		return nil
	}
	text := t.redact(string(body))
	if json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return text
}

func (t *transcript) write(r record) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.out == nil || t.err != nil {
		return
	}
	r.Version = transcriptVersion
	encoder := json.NewEncoder(t.out)
	encoder.SetEscapeHTML(false)
	t.err = encoder.Encode(r)
}

func (t *transcript) failure() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}
