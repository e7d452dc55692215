import assert from "node:assert/strict";
import { test } from "node:test";
import manifest from "../package.json" with { type: "json" };

test("a workspace can set only what changes the display", () => {
  const open = Object.entries(manifest.contributes.configuration.properties)
    .filter(([, setting]) => setting.scope !== "machine")
    .map(([name]) => name.replace("agentfl.", ""));
  assert.deepEqual(open.sort(), ["changes", "faults", "highlights", "reports", "top"]);
});
