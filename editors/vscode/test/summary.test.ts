import assert from "node:assert/strict";
import { test } from "node:test";
import type { Fault, Result, State, Update } from "../src/protocol.ts";
import { caveat, summarize } from "../src/summary.ts";

function fault(guess = false): Fault {
  const place = { path: "A.java", line: 1, column: 1, endLine: 2, suspectLines: [] };
  return {
    failedTests: [{ name: "adds", message: "" }],
    guess,
    suspects: [{ ...place, rank: 1, label: "A.add(int)", confidence: 0.5, facts: [] }],
  };
}

function update(state: State, ...faults: Fault[]): Update {
  const tests = { total: 9, failed: faults.length };
  return { folder: "file:///a", state, result: { tests, faults, warnings: [] } };
}

test("the status bar is quiet until there is something to say", () => {
  const cases: [Update[], string | undefined][] = [
    [[], undefined],
    [[{ folder: "file:///a", state: "idle", result: null }], undefined],
    [[update("done")], undefined],
    [[update("waiting")], undefined],
    [[update("waiting", fault())], "$(target) Suspect: A.add"],
    [[update("done"), update("testing")], "$(loading~spin) AgentFL: running tests"],
    [[update("failed")], "$(warning) AgentFL"],
    [[update("done", fault())], "$(target) Suspect: A.add"],
    [[update("cancelled", fault())], "$(target) Suspect: A.add"],
    [[update("done", fault(true))], "$(target) 1 failed test"],
    [[update("done", { ...fault(), suspects: [] })], "$(target) 1 failed test"],
    [[update("done", fault()), update("done", fault())], "$(target) 2 faults"],
  ];
  for (const [updates, text] of cases) {
    assert.equal(summarize(updates)?.text, text, JSON.stringify(updates));
  }
});

test("the status bar counts the faults that are not shown", () => {
  const tests = { total: 400, failed: 310 };
  const result = { tests, faults: [fault()], moreFaults: 299, warnings: [] };
  assert.deepEqual(summarize([{ folder: "file:///a", state: "done", result }]), {
    text: "$(target) 300 faults",
    tooltip: "AgentFL: 310 failed tests. Click to see the suspects.",
  });
});

test("the status bar and the view give the newest thing known", () => {
  const known = (status: Result["status"], state: State, ...faults: Fault[]): Update[] => {
    const base = update(state, ...faults);
    return [{ ...base, result: base.result && { ...base.result, status, headline: "Headline" } }];
  };
  const untraced = { ...fault(), untraced: true };
  const stale = "Headline. The suspects are from before the build broke.";
  const cases: [Update[], string, string?][] = [
    [known("buildFailed", "done"), "$(error) AgentFL: build failed", "Headline."],
    [known("buildFailed", "done", untraced), "$(error) AgentFL: build failed", stale],
    [known("crashed", "done"), "$(target) AgentFL (a test crashed)", "Headline."],
    [known("crashed", "done", fault()), "$(target) Suspect: A.add (a test crashed)", "Headline."],
    [known("failing", "waiting", untraced), "$(target) Suspect: A.add (not traced)"],
  ];
  for (const [updates, text, note] of cases) {
    assert.deepEqual([summarize(updates)?.text, caveat(updates)], [text, note]);
    assert.match(summarize(updates)?.tooltip ?? "", /Headline/);
  }
});
