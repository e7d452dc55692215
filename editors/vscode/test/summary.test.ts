import assert from "node:assert/strict";
import { test } from "node:test";
import type { Fault, State, Update } from "../src/protocol.ts";
import { summarize } from "../src/summary.ts";

function fault(confidence: number): Fault {
  const place = { path: "A.java", line: 1, column: 1, endLine: 2, suspectLines: [] };
  return {
    failedTests: [{ class: "ATest", name: "adds", message: "" }],
    suspects: [{ ...place, rank: 1, label: "A.add(int)", confidence, facts: [] }],
  };
}

function update(state: State, ...faults: Fault[]): Update {
  return { folder: "file:///a", state, result: { tests: { total: 9 }, faults, warnings: [] } };
}

test("the status bar is quiet until there is something to say", () => {
  const cases: [Update[], string | undefined][] = [
    [[], undefined],
    [[{ folder: "file:///a", state: "idle", result: null }], undefined],
    [[update("done")], undefined],
    [[update("waiting")], undefined],
    [[update("waiting", fault(0.9))], "$(target) Suspect: A.add"],
    [[update("done"), update("testing")], "$(loading~spin) AgentFL: running tests"],
    [[update("failed")], "$(warning) AgentFL"],
    [[update("done", fault(0.9))], "$(target) Suspect: A.add"],
    [[update("cancelled", fault(0.9))], "$(target) Suspect: A.add"],
    [[update("done", fault(0.1))], "$(target) 1 failed test"],
    [[update("done", { ...fault(0), suspects: [] })], "$(target) 1 failed test"],
    [[update("done", fault(0.9)), update("done", fault(0.9))], "$(target) 2 faults"],
  ];
  for (const [updates, text] of cases) {
    assert.equal(summarize(updates)?.text, text, JSON.stringify(updates));
  }
});
