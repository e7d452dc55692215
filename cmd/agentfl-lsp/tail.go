package main

import (
	"regexp"
	"strings"
	"sync"
)

// Maven writes colours into a pipe too.
var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

const tailBytes, tailLines = 16 << 10, 30

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(len(t.text)-tailBytes, 0):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	lines := strings.Split(strings.TrimSpace(colours.ReplaceAllString(string(t.text), "")), "\n")
	return strings.Join(lines[max(len(lines)-tailLines, 0):], "\n")
}
