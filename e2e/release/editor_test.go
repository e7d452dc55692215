package release

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// editor is the least of a client, with one folder open.
type editor struct {
	install
	server   *exec.Cmd
	in       io.Writer
	messages chan message
	// marks gives the marked lines of each URI.
	marks  map[string][]int
	traced bool
}

type message struct {
	Method string
	Params struct {
		URI         string
		Diagnostics []struct {
			Range struct{ Start struct{ Line int } }
		}
		Result result
	}
}

// uriOf spells a path as VS Code does, which on Windows is file:///c%3A/like/this.
func uriOf(path string) string {
	volume := filepath.VolumeName(path)
	rest := (&url.URL{Path: filepath.ToSlash(path[len(volume):])}).EscapedPath()
	if volume != "" {
		rest = "/" + strings.ToLower(volume[:1]) + "%3A" + rest
	}
	return "file://" + rest
}

func openEditor(i install) *editor {
	e := &editor{install: i, server: i.command("serve"), messages: make(chan message, 10_000), marks: map[string][]int{}}
	e.in, e.server.Stderr = must(e.server.StdinPipe()), os.Stderr
	out := bufio.NewReader(must(e.server.StdoutPipe()))
	check(i.T, e.server.Start())
	go func() {
		defer close(e.messages)
		for {
			header, err := textproto.NewReader(out).ReadMIMEHeader()
			size, _ := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
			var m message
			if err != nil || json.Unmarshal(must(io.ReadAll(io.LimitReader(out, size))), &m) != nil {
				return
			}
			e.messages <- m
		}
	}()
	e.send(`"id": 1, "method": "initialize", "params": {"workspaceFolders": [{"name": "shop", "uri": "` + uriOf(i.project) + `"}],
		"initializationOptions": {"rerun": "always"}, "capabilities": {"experimental": {"agentfl": true}}}`)
	<-e.messages
	e.send(`"method": "initialized", "params": {}`)
	return e
}

func (e *editor) send(fields string) {
	text := `{"jsonrpc": "2.0", ` + fields + "}"
	must(fmt.Fprintf(e.in, "Content-Length: %d\r\n\r\n%s", len(text), text))
}

func (e *editor) await(what string, condition func() bool) {
	e.Helper()
	for patience := time.After(4 * time.Minute); !condition(); {
		select {
		case <-patience:
			e.Fatalf("waited for %s, and have %v", what, e.marks)
		case m, alive := <-e.messages:
			if !alive {
				e.Fatalf("the server ended before there was %s", what)
			}
			e.traced = e.traced || slices.Contains(m.Params.Result.Evidence, "trace")
			if m.Method == "textDocument/publishDiagnostics" {
				delete(e.marks, m.Params.URI)
				for _, d := range m.Params.Diagnostics {
					e.marks[m.Params.URI] = append(e.marks[m.Params.URI], d.Range.Start.Line+1)
				}
			}
		}
	}
}

func (e *editor) close() {
	e.Helper()
	e.send(`"id": 2, "method": "shutdown"`)
	e.send(`"method": "exit"`)
	check(e.T, e.server.Wait())
}
