import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import type { Session } from "../session.ts";
import type { Shop } from "../shop.ts";
import { eventually } from "../workbench.ts";

const cart = "src/main/java/shop/Cart.java";

/** Changes to the files of a traced failure, with no new run of the tests. */
export async function filesOnDisk(session: Session): Promise<void> {
  const { shop, workbench, page, rows, step, firstSuspectIsAt, hoverShows, reload } = session;

  const total = rows.filter({ hasText: "Cart.total" });

  await step("keeps the trace through a saved comment and a reload", async () => {
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
    await page.locator(".view-line", { hasText: "int discount = 0;" }).click();
    await page.keyboard.press("End");
    await page.keyboard.insertText(" // in cents");
    await workbench.command("File: Save All");
    await eventually(() => {
      assert.match(shop.read("src/main/java/shop/Pricing.java"), /in cents/);
    });
    const calls = shop.mavenCalls.length;
    await reload();
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
    // A reload so soon after saving can bring the text back as unsaved, which would hide the disk's.
    await workbench.command("File: Revert File");
    await hoverShows("Line 15 is run by");
    assert.equal(shop.mavenCalls.length, calls);
  });

  await step("follows a branch switch in a closed file", async () => {
    const isAt = (line: number) => total.and(page.locator(`[aria-label*='Cart.java:${line}']`));
    await isAt(30).waitFor();
    await shop.git("switch", "--quiet", "longer");
    await isAt(33).waitFor();
    await shop.git("switch", "--quiet", "main");
    await isAt(30).waitFor();
  });

  await step("drops the suspects of a deleted file, and steps past them", async () => {
    fs.rmSync(path.join(shop.root, cart));
    await rows
      .filter({ hasText: / Cart\./ })
      .first()
      .waitFor({ state: "hidden" });
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
    await workbench.command("AgentFL: Go to Next Suspect");
    await eventually(async () => {
      assert.match(await workbench.cursor(), /^(Coupon|Item)\.java/);
    });
    await shop.git("restore", cart);
    await total.waitFor();
  });
}

/** Commits the shop, with a branch on which Cart.java has three more lines at its top. */
export async function addBranches(shop: Shop): Promise<void> {
  await shop.git("init", "--initial-branch=main");
  await shop.git("add", ".");
  await shop.git("commit", "--message=First");
  await shop.git("switch", "--create", "longer");
  shop.edit(cart, "package shop;", "// 1\n// 2\n// 3\npackage shop;");
  await shop.git("commit", "--all", "--message=Longer");
  await shop.git("switch", "main");
}
