package server

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/goleak"

	"github.com/agentfl/agentfl-lsp/localizer"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func code(err error) jsonrpc2.Code {
	wire, _ := errors.AsType[*jsonrpc2.Error](err)
	return value(wire).Code
}

func TestEveryEndClosesTheLocalizer(t *testing.T) {
	shutdown := func(e *editor) { must(e.t, e.call("shutdown", nil, nil)) }
	for name, c := range map[string]struct {
		end     func(*editor)
		orderly bool
	}{
		"shutdown and exit": {func(e *editor) { shutdown(e); e.notify("exit", nil) }, true},
		"shutdown and EOF":  {func(e *editor) { shutdown(e); e.input.Close() }, true},
		"exit":              {func(e *editor) { e.notify("exit", nil) }, false},
		"EOF":               {func(e *editor) { e.input.Close() }, false},
		"signal":            {func(e *editor) { e.stop() }, false},
		"bad header":        {func(e *editor) { fmt.Fprint(e.input, "Content-Length: x\r\n\r\n") }, false},
		"closed output":     {func(e *editor) { e.output.Close(); e.show(shopResult()) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, fullCapabilities, nil)
			w := e.watcher(e.root)
			w.update(localizer.Update{State: localizer.StateTracing})
			go w.options().Confirm(t.Context())
			await(e, 1, func() int { return len(e.received["window/showMessageRequest"]) })
			c.end(e)
			equal(t, "orderly", <-e.served == nil, c.orderly)
			equal(t, "calls by then", w.calls, []string{"Close"})
		})
	}
}

func TestLifecycleIsEnforced(t *testing.T) {
	e := connect(t)
	equal(t, "before initialize", code(e.call("textDocument/hover", object{}, nil)), jsonrpc2.ServerNotInitialized)
	result := e.initialize("{}", nil, e.root)
	equal(t, "serverInfo", result["serverInfo"], any(object{"name": "agentfl", "version": "1.2.3"}))
	equal(t, "initialize twice", code(e.call("initialize", object{}, nil)), jsonrpc2.InvalidRequest)
	must(t, e.call("shutdown", nil, nil))
	equal(t, "after shutdown", code(e.call("textDocument/hover", object{}, nil)), jsonrpc2.InvalidRequest)
}

func TestBadMessagesCostOnlyThemselves(t *testing.T) {
	handlers["test/panic"] = func(*server, []byte) (any, error) { panic("on purpose") }
	t.Cleanup(func() { delete(handlers, "test/panic") })
	e := start(t, fullCapabilities, nil)
	e.show(shopResult())

	for _, body := range []string{`{"jsonrpc":`, `[]`, `7`, `{"jsonrpc":"2.0"}`} {
		fmt.Fprintf(e.input, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	e.notify("$/unknown", nil)
	e.notify("$/cancelRequest", object{"id": []int{1}})
	e.notify("test/panic", nil)
	e.notify("textDocument/didOpen", object{"textDocument": 7})
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": "untitled:" + filepath.Join(e.root, pricing), "text": ""}})
	e.edit(pricing, position{}, position{9, 0}, "of a document that is not open")
	for _, c := range []struct {
		method string
		params any
		want   jsonrpc2.Code
	}{
		{"test/panic", nil, jsonrpc2.InternalError},
		{"textDocument/rename", object{}, jsonrpc2.MethodNotFound},
		{"textDocument/hover", object{"position": "here"}, jsonrpc2.InvalidParams},
		{"workspace/executeCommand", object{"command": "agentfl.fly"}, jsonrpc2.InvalidParams},
		{"workspace/executeCommand", object{"command": "agentfl.show"}, jsonrpc2.InvalidParams},
		{"workspace/executeCommand", object{"command": "agentfl.clear", "arguments": []any{7}}, jsonrpc2.InvalidParams},
	} {
		equal(t, fmt.Sprint(c.method, c.params), code(e.call(c.method, c.params, nil)), c.want)
	}

	equal(t, "lenses afterwards", len(e.lenses(pricing)), 4)
	if log := strings.Join(e.messages("window/logMessage"), "\n"); !strings.Contains(log, "on purpose") || !strings.Contains(log, "didOpen") {
		t.Errorf("the log lacks the panic or the bad notification:\n%s", log)
	}
}

func TestSeveralFolders(t *testing.T) {
	e := connect(t)
	a, b := filepath.Join(e.root, "a"), filepath.Join(e.root, "b")
	must(t, errors.Join(os.Mkdir(a, 0o755), os.Mkdir(b, 0o755)))
	e.initialize(fullCapabilities, object{"top": 1}, a, a)
	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folders(b), "removed": folders()}})
	for _, root := range []string{a, b} {
		e.watcher(root).update(localizer.Update{State: localizer.StateDone, Result: shopResult()})
	}
	e.awaitMarks("a/"+firstMark, "b/"+firstMark)

	must(t, e.run("agentfl.runTests", object{"folder": e.uri("b")}, nil))
	for _, name := range []string{"agentfl.localize", "agentfl.cancel", "agentfl.clear"} {
		must(t, e.call("workspace/executeCommand", object{"command": name}, nil))
	}
	wantError(t, e.run("agentfl.clear", object{"folder": e.uri("c")}, nil), "not a workspace folder")

	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": folders(), "removed": folders(a)}})
	e.awaitMarks("b/" + firstMark)
	e.watcher(a).awaitCalls("Localize", "Cancel", "Clear", "Close")
	e.watcher(b).awaitCalls("RunTests", "Localize", "Cancel", "Clear")
	results := settled[sentResult](e, methodResult)
	equal(t, "the last word on a", results[len(results)-1], sentResult{Folder: e.uri("a"), State: "idle"})
}

func TestNestedFoldersMarkAFileOnce(t *testing.T) {
	e := connect(t)
	inner := filepath.Join(e.root, "inner")
	must(t, os.Mkdir(inner, 0o755))
	e.initialize(fullCapabilities, object{"top": 1}, e.root, inner)
	outer := shopResult()
	outer.Faults[0].Suspects = outer.Faults[0].Suspects[1:2]
	outer.Faults[0].Suspects[0].Path, outer.Sources["inner/"+pricing] = "inner/"+pricing, pricingSource
	e.show(outer)
	e.awaitMarks("inner/Pricing.java 7:18-26 #1 suspect")
	e.watcher(inner).update(localizer.Update{State: localizer.StateDone, Result: shopResult()})
	e.awaitMarks("inner/" + firstMark)
}

func TestWithoutAUsableFolder(t *testing.T) {
	e := connect(t)
	e.initialize("{}", nil)
	wantError(t, e.run("agentfl.localize", nil, nil), "workspace folder")

	e = connect(t)
	must(t, e.call("initialize", object{"capabilities": object{}, "rootUri": e.uri("missing")}, nil))
	e.notify("initialized", nil)
	if shown := e.messages("window/showMessage"); len(shown) != 1 || !strings.Contains(shown[0], "missing") {
		t.Errorf("got %q, want one message that names the folder", shown)
	}
}
