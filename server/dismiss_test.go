package server

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agentfl/agentfl-lsp/internal/cache"
)

func TestDismiss(t *testing.T) {
	e := start(t, fullCapabilities, object{"top": 2})
	dismiss := func() {
		t.Helper()
		e.show(shopResult())
		e.awaitMarks(firstMark, secondMark)
		action := actionsAt[struct{ Command command }](e, pricing, onDiscounted)[1].Command
		must(t, e.run(action.Command, action.Arguments[0], nil))
		e.awaitMarks("Pricing.java 7:18-26 #1 suspect", "Pricing.java 11:8-13 #2 suspect")
	}
	dismiss()
	equal(t, "the assertion's lens", e.lenses(cartTest)[0].Command.Title, "#1 suspect: Pricing.shipping(int)")

	// It holds for the same failure in a later run, but not for another.
	e.show(twoFaults())
	e.awaitMarks("Pricing.java 7:18-26 #1 suspect", "Pricing.java 7:18-26 #1 suspect", "Pricing.java 11:8-13 #2 suspect", "Pricing.java 2:8-18 #2 suspect")

	e.show(greenResult())
	dismiss()
	must(t, e.run("agentfl.localize", nil, nil))
	e.awaitMarks(firstMark, secondMark)

	wantError(t, e.run("agentfl.dismiss", object{"uri": e.uri(pricing), "position": position{}}, nil), "no suspect here")
}

func TestDismissingIsForOneFault(t *testing.T) {
	const shipping = "Pricing.java 7:18-26 #1 suspect"
	e := start(t, fullCapabilities, object{"top": 2})
	e.show(twoFaults())
	action := actionsAt[struct{ Command command }](e, pricing, onDiscounted)[3].Command
	equal(t, "the action", action.Title, "AgentFL: Dismiss suspect Pricing.discounted(int) for CartTest.shipsFree")
	must(t, e.run(action.Command, action.Arguments[0], nil))
	e.awaitMarks(firstMark, shipping, secondMark)
	wantError(t, e.run(action.Command, action.Arguments[0], nil), "no suspect here")

	// With no fault named, it is the one that ranks the method best.
	must(t, e.run("agentfl.dismiss", object{"uri": e.uri(pricing), "position": position{7, 0}}, nil))
	e.awaitMarks(firstMark, secondMark)
}

func TestDismissalsOutlastTheServer(t *testing.T) {
	first := start(t, fullCapabilities, object{"top": 1})
	restart := func() *editor {
		e := connect(t)
		e.root = first.root
		e.initialize(fullCapabilities, object{"top": 1}, e.root)
		e.show(shopResult())
		return e
	}
	for name, undo := range map[string]func(*editor){
		"a green run": func(e *editor) { e.show(greenResult()) },
		"localize":    func(e *editor) { must(t, e.run("agentfl.localize", nil, nil)) },
	} {
		t.Log("undone by", name)
		must(t, restart().run("agentfl.dismiss", object{"uri": first.uri(pricing), "position": onDiscounted}, nil))
		e := restart()
		e.awaitMarks("Pricing.java 7:18-26 #1 suspect")
		undo(e)
		restart().awaitMarks(firstMark)
	}

	dir, err := cache.Workspace(first.root)
	must(t, err)
	path := filepath.Join(dir, "dismissed-v1.json")
	must(t, os.WriteFile(path, []byte(`[{"method": {"path": "Pricing.java", "class": "shop.Pricing", "name": "discounted",
		"parameters": "int"}, "tests": [{"class": "shop.CartTest", "name": "appliesCoupon"}]}]`), 0o644))
	restart().awaitMarks("Pricing.java 7:18-26 #1 suspect")

	must(t, os.WriteFile(path, []byte(`[{"meth`), 0o644))
	e := restart()
	e.awaitMarks(firstMark)
	if log := e.messages("window/logMessage"); len(log) != 1 || !strings.Contains(log[0], path) {
		t.Errorf("the log does not name %s: %q", path, log)
	}
}
