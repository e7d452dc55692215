// A coding agent's work, through the protocol's TypeScript client, which shares no code with our server.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { prepare } from "./session.ts";
import { eventually } from "./workbench.ts";

const program = path.join(import.meta.dirname, "..", "..", "dist", "agentfl-lsp");
const pricing = "src/main/java/shop/Pricing.java";
const wrong = "amount * (coupon.percent() / 100)";

interface Located {
  status: string;
  faults: { suspects: { label: string; path: string; code: string[] }[] }[];
}

test("an MCP client finds the bug, reads values, and checks two patches", async (t) => {
  const { shop } = prepare(t);
  const client = new Client({ name: "agent", version: "1" });
  const env = shop.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: program, args: ["mcp"], env }));
  const steps: string[] = [];

  async function call(name: string, input = {}, signal?: AbortSignal) {
    const result = await client.callTool(
      { name, arguments: { dir: shop.root, ...input } },
      { signal, timeout: 600_000, onprogress: ({ message }) => steps.push(message ?? "") },
    );
    const [first] = result.content;
    assert.ok(first?.type === "text");
    return { text: first.text, data: result.structuredContent, failed: result.isError === true };
  }

  function patch(replacement: string): string {
    const lines = shop.read(pricing).split("\n");
    const at = lines.findIndex((line) => line.includes(wrong));
    const [before, line = "", after] = lines.slice(at - 1, at + 2);
    const hunk = ` ${before}\n-${line}\n+${line.replace(wrong, replacement)}\n ${after}\n`;
    return `--- a/${pricing}\n+++ b/${pricing}\n@@ -${at},3 +${at},3 @@\n${hunk}`;
  }

  try {
    const source = shop.read(pricing);

    await t.test("says which tools run code", async () => {
      const { tools } = await client.listTools();
      const readOnly = tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]);
      const expected = { locate: false, explain: true, values: false, verify: false };
      assert.deepEqual(Object.fromEntries(readOnly), expected);
    });

    await t.test("explain runs nothing, even with no report", async () => {
      const { failed, text } = await call("explain", { name: "#1" });
      assert.ok(failed, text);
      assert.deepEqual(shop.mavenCalls, []);
    });

    await t.test("a cancelled call ends its build", async () => {
      const stop = new AbortController();
      const cancelled = call("locate", {}, stop.signal);
      await eventually(() => {
        assert.notDeepEqual(shop.mavenCalls, []);
      });
      stop.abort();
      await assert.rejects(cancelled);
      // It waits its turn, so the build has ended by its answer.
      await call("explain", { name: "#1" });
      assert.ok(!fs.existsSync(path.join(shop.root, "target", "surefire-reports")));
    });

    await t.test("locate names the bug, with its line and values", async () => {
      const { text, data } = await call("locate");
      const { status, faults } = data as Located;
      assert.equal(status, "failing");
      assert.equal(faults[0]?.suspects[0]?.label, "Pricing.discounted(int, Coupon)");
      assert.ok(text.includes(wrong), text);
      assert.match(text, /amount = 1050, coupon\.percent = 20, discount = 0/);
      assert.ok(steps.includes("Running the tests with Maven"), steps.join());
    });

    await t.test("further questions run nothing", async () => {
      const calls = shop.mavenCalls.length;
      await call("locate");
      const method = await call("explain", { name: "#1" });
      assert.match(method.text, /Run by 1 failed test and \d+ passing tests/);
      assert.match(method.text, /^> 15 \| .*discount = 0$/m);
      assert.match(method.text, /\(1050, Coupon\) returned 1050/);
      const failed = await call("explain", { name: "CartTest.appliesCoupon" });
      assert.match(failed.text, /AssertionFailedError/);
      assert.equal(shop.mavenCalls.length, calls);
    });

    await t.test("values reads a line", async () => {
      const { data } = await call("values", { at: "Pricing.java:15" });
      const { variables } = data as { variables: { name: string; value: string }[] };
      assert.equal(variables.find(({ name }) => name === "amount")?.value, "1050");
    });

    await t.test("verify rejects a wrong patch, and accepts the right one", async () => {
      const verdict = async (code: string) =>
        ((await call("verify", { patch: patch(code) })).data as { verdict: string }).verdict;
      assert.equal(await verdict("amount * coupon.percent() / 10"), "failing");
      assert.equal(await verdict("amount * coupon.percent() / 100"), "fixed");
      assert.equal(shop.read(pricing), source);
    });

    await t.test("locate sees the agent's own edit", async () => {
      shop.edit(pricing, wrong, "amount * coupon.percent() / 100");
      assert.equal(((await call("locate")).data as Located).status, "passing");
    });
  } finally {
    await client.close();
  }
});
