// One user's day with the packaged extension. The steps share a workbench, since starting one is
// most of the cost. AGENTFL_SCREENSHOTS names a folder for pictures of the steps.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { Shop } from "./shop.ts";
import { addressOf, eventually, repository, run, Workbench, write } from "./workbench.ts";

const vsix = path.join(repository, "dist", `agentfl-${process.platform}-${process.arch}.vsix`);
const key = "key-from-secret-storage";
const markup =
  "**bold** <b>tag</b> ![i](http://127.0.0.1:1/i.png) [go](command:workbench.action.quit) $(bug)";
const rationale = `Integer division \x1b[31m makes the discount 0. ${markup}`;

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

/** Checks that markup reads as it was written, and has made no element. */
async function assertInert(container: Locator): Promise<void> {
  assert.ok((await container.innerText()).includes(markup), await container.innerText());
  assert.ok(!(await container.innerText()).includes("\x1b"));
  const live = container.locator("img, b, .codicon-bug, a[href*=quit], a[data-href*=quit]");
  assert.equal(await live.or(container.locator("strong", { hasText: "bold" })).count(), 0);
}

test("VS Code", async (t) => {
  assert.ok(fs.existsSync(vsix), `${vsix} is missing: run "npm run package"`);
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agentfl-")));
  const shop = new Shop(home);
  const workbench = new Workbench(home, shop.env);
  t.after(async () => {
    await workbench.close();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  });

  const modelProgram = path.join(home, "model");
  await run("go", ["build", "-o", modelProgram, "./model"], { cwd: import.meta.dirname });
  const model = spawn(modelProgram, ["Pricing.discounted", rationale]);
  t.after(() => model.stdin.end());
  const modelUrl = await addressOf(model);
  let requests = "";
  model.stdout.on("data", (data: Buffer) => (requests += data.toString()));

  // What a cloned repository might try. Only `top` may count.
  const planted = path.join(shop.root, ".vscode", "server");
  write(planted, `#!/bin/sh\ntouch '${planted}.ran'\n`, 0o755);
  const workspaceSettings = {
    "agentfl.top": 3,
    "agentfl.serverPath": planted,
    "agentfl.rerun": "always",
    "agentfl.experiments": true,
    "agentfl.buildArgs": ["-Dplanted"],
    "agentfl.model": "planted",
    "agentfl.baseUrl": `${modelUrl}/planted/v1`,
  };
  write(path.join(shop.root, ".vscode", "settings.json"), JSON.stringify(workspaceSettings));

  workbench.configure(userSettings);
  await workbench.install(vsix, path.join(import.meta.dirname, "runner"));
  await workbench.open(shop.root);

  const { page } = workbench;
  const status = page.locator("[id='agentfl.agentfl.status']");
  const viewIcon = page.locator(".activitybar .codicon-target");
  const rows = page.locator(".sidebar .customview-tree .monaco-list-row");
  const lenses = page.locator(".codelens-decoration a");
  const hover = page.locator(".monaco-hover:visible");
  // Toasts go after some seconds, but the notification centre keeps them.
  const notices = page.locator(".notifications-center .notification-list-item");

  async function screenshot(name: string): Promise<void> {
    const folder = process.env.AGENTFL_SCREENSHOTS;
    if (folder) await page.screenshot({ path: path.join(folder, `${name}.png`) });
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
      `The workbench shows:\n${await page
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
    await rows.getByText("Allow re-running").click();
    const allow = notices.getByRole("button", { name: "Allow", exact: true });
    await allow.waitFor();
    await screenshot("question");
    assert.equal(shop.mavenCalls.length, 1);
    await allow.click();
    await workbench.command("Notifications: Clear All Notifications");
    await eventually(() => {
      assert.ok(shop.mavenCalls.length > 1, "the server has not run Maven");
    });
    await status.filter({ hasText: "Suspect: Pricing.discounted" }).waitFor();
  });

  await step("lists the suspects and the failed test", async () => {
    await rows.filter({ hasText: "expected: <840> but was: <1050>" }).waitFor();
    const texts = await rows.allInnerTexts();
    assert.match(texts[0] ?? "", /^CartTest\.appliesCoupon/);
    assert.match(texts[1] ?? "", /^#1 Pricing\.discounted\s*\d+%/);
    assert.equal(texts.filter((text) => text.startsWith("#")).length, 3);
  });

  await step("leads from the failed assertion to the first suspect", async () => {
    await rows.filter({ hasText: "expected: <840>" }).click();
    await cursorIsAt("CartTest.java Ln 36, Col 1");
    await lenses.filter({ hasText: "Pricing.discounted" }).click();
    await cursorIsAt("Pricing.java Ln 12, Col 23");
  });

  await step("marks the suspect, and explains it on hover", async () => {
    await lenses.filter({ hasText: /^#1 .*appliesCoupon/ }).waitFor();
    await page.locator(".squiggly-warning").waitFor();
    await eventually(async () => {
      const { tinted, barred } = await workbench.highlights();
      assert.deepEqual(barred, [12, 13, 14, 15, 16, 17, 18]);
      assert.ok(tinted.includes(15), `tinted lines: ${tinted.join()}`);
    });
    await screenshot("marks");
    await hoverShows("traces");
    await hover.locator("li a", { hasText: "CartTest.appliesCoupon" }).waitFor();
    await screenshot("hover");
  });

  await step("follows an unsaved edit", async () => {
    await page.keyboard.press("Control+Home");
    await page.keyboard.press("Enter");
    await eventually(async () => {
      assert.deepEqual((await workbench.highlights()).barred, [13, 14, 15, 16, 17, 18, 19]);
    });
    await firstSuspectIsAt("Pricing.java Ln 13, Col 23");
    await workbench.command("File: Revert File");
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
  });

  await step("steps through the suspects, and dismisses one", async () => {
    await rows.filter({ hasText: "#2 " }).click();
    await eventually(async () => {
      assert.doesNotMatch(await workbench.cursor(), /^Pricing/);
    });
    const second = await workbench.cursor();
    await workbench.command("AgentFL: Go to Previous Suspect");
    await cursorIsAt("Pricing.java Ln 12, Col 23");
    await workbench.command("AgentFL: Go to Next Suspect");
    await cursorIsAt(second);

    const third = /#3 ([A-Za-z.]+)/.exec(await rows.filter({ hasText: "#3 " }).innerText())?.[1];
    await workbench.command("AgentFL: Dismiss Suspect");
    await rows.filter({ hasText: `#2 ${String(third)}` }).waitFor();
  });

  await step("has obeyed no risky setting of the workspace", () => {
    assert.equal(fs.existsSync(`${planted}.ran`), false);
    assert.equal(requests, "");
    assert.doesNotMatch(shop.mavenCalls.join(), /planted/);
    return Promise.resolve();
  });

  await step("runs the tests from the editor's own failure", async () => {
    shop.edit(
      "src/test/java/shop/CartTest.java",
      "840, cart.total()",
      `840, cart.total(),\n"${markup}"`,
    );
    await rows.filter({ hasText: "expected: <840>" }).click();
    await workbench.command("Fail a Test in the Editor");
    await page.locator(".test-error-content-widget").click();
    const button = page.locator(".zone-widget").getByText("Run Tests and Localize");
    await button.waitFor();
    await screenshot("runner");
    await button.click();
    await page.locator(".zone-widget .codicon-close").click();
    await rows.filter({ hasText: markup }).waitFor();
    await assertInert(rows.filter({ hasText: markup }));
    await status.filter({ hasText: "Suspect:" }).waitFor();
  });

  await step("sets up a model, and keeps its key out of the settings", async () => {
    await workbench.command("AgentFL: Set Up Model");
    await workbench.pick("Another OpenAI-compatible server");
    await workbench.answer("base URL", `${modelUrl}/v1`);
    await workbench.answer("model's name", "scripted");
    await workbench.answer("API key", key);
    await eventually(() => {
      assert.match(requests, new RegExp(`^/v1/chat/completions Bearer ${key}$`, "m"));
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
    await assertInert(hover.locator("li", { hasText: "CartTest.appliesCoupon" }));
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

  await step("sends the key to no other server", async () => {
    const settings = {
      "agentfl.model": "second",
      "agentfl.baseUrl": `${modelUrl}/second/v1`,
    };
    write(path.join(workbench.data, "Machine", "settings.json"), JSON.stringify(settings));
    await eventually(() => {
      assert.match(requests, /^\/second\//m);
    });
    assert.doesNotMatch(requests, new RegExp(`^/second/.*${key}`, "m"));
  });

  await step("clears everything when the fix passes", async () => {
    await status.filter({ hasText: "Suspect:" }).waitFor();
    await rows.filter({ hasText: "#1 " }).click();
    await page.locator(".squiggly-warning").waitFor();
    const [bug, fix] = ["amount * (coupon.percent() / 100)", "amount * coupon.percent() / 100"];
    shop.edit("src/main/java/shop/Pricing.java", bug, fix);
    assert.equal(await shop.mavenTest(), 0);
    await page.locator(".sidebar").getByText("No suspects.").waitFor();
    await eventually(async () => {
      const marks = page.locator(".squiggly-warning, iframe.webview").or(lenses).or(status);
      assert.equal(await marks.count(), 0);
      assert.deepEqual(await workbench.highlights(), { tinted: [], barred: [] });
    });
    assert.match(await workbench.cursor(), /^Pricing\.java/);
    await screenshot("fixed");
  });

  await step("shows a test's name as text", async () => {
    const name = markup.replaceAll("<", "&lt;");
    const stack = "java.lang.Error\n\tat shop.Pricing.discounted(Pricing.java:15)";
    write(
      path.join(shop.root, "target", "surefire-reports", "TEST-named.xml"),
      `<testsuite><testcase classname="shop.PricingTest" name="${name}">` +
        `<error>${stack}</error></testcase></testsuite>`,
    );
    // The row has a bug icon of its own, beside the name.
    await assertInert(rows.locator(".label-name", { hasText: markup }).first());
    const lens = lenses.filter({ hasText: /^#1 .*bold/ });
    await lens.waitFor();
    assert.equal(await lens.locator("img, b, .codicon-bug").count(), 0);
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
    await hoverShows("Failed tests");
    assert.match(await hover.innerText(), /\*\*bold\*\* <b>tag<\/b>/);
    assert.equal(await hover.locator("img, b, .codicon-bug, a[data-href*=quit]").count(), 0);
  });

  await step("shows the largest of many faults, and the rest on request", async () => {
    shop.failInManyPlaces(30);
    await status.filter({ hasText: "30 faults" }).waitFor();
    const more = rows.filter({ hasText: "20 more faults" });
    await more.waitFor();
    await screenshot("many-faults");
    await more.click();
    await more.waitFor({ state: "hidden" });
    // Rows for warnings may follow the faults.
    assert.ok(Number(await rows.first().getAttribute("aria-setsize")) >= 30);
  });
});
