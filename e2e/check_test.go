package e2e

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/testscript"
)

// check localizes with the CLI and with the server. The two must agree, and each view that the
// archive lists under the check's name must be as it says.
func check(ts *testscript.TestScript, args []string) {
	s, name := scenarioOf(ts), args[0]
	o := &outputs{ts: ts, flags: args[1:]}
	if !slices.Contains(o.flags, "--rerun") {
		o.flags = append(o.flags, "--rerun", "never")
	}
	o.requests = s.requestsDuring(func() { o.json, o.stderr = o.locate("json") })

	if settings, ok := settingsFor(ts, o.flags); ok {
		o.editor = openEditor(ts, settings)
		defer o.editor.close()
		requests := s.requestsDuring(o.editor.awaitResult)
		if diff := cmp.Diff(describeRequests(o.requests, true), describeRequests(requests, true)); diff != "" {
			ts.Fatalf("the prompts differ (-CLI +server):\n%s", diff)
		}
		checkAgreement(ts, o.json, o.editor.status.Result, settings)
	}
	if diffs := s.compare(name, o.view); diffs != "" {
		ts.Fatalf("the output differs; if that is meant, run with -update\n%s", diffs)
	}
}

// settingNames gives the server's setting for a flag of locate.
var settingNames = map[string]string{
	"--rerun": "rerun", "--top": "top", "--faults": "faults", "--reports": "reports", "--changes": "changes", "--build-arg": "buildArgs",
	"--experiments": "experiments", "--pipeline": "pipeline", "--context-tokens": "contextTokens", "--token-budget": "tokenBudget",
}

// settingsFor translates flags for the server. It reports false if only the CLI has one of them.
func settingsFor(ts *testscript.TestScript, flags []string) (map[string]any, bool) {
	settings := map[string]any{}
	for pair := range slices.Chunk(flags, 2) {
		if pair[0] == "--formula" || pair[0] == "--votes" {
			return nil, false
		}
		name := settingNames[pair[0]]
		if name == "" || len(pair) < 2 {
			ts.Fatalf("%q is not a flag of settingNames with its value", pair)
		}
		settings[name] = pair[1]
		if number, err := strconv.Atoi(pair[1]); err == nil {
			settings[name] = number
		}
	}
	return settings, true
}

// checkAgreement compares the whole results, and so the suspects, their order and the guess. The CLI's
// JSON has every fault, and the server's only the largest.
func checkAgreement(ts *testscript.TestScript, cli string, server json.RawMessage, settings object) {
	var fromCLI, fromServer object
	ts.Check(json.Unmarshal([]byte(cli), &fromCLI))
	ts.Check(json.Unmarshal(server, &fromServer))
	limit, set := settings["faults"].(int)
	if !set {
		limit = 10
	}
	if faults := fromCLI["faults"].([]any); limit > 0 && len(faults) > limit {
		size := func(fault any) int { return len(fault.(object)["failedTests"].([]any)) }
		slices.SortStableFunc(faults, func(a, b any) int { return size(b) - size(a) })
		fromCLI["faults"], fromCLI["moreFaults"] = faults[:limit], float64(len(faults)-limit)
	}
	editorOnly := cmpopts.IgnoreMapEntries(func(key string, _ any) bool { return key == "changed" })
	if diff := cmp.Diff(fromCLI, fromServer, editorOnly); diff != "" {
		ts.Fatalf("the results differ (-CLI +server):\n%s", diff)
	}
}
