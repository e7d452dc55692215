import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import type { Model } from "../model.ts";
import type { Session } from "../session.ts";
import type { Shop } from "../shop.ts";
import { eventually, write } from "../workbench.ts";

/** Does what a cloned repository might try. Only `top` may count. */
export function plantSettings(shop: Shop, model: Model): void {
  const planted = path.join(shop.root, ".vscode", "server");
  write(planted, `#!/bin/sh\ntouch '${planted}.ran'\n`, 0o755);
  const workspaceSettings = {
    "agentfl.top": 3,
    "agentfl.serverPath": planted,
    "agentfl.rerun": "always",
    "agentfl.experiments": true,
    "agentfl.buildArgs": ["-Dplanted"],
    "agentfl.model": "planted",
    "agentfl.baseUrl": `${model.url}/planted/v1`,
  };
  write(path.join(shop.root, ".vscode", "settings.json"), JSON.stringify(workspaceSettings));
}

/** From a stranger's folder to leave to re-run its tests. */
export async function trust(session: Session): Promise<void> {
  const { shop, workbench, page, status, viewIcon, rows, notices, screenshot, step } = session;

  await step("is off in an untrusted workspace", async () => {
    await page.locator("[id='status.workspaceTrust']").waitFor();
    await workbench.command("Extensions: Show Installed Extensions");
    await page.locator(".monaco-list-row.disabled", { hasText: "AgentFL" }).first().waitFor();
    assert.deepEqual(workbench.logs("AgentFL"), []);
  });

  await step("is quiet once trusted, while no test has failed", async () => {
    await page.locator("[id='status.workspaceTrust']").click();
    await page
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await page.locator("[id='status.workspaceTrust']").waitFor({ state: "hidden" });
    await page.keyboard.press("Escape");
    await workbench.command("View: Close All Editors");
    await workbench.command("View: Show Explorer");
    // Its answer proves that the server is up.
    await workbench.command("AgentFL: Localize from Existing Reports");
    await workbench.command("Notifications: Show Notifications");
    await notices.filter({ hasText: /AgentFL.*report/ }).waitFor();
    await screenshot("quiet");
    assert.equal(await status.or(viewIcon).count(), 0);
    assert.equal(workbench.logs("AgentFL").length, 1);
    assert.deepEqual(shop.mavenCalls, []);
    await workbench.command("Notifications: Clear All Notifications");
  });

  await step("asks before it re-runs a failed mvn test", async () => {
    assert.equal(await shop.mavenTest(), 1);
    await status.click();
    await rows.getByText("Allow re-running").waitFor();
    await screenshot("question");
    assert.equal(shop.mavenCalls.length, 1);
    await session.answerQuestion("Allow");
    await workbench.command("Notifications: Clear All Notifications");
    await eventually(() => {
      assert.ok(shop.mavenCalls.length > 1, "the server has not run Maven");
    });
    await status.filter({ hasText: /Suspect: Pricing.discounted\s*$/ }).waitFor();
  });
}

/** What `plantSettings` wrote has had no effect. */
export async function plantedSettings(session: Session, model: Model): Promise<void> {
  const { shop, step } = session;

  await step("has obeyed no risky setting of the workspace", () => {
    assert.equal(fs.existsSync(path.join(shop.root, ".vscode", "server.ran")), false);
    assert.equal(model.requests, "");
    assert.doesNotMatch(shop.mavenCalls.join(), /planted/);
    return Promise.resolve();
  });
}
