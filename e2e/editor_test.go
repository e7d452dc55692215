package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

type object = map[string]any

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct{ Start, End position }

type diagnostic struct {
	Range              span
	Severity           int
	Source, Message    string
	RelatedInformation []struct {
		Location struct {
			URI   string
			Range span
		}
		Message string
	}
}

// editor is a client with the protocol extension, which has the script's current folder open.
type editor struct {
	*connection
	root     string
	commands []string
	// answer is the reply to a question. With none, the question is closed.
	answer string

	diagnostics map[string][]diagnostic
	// messages are the questions, pop-ups and log lines so far.
	messages []string
	// status is the last agentfl/result.
	status struct {
		State, Message string
		Result, raw    json.RawMessage
	}
}

func openEditor(ts *testscript.TestScript, settings object) *editor {
	e := &editor{root: ts.MkAbs("."), diagnostics: map[string][]diagnostic{}}
	e.connection = startServer(ts, e.handle)
	var reply struct {
		Capabilities struct{ ExecuteCommandProvider struct{ Commands []string } }
	}
	e.call("initialize", object{
		"workspaceFolders":      []object{{"uri": fileURI(e.root), "name": "project"}},
		"initializationOptions": settings,
		"capabilities": object{
			"experimental": object{"agentfl": true},
			"textDocument": object{"hover": object{"contentFormat": []string{"markdown"}}},
		},
	}, &reply)
	e.commands = reply.Capabilities.ExecuteCommandProvider.Commands
	e.send(object{"method": "initialized", "params": object{}})
	return e
}

func (e *editor) handle(method string, params json.RawMessage) (reply any) {
	var p struct {
		URI, Message string
		Diagnostics  []diagnostic
	}
	e.ts.Check(json.Unmarshal(params, &p))
	switch method {
	case "textDocument/publishDiagnostics":
		e.diagnostics[p.URI] = p.Diagnostics
	case "agentfl/result":
		e.status.raw = params
		e.ts.Check(json.Unmarshal(params, &e.status))
	case "window/logMessage", "window/showMessage", "window/showMessageRequest":
		e.messages = append(e.messages, strings.TrimPrefix(method, "window/")+": "+p.Message)
		if e.answer != "" {
			return object{"title": e.answer}
		}
	}
	return nil
}

// awaitResult returns when the localization is done.
func (e *editor) awaitResult() {
	for e.status.State != "done" {
		if e.status.State == "failed" || e.status.State == "idle" && e.status.Message != "" {
			e.ts.Fatalf("the server is %s: %s", e.status.State, e.status.Message)
		}
		e.receive()
	}
}

// sourceFiles returns the URI of each file that may hold a mark.
func (e *editor) sourceFiles() (uris []string) {
	e.ts.Check(filepath.WalkDir(e.root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" || entry.Name() == "target":
			return fs.SkipDir
		case !entry.IsDir():
			uris = append(uris, fileURI(path))
		}
		return nil
	}))
	return uris
}

// place names a range as a compiler would, counting from 1.
func (e *editor) place(uri string, s span) string {
	end := fmt.Sprint(s.End.Character + 1)
	if s.End.Line != s.Start.Line {
		end = fmt.Sprintf("%d:%s", s.End.Line+1, end)
	}
	return fmt.Sprintf("%s:%d:%d-%s", strings.TrimPrefix(uri, fileURI(e.root)+"/"), s.Start.Line+1, s.Start.Character+1, end)
}

func fileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
}
