import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import * as path from "node:path";
import type { TestContext } from "node:test";
import type { Locator } from "playwright-core";
import { addressOf, run } from "./workbench.ts";

export const markup =
  "**bold** <b>tag</b> ![i](http://127.0.0.1:1/i.png) [go](command:workbench.action.quit) $(bug)";
const rationale = `Integer division \x1b[31m makes the discount 0. ${markup}`;

/** Checks that markup reads as it was written, and has made no element. */
export async function assertInert(container: Locator): Promise<void> {
  assert.ok((await container.innerText()).includes(markup), await container.innerText());
  assert.ok(!(await container.innerText()).includes("\x1b"));
  const live = container.locator("img, b, .codicon-bug, a[href*=quit], a[data-href*=quit]");
  assert.equal(await live.or(container.locator("strong", { hasText: "bold" })).count(), 0);
}

export interface Model {
  url: string;
  /** The path and the Authorization header of each request so far, a line each. */
  requests: string;
}

/** Starts the scripted model, which ends with the test. */
export async function startModel(t: TestContext, home: string): Promise<Model> {
  const program = path.join(home, "model");
  await run("go", ["build", "-o", program, "./model"], { cwd: import.meta.dirname });
  const server = spawn(program, ["Pricing.discounted", rationale]);
  t.after(() => server.stdin.end());
  const model = { url: await addressOf(server), requests: "" };
  server.stdout.on("data", (data: Buffer) => (model.requests += data.toString()));
  return model;
}
