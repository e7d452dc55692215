package server

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"
)

// patience bounds every wait. Only a failing test reaches it.
const patience = 30 * time.Second

// object is JSON as an editor writes it, so that the tests do not share the server's types.
type object = map[string]any

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct{ Start, End position }

func (s span) String() string {
	return fmt.Sprintf("%d:%d-%d", s.Start.Line+1, s.Start.Character, s.End.Character)
}

type command struct {
	Title, Command string
	Arguments      []any
}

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

const fullCapabilities = `{
	"experimental": {"agentfl": true},
	"textDocument": {
		"hover": {"contentFormat": ["markdown"]},
		"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}
	},
	"window": {"workDoneProgress": true, "showDocument": {"support": true}},
	"workspace": {"codeLens": {"refreshSupport": true}}
}`

// editor is a client that records what it is sent.
type editor struct {
	t       testing.TB
	root    string
	conn    jsonrpc2.Conn
	input   *os.File // the server's
	output  *os.File // the editor's end of the server's
	stop    context.CancelFunc
	served  chan error
	answers chan any // to window/showMessageRequest and agentfl/complete

	mu       sync.Mutex
	changed  chan struct{}
	received map[string][]json.RawMessage
	watchers map[string]*fakeWatcher
	queries  int
	settings map[string]any // by folder URI
}

// connect starts a server with fake localizers on an empty folder. start also initializes it.
func connect(t *testing.T) *editor {
	t.Helper()
	return connectTo(t, t.TempDir(), func(ctx context.Context, e *editor, in, out *os.File) error {
		return serve(ctx, in, out, "1.2.3", e)
	})
}

func connectTo(t testing.TB, root string, run func(ctx context.Context, e *editor, in, out *os.File) error) *editor {
	t.Helper()
	for _, name := range []string{"AGENTFL_CACHE_DIR", "AGENTFL_CONFIG_DIR"} {
		if !strings.HasPrefix(os.Getenv(name), filepath.Dir(t.TempDir())) {
			t.Setenv(name, t.TempDir())
		}
	}
	serverIn, editorOut, err := os.Pipe()
	must(t, err)
	editorIn, serverOut, err := os.Pipe()
	must(t, err)
	root, err = filepath.EvalSymlinks(root)
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	e := &editor{
		t: t, root: root, input: editorOut, output: editorIn, stop: stop,
		served: make(chan error, 1), answers: make(chan any), changed: make(chan struct{}),
		received: map[string][]json.RawMessage{}, watchers: map[string]*fakeWatcher{}, settings: map[string]any{},
	}
	done := make(chan struct{})
	go func() {
		e.served <- run(ctx, e, serverIn, serverOut)
		close(done)
	}()
	e.conn = jsonrpc2.NewConn(newStream(editorIn, editorOut, func(error) {}), jsonrpc2.WithCodec(standardCodec{}))
	e.conn.Go(context.Background(), e.handle)
	t.Cleanup(func() {
		stop()
		<-done
		close(e.answers)
		for _, file := range []*os.File{serverIn, serverOut, editorIn, editorOut} {
			file.Close()
		}
	})
	return e
}

func start(t *testing.T, capabilities string, options any) *editor {
	t.Helper()
	e := connect(t)
	e.initialize(capabilities, options, e.root)
	return e
}

func (e *editor) initialize(capabilities string, options any, roots ...string) (result object) {
	e.t.Helper()
	must(e.t, e.call("initialize", object{
		"capabilities": json.RawMessage(capabilities), "initializationOptions": options, "workspaceFolders": folders(roots...),
	}, &result))
	e.notify("initialized", object{})
	return result
}

func folders(roots ...string) []object {
	list := []object{}
	for _, root := range roots {
		list = append(list, object{"uri": uri.File(root), "name": filepath.Base(root)})
	}
	return list
}

type standardCodec struct{}

func (standardCodec) Marshal(v any) ([]byte, error)      { return json.Marshal(v) }
func (standardCodec) Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v) }

func (e *editor) handle(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	method, params := strings.Clone(req.Method()), slices.Clone(req.Params())
	e.change(func() { e.received[method] = append(e.received[method], json.RawMessage(params)) })
	switch method {
	case "window/showMessageRequest", methodComplete:
		jsonrpc2.Async(ctx)
		answer := <-e.answers
		err, _ := answer.(error)
		return answer, err
	case "window/showDocument":
		return object{"success": true}, nil
	case "workspace/configuration":
		var asked struct{ Items []struct{ ScopeURI string } }
		if err := json.Unmarshal(params, &asked); err != nil {
			return nil, err
		}
		e.mu.Lock()
		defer e.mu.Unlock()
		if err, ok := e.settings[asked.Items[0].ScopeURI].(error); ok {
			return nil, err
		}
		return []any{e.settings[asked.Items[0].ScopeURI]}, nil
	}
	return nil, nil
}

func (e *editor) change(do func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	do()
	close(e.changed)
	e.changed = make(chan struct{})
}

// await waits until get, which runs under e.mu, gives want.
func await[T any](e *editor, want T, get func() T) {
	e.t.Helper()
	timeout := time.After(patience)
	for {
		e.mu.Lock()
		diff, changed := cmp.Diff(want, get()), e.changed
		e.mu.Unlock()
		if diff == "" {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			e.t.Fatalf("gave up waiting (-want +got):\n%s", diff)
		}
	}
}

// sent decodes the parameters of each message of one method so far. e.mu must be held.
func sent[T any](e *editor, method string) []T {
	all := make([]T, len(e.received[method]))
	for i, params := range e.received[method] {
		must(e.t, json.Unmarshal(params, &all[i]))
	}
	return all
}

// settled is like sent, once the server has finished with all that came before.
func settled[T any](e *editor, method string) []T {
	e.t.Helper()
	_ = e.run("agentfl.cancel", object{"folder": "file:///no/such/folder"}, nil)
	e.mu.Lock()
	defer e.mu.Unlock()
	return sent[T](e, method)
}

func (e *editor) messages(method string) (texts []string) {
	e.t.Helper()
	for _, m := range settled[struct{ Message string }](e, method) {
		texts = append(texts, m.Message)
	}
	return texts
}

func (e *editor) call(method string, params, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := e.conn.Call(ctx, method, params, result)
	return err
}

func (e *editor) notify(method string, params any) {
	e.t.Helper()
	must(e.t, e.conn.Notify(context.Background(), method, params))
}

func (e *editor) run(name string, argument, result any) error {
	return e.call("workspace/executeCommand", object{"command": name, "arguments": []any{argument}}, result)
}

func (e *editor) uri(path string) string { return string(uri.File(filepath.Join(e.root, path))) }

func (e *editor) document(path string) object { return object{"uri": e.uri(path)} }

func (e *editor) open(path, text string) {
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(path), "languageId": "java", "version": 1, "text": text}})
}

func (e *editor) edit(path string, from, to position, text string) {
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": e.uri(path), "version": 2},
		"contentChanges": []object{{"range": object{"start": from, "end": to}, "text": text}},
	})
}

// diagnostics returns those in force, by URI. e.mu must be held.
func (e *editor) diagnostics() map[string][]diagnostic {
	current := map[string][]diagnostic{}
	for _, params := range sent[struct {
		URI         string
		Diagnostics []diagnostic
	}](e, "textDocument/publishDiagnostics") {
		current[params.URI] = params.Diagnostics
	}
	return current
}

// awaitMarks waits for exactly these diagnostics, each as "path line:from-to heading".
func (e *editor) awaitMarks(want ...string) {
	e.t.Helper()
	await(e, want, func() (got []string) {
		current := e.diagnostics()
		for _, u := range slices.Sorted(maps.Keys(current)) {
			for _, d := range current[u] {
				heading, _, _ := strings.Cut(d.Message, " for ")
				got = append(got, fmt.Sprintf("%s %s %s", strings.TrimPrefix(u, e.uri("")+"/"), d.Range, heading))
			}
		}
		return got
	})
}

func (e *editor) hover(at position) (kind, text string) { return e.hoverIn(pricing, at) }

func (e *editor) hoverIn(path string, at position) (kind, text string) {
	e.t.Helper()
	var hover struct{ Contents struct{ Kind, Value string } }
	must(e.t, e.call("textDocument/hover", object{"textDocument": e.document(path), "position": at}, &hover))
	return hover.Contents.Kind, hover.Contents.Value
}

type lens struct {
	Range   span
	Command command
}

func (e *editor) lenses(path string) (lenses []lens) {
	e.t.Helper()
	must(e.t, e.call("textDocument/codeLens", object{"textDocument": e.document(path)}, &lenses))
	return lenses
}

func actionsAt[T any](e *editor, path string, at position) (actions []T) {
	e.t.Helper()
	must(e.t, e.call("textDocument/codeAction", object{
		"textDocument": e.document(path), "range": object{"start": at, "end": at}, "context": object{"diagnostics": []any{}},
	}, &actions))
	return actions
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}
