import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";
import { assertInert, startModel } from "./model.ts";
import { openShop, prepare } from "./session.ts";

test("VS Code's own model and agents work with no set-up", async (t) => {
  const { home, shop, workbench } = prepare(t);
  const model = await startModel(t, home);
  workbench.env.CHAT_URL = model.url;
  assert.equal(await shop.mavenTest(), 1);
  workbench.add(path.join(import.meta.dirname, "chat"));
  const { page, status, lenses, hover, step, firstSuspectIsAt, hoverShows, screenshot } =
    await openShop(t, shop, workbench, {
      "security.workspace.trust.enabled": false,
      "chat.disableAIFeatures": false,
    });

  await step("sends nothing before the click", async () => {
    const question = page.locator(".notification-toast", { hasText: "re-run failed tests" });
    await question.getByRole("button", { name: "Allow", exact: true }).click();
    await status.filter({ hasText: "Pricing.discounted" }).click();
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
    await lenses.filter({ hasText: "Find a fix" }).waitFor();
    assert.equal(model.requests, "");
  });

  await step("one click gives a rationale in the hover", async () => {
    await lenses.filter({ hasText: "Ask a model" }).click();
    const allow = page.locator(".monaco-dialog-box").getByRole("button", { name: "Allow" });
    await page.addLocatorHandler(allow, () => allow.click());
    await lenses.filter({ hasText: "Ask a model" }).waitFor({ state: "hidden" });
    await hoverShows("Integer division");
    assert.match(await hover.innerText(), /Scripted One/);
    await assertInert(hover);
    assert.match(model.requests, /^\/editor\/\S+ $/m);
    await screenshot("editor-model");
  });

  await step("its agents can start our MCP server", async () => {
    await workbench.command("MCP: List Servers");
    await workbench.pick("AgentFL");
    await workbench.pick("Start Server");
    await page.getByText(/Discovered\s4\stools/).waitFor();
  });
});
