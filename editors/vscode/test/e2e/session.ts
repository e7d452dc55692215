// Steps share a workbench, since starting one is most of the cost. AGENTFL_SCREENSHOTS names a
// folder for pictures of the steps.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import type { TestContext } from "node:test";
import { Shop } from "./shop.ts";
import { eventually, repository, Workbench } from "./workbench.ts";

const vsix = path.join(repository, "dist", `agentfl-${process.platform}-${process.arch}.vsix`);

const userSettings = {
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.ignoreRecommendations": true,
  "editor.cursorBlinking": "solid",
  "workbench.reduceMotion": "on",
  "remote.autoForwardPorts": false,
  "files.autoSave": "off",
};

export type Session = Awaited<ReturnType<typeof openShop>>;

/** Makes a copy of the shop, and a workbench for it that ends with the test. */
export function prepare(
  t: TestContext,
  project?: string,
  variables?: (home: string) => NodeJS.ProcessEnv,
): { home: string; shop: Shop; workbench: Workbench } {
  assert.ok(fs.existsSync(vsix), `${vsix} is missing: run "npm run package"`);
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agentfl-")));
  const shop = new Shop(home, project);
  Object.assign(shop.env, variables?.(home));
  const workbench = new Workbench(home, shop.env);
  t.after(async () => {
    await workbench.close();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  });
  return { home, shop, workbench };
}

/** Opens the shop with the packaged extension, and returns what steps work with. */
export async function openShop(t: TestContext, shop: Shop, workbench: Workbench, settings = {}) {
  workbench.configure({ ...userSettings, ...settings });
  await workbench.install(vsix, path.join(import.meta.dirname, "runner"));
  await workbench.open(shop.root);

  const { page } = workbench;
  const status = page.locator("[id='agentfl.agentfl.status']");
  const viewIcon = page.locator(".activitybar .codicon-target");
  const rows = page.locator(".sidebar .customview-tree .monaco-list-row");
  const lenses = page.locator(".codelens-decoration a");
  const hover = page.locator(".monaco-hover:not(.workbench-hover):visible");
  // Toasts go after some seconds, but the notification centre keeps them.
  const notices = page.locator(".notifications-center .notification-list-item");

  async function screenshot(name: string): Promise<void> {
    const folder = process.env.AGENTFL_SCREENSHOTS;
    if (folder)
      await workbench.page.screenshot({
        path: path.join(folder, `${name}.png`),
        animations: "disabled",
      });
  }

  /** Runs a step, and ends the test if it fails, since each builds on the last. */
  async function step(name: string, body: () => Promise<void>): Promise<void> {
    const outcome = { passed: false };
    await t.test(name, async () => {
      await body();
      outcome.passed = true;
    });
    if (outcome.passed) return;
    await screenshot("failure");
    assert.fail(
      `The workbench shows:\n${await workbench.page
        .locator("body")
        .innerText()
        .then((text) => text.replaceAll("\n", " | "))}`,
    );
  }

  const cursorIsAt = (place: string) =>
    eventually(async () => {
      assert.equal(await workbench.cursor(), place);
    });

  const firstSuspectIsAt = (place: string) =>
    eventually(async () => {
      // The row's tooltip covers it if the mouse has rested there.
      await page.mouse.move(0, 0);
      await rows.getByText("#1 ").click({ timeout: 5000 });
      assert.equal(await workbench.cursor(), place);
    });

  const hoverShows = (text: string) =>
    eventually(async () => {
      await page.keyboard.press("Escape");
      await page.mouse.move(0, 0);
      await page.locator(".view-line span span", { hasText: "discounted" }).hover({ force: true });
      await hover.filter({ hasText: text }).waitFor({ timeout: 5000 });
    });

  /** Goes from the view to the open question. A click can miss while the rows still move. */
  const answerQuestion = (answer: string) =>
    eventually(async () => {
      await page.mouse.move(0, 0);
      await rows.getByText("Allow re-running").click({ timeout: 5000 });
      await notices.getByRole("button", { name: answer, exact: true }).click({ timeout: 5000 });
    });

  /** Checks that the hover needs no scrolling, and has no line twice. */
  async function assertHoverIsBrief(): Promise<void> {
    const content = hover.locator(".monaco-hover-content");
    const hidden = await content.evaluate((box) => box.scrollHeight - box.clientHeight);
    assert.ok(hidden <= 1, `${hidden} pixels of the hover are out of sight`);
    const text = await content.innerText();
    for (const item of await hover.locator("li").allInnerTexts()) {
      assert.equal(text.split(item).length, 2, `${item} is twice in ${text}`);
    }
  }

  /** Reloads the window, which starts a new server, and shows the Suspects view. */
  async function reload(): Promise<void> {
    await workbench.reload();
    await status.click();
    await rows.first().waitFor();
  }

  return {
    shop,
    workbench,
    page,
    status,
    viewIcon,
    rows,
    lenses,
    hover,
    notices,
    screenshot,
    step,
    cursorIsAt,
    firstSuspectIsAt,
    hoverShows,
    answerQuestion,
    assertHoverIsBrief,
    reload,
  };
}
