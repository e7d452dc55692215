import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import * as net from "node:net";
import * as path from "node:path";
import { assertInert, type Model } from "../model.ts";
import type { Session } from "../session.ts";
import { eventually, write } from "../workbench.ts";

const key = "key-from-secret-storage";

/** Returns a loopback address that was ours, and on which nothing listens now. */
async function deadAddress(): Promise<string> {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), "close");
  return `http://127.0.0.1:${port}`;
}

/** A model: its set-up, its words and its failures. */
export async function review(session: Session, model: Model): Promise<void> {
  const {
    workbench,
    page,
    status,
    rows,
    lenses,
    hover,
    screenshot,
    step,
    cursorIsAt,
    firstSuspectIsAt,
    hoverShows,
    assertHoverIsBrief,
  } = session;

  const useServer = (name: string) => {
    const settings = { "agentfl.model": name, "agentfl.baseUrl": `${model.url}/${name}/v1` };
    write(path.join(workbench.data, "Machine", "settings.json"), JSON.stringify(settings));
  };

  await step("takes no dead address, and names the set-up when a key is refused", async () => {
    const dead = await deadAddress();
    await workbench.command("AgentFL: Set Up Model");
    await workbench.pick("Another OpenAI-compatible server");
    await workbench.answer("base URL", `${dead}/v1`);
    await page.getByText(`No server answers at ${dead}`).waitFor();
    await screenshot("dead-address");
    await workbench.pick("Change the address");
    await workbench.answer("base URL", `${model.url}/locked/v1`);
    await workbench.answer("model's name", "scripted");
    await workbench.answer("API key", "wrong");
    const warning = rows.filter({ hasText: "refused the key" });
    assert.match(await warning.innerText(), /set the key in Set Up Model/);
    assert.doesNotMatch(await warning.innerText(), /AGENTFL_/);
  });

  await step("sets up a model, and keeps its key out of the settings", async () => {
    await workbench.command("AgentFL: Set Up Model");
    await workbench.pick("Another OpenAI-compatible server");
    await workbench.answer("base URL", `${model.url}/v1`);
    await workbench.answer("model's name", "scripted");
    await workbench.answer("API key", key);
    await eventually(() => {
      assert.match(model.requests, new RegExp(`^/v1/chat/completions Bearer ${key}$`, "m"));
    });
    await status.filter({ hasText: "Suspect:" }).waitFor();
    const saved = ["User", "Machine"]
      .map((scope) => path.join(workbench.data, scope, "settings.json"))
      .flatMap((file) => (fs.existsSync(file) ? [fs.readFileSync(file, "utf8")] : []))
      .join();
    assert.match(saved, /scripted/);
    assert.ok(!saved.includes(key));
  });

  await step("shows the rationale and the test's message as text", async () => {
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
    await hoverShows("Integer division");
    await screenshot("rationale");
    await assertInert(hover.locator("p", { hasText: "Integer division" }));
    await assertHoverIsBrief();
    await assertInert(hover);

    await page.keyboard.press("Escape");
    await lenses.filter({ hasText: /^#1 .*appliesCoupon/ }).click();
    const account = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    await account.getByText("Integer division").first().waitFor();
    await screenshot("explanation");
    await assertInert(account.locator("body"));
    await account
      .getByRole("link", { name: /CartTest/ })
      .first()
      .click();
    await cursorIsAt("CartTest.java Ln 36, Col 1");
  });

  await step("moves the line that starts the rationale", async () => {
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
    await hoverShows("says buggy");
    const line = Number(/says buggy: Line (\d+):/.exec(await hover.innerText())?.[1]);
    await page.keyboard.press("Control+Home");
    await page.keyboard.press("Enter");
    await hoverShows(`says buggy: Line ${line + 1}:`);
    await workbench.command("File: Revert File");
  });

  await step("names a server that hangs, and the wait", async () => {
    useServer("hangs");
    await status.filter({ hasText: `${model.url}/hangs/v1: no answer for over 10 s` }).waitFor();
    await screenshot("hang");
  });

  await step("sends the key to no other server", async () => {
    useServer("second");
    await eventually(() => {
      assert.match(model.requests, /^\/second\//m);
    });
    assert.doesNotMatch(model.requests, new RegExp(`^/second/.*${key}`, "m"));
  });
}
