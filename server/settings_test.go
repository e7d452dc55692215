package server

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agentfl/agentfl-lsp/internal/testenv"
	"github.com/agentfl/agentfl-lsp/localizer"
)

func TestSettings(t *testing.T) {
	t.Setenv("AGENTFL_MODEL", "from-env")
	t.Setenv("AGENTFL_BASE_URL", "http://127.0.0.1:1")
	t.Setenv("AGENTFL_API_KEY", "key")
	for name, c := range map[string]struct {
		settings any
		change   func(*localizer.Options)
		problem  string
	}{
		"none":                {settings: nil},
		"Lua's empty table":   {settings: []any{}},
		"an editor's blanks":  {settings: object{"model": "", "baseUrl": nil, "reports": []any{}, "budget": 0, "trace": object{}}},
		"no key from a file":  {settings: object{"apiKey": "other"}},
		"never":               {object{"rerun": "never"}, func(o *localizer.Options) { o.Rerun = false }, ""},
		"all there is":        {settings: object{"top": 0, "faults": 0}},
		"bad count":           {settings: object{"faults": "all"}, problem: "faults is ignored"},
		"changes as a word":   {object{"changes": "off"}, func(o *localizer.Options) { o.Changes = false }, ""},
		"no trials":           {object{"prove": "off", "values": false}, func(o *localizer.Options) { o.Prove, o.Values = false, false }, ""},
		"one report":          {object{"reports": "out"}, func(o *localizer.Options) { o.Reports = []string{"out"} }, ""},
		"bad choice":          {settings: object{"rerun": true}, problem: `rerun is ignored: it must be "ask" or "always" or "never"`},
		"bad list":            {settings: object{"buildArgs": []any{"-q", 1}}, problem: "buildArgs is ignored"},
		"bad switch":          {settings: object{"changes": []any{}}, problem: "changes is ignored"},
		"bad time":            {settings: object{"budget": "1m"}, problem: "budget is ignored"},
		"not an object":       {settings: "fast", problem: "must be an object"},
		"good beside the bad": {object{"top": -1, "changes": false}, func(o *localizer.Options) { o.Changes = false }, "top is ignored"},
		"the rest": {object{
			"model": "m", "baseUrl": "http://127.0.0.1:2", "pipeline": "paper", "contextTokens": 8000, "tokenBudget": 9000,
			"buildArgs": []string{"-Pci"}, "buildTool": "installed", "budget": 1.5, "integrationTests": true, "experiments": "on",
		}, func(o *localizer.Options) {
			o.Model = localizer.Model{Name: "m", BaseURL: "http://127.0.0.1:2", APIKey: "key", Pipeline: "paper", ContextTokens: 8000, TokenBudget: 9000}
			o.Model.Settings = localizer.ModelSettings{Name: "the setting model", BaseURL: "the setting baseUrl"}
			o.BuildTool = localizer.BuildToolInstalled
			o.BuildArgs, o.Budget, o.IntegrationTests = []string{"-Pci"}, 1500*time.Millisecond, true
			o.Experiments = true
		}, ""},
	} {
		want := localizer.Options{
			Top: 1, Rerun: true, Changes: true, Prove: true, Values: true,
			Model: localizer.Model{Name: "from-env", BaseURL: "http://127.0.0.1:1", APIKey: "key"},
		}
		if c.change != nil {
			c.change(&want)
		}
		e := start(t, "{}", c.settings)
		got := e.watcher(e.root).options()
		equal(t, name+", asks first", got.Confirm != nil, want.Rerun)
		got.Confirm = nil
		equal(t, name, got, want)
		if shown := strings.Join(e.messages("window/showMessage"), "\n"); !strings.Contains(shown, c.problem) || c.problem == "" && shown != "" {
			t.Errorf("%s: showed %q, want %q", name, shown, c.problem)
		}
	}
}

func TestPushedSettings(t *testing.T) {
	e := start(t, "{}", object{"top": 1, "model": "first"})
	e.show(shopResult())
	e.awaitMarks(firstMark)
	for range 2 {
		e.notify("workspace/didChangeConfiguration", object{"settings": object{"agentfl": object{"top": 2, "rerun": "always", "budget": "x"}}})
	}
	e.awaitMarks(firstMark, secondMark)
	equal(t, "complaints", len(e.messages("window/showMessage")), 1)
	w := e.watcher(e.root)
	w.awaitCalls("Configure")
	opts := w.options()
	equal(t, "options", []any{opts.Model.Name, opts.Rerun, opts.Confirm == nil}, []any{"first", true, true})
}

func TestPulledSettings(t *testing.T) {
	e := connect(t)
	set := func(settings any) { e.change(func() { e.settings[e.uri("")] = settings }) }
	set(object{"rerun": "never"})
	e.initialize(`{"workspace": {"configuration": true, "didChangeConfiguration": {"dynamicRegistration": true}}}`, object{"rerun": "always"}, e.root)
	w := e.watcher(e.root)
	equal(t, "re-runs from the start", w.options().Rerun, false)
	await(e, 1, func() int { return len(e.received["client/registerCapability"]) })

	for _, c := range []struct {
		settings any
		want     bool
	}{{errors.New("busy"), false}, {nil, true}} {
		set(c.settings)
		e.notify("workspace/didChangeConfiguration", object{"settings": nil})
		equal(t, "complaints", e.messages("window/showMessage"), nil)
		equal(t, "re-runs", w.options().Rerun, c.want)
	}
}

func TestEverySettingAndCommandIsDocumented(t *testing.T) {
	page, err := os.ReadFile(testenv.Repo("docs", "server.md"))
	must(t, err)
	check := func(name string) {
		if !strings.Contains(string(page), "| `"+name+"` |") {
			t.Errorf("docs/server.md has no row for %s", name)
		}
	}
	for name := range setters {
		check(name)
	}
	for name := range commands {
		check(name)
	}
}
