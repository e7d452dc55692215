package server

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

// confirm has the localizer ask for a re-run. The user gives answer if a question comes.
func (e *editor) confirm(root string, answer any) (allowed, asked bool) {
	e.t.Helper()
	confirm, result := e.watcher(root).options().Confirm, make(chan bool)
	go func() { result <- confirm(e.t.Context()) }()
	select {
	case allowed = <-result:
		return allowed, false
	case e.answers <- answer:
		return <-result, true
	}
}

func (e *editor) checkConfirm(what, root string, answer any, wantAllowed, wantAsked bool) {
	e.t.Helper()
	allowed, asked := e.confirm(root, answer)
	equal(e.t, what+": allowed, asked", []bool{allowed, asked}, []bool{wantAllowed, wantAsked})
}

var allow, deny = object{"title": answerAllow}, object{"title": answerDeny}

func TestAnAnswerIsKeptForItsWorkspace(t *testing.T) {
	for _, answer := range []object{allow, deny} {
		want := answer["title"] == answerAllow
		e := start(t, "{}", nil)
		e.checkConfirm("dismissed", e.root, nil, false, true)
		e.checkConfirm("answered", e.root, answer, want, true)
		e.checkConfirm("again", e.root, nil, want, false)

		next := connect(t)
		next.initialize("{}", nil, e.root, next.root)
		next.checkConfirm("in a new editor", e.root, nil, want, false)
		next.checkConfirm("in another workspace", next.root, nil, false, true)
		entries, err := os.ReadDir(e.root)
		must(t, err)
		equal(t, "files in the workspace", len(entries), 0)
	}
}

func TestANewerRunSharesTheOpenQuestion(t *testing.T) {
	e := start(t, "{}", nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for range 3 {
		equal(t, "allowed when cancelled", e.watcher(e.root).options().Confirm(ctx), false)
	}
	e.checkConfirm("the newest", e.root, allow, true, true)
	equal(t, "questions", len(e.messages("window/showMessageRequest")), 1)
}

func TestAnEditorThatCannotAskIsToldOnce(t *testing.T) {
	e := start(t, "{}", nil)
	e.checkConfirm("at first", e.root, jsonrpc2.ErrMethodNotFound, false, true)
	e.checkConfirm("again", e.root, nil, false, false)
	equal(t, "hints", len(e.messages("window/showMessage")), 1)
}

func TestAskAgain(t *testing.T) {
	e := start(t, "{}", nil)
	e.checkConfirm("at first", e.root, deny, false, true)
	must(t, e.run("agentfl.askAgain", nil, nil))
	e.answers <- allow
	e.watcher(e.root).awaitCalls("Localize")
	e.checkConfirm("after a change of mind", e.root, nil, true, false)

	must(t, e.run("agentfl.askAgain", nil, nil))
	e.checkConfirm("after taking it back", e.root, deny, false, true)

	wantError(t, start(t, "{}", object{"rerun": "never"}).run("agentfl.askAgain", nil, nil), `rerun is "never"`)
}

func TestAnUnreadableAnswerIsNone(t *testing.T) {
	e := start(t, "{}", nil)
	path := filepath.Join(os.Getenv("AGENTFL_CONFIG_DIR"), "rerun", cache.ID(e.root)+".json")
	must(t, cache.WriteFile(path, []byte(`{"version": 1, "rerun": tr`)))
	e.checkConfirm("with half a file", e.root, nil, false, true)
	if log := e.messages("window/logMessage"); len(log) != 1 || !strings.Contains(log[0], path) {
		t.Errorf("the log does not name %s: %q", path, log)
	}
}

func TestAnAnswerThatCannotBeStoredLastsWhileTheServerRuns(t *testing.T) {
	e := start(t, "{}", nil)
	must(t, os.WriteFile(filepath.Join(os.Getenv("AGENTFL_CONFIG_DIR"), "rerun"), nil, 0o644))
	e.checkConfirm("at first", e.root, allow, true, true)
	e.checkConfirm("again", e.root, nil, true, false)
	equal(t, "warnings", len(e.messages("window/showMessage")), 1)
}

func TestRunningTheTestsWithdrawsTheQuestion(t *testing.T) {
	e := start(t, fullCapabilities, nil)
	must(t, e.run("agentfl.runTests", nil, nil))
	equal(t, "withdrawn with none open", len(e.messages(methodWithdraw)), 0)

	must(t, e.run("agentfl.askAgain", nil, nil))
	await(e, 1, func() int { return len(e.received["window/showMessageRequest"]) })
	must(t, e.run("agentfl.runTests", nil, nil))
	equal(t, "withdrawn", e.messages(methodWithdraw), e.messages("window/showMessageRequest"))
}
