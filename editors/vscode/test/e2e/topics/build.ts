import assert from "node:assert/strict";
import type { Session } from "../session.ts";

const pricing = "src/main/java/shop/Pricing.java";

/** Code that does not compile, after a red run and after a green one. */
export async function brokenBuild(session: Session): Promise<void> {
  const { shop, workbench, page, status, rows, lenses, notices, screenshot, step, cursorIsAt } =
    session;

  const question = notices.filter({ hasText: "May it run the build" });
  const view = page.locator(".sidebar");

  async function runBroken(): Promise<void> {
    shop.edit(pricing, "return 495;", "return 495");
    await workbench.command("AgentFL: Run Tests and Localize");
    await status.filter({ hasText: "build failed" }).waitFor();
    await view.filter({ hasText: "The build failed." }).waitFor();
    await rows.filter({ hasText: /Pricing.java:25\s*';' expected/ }).click();
    await cursorIsAt("Pricing.java Ln 25, Col 1");
    await page.locator(".squiggly-error").waitFor();
    await workbench.command("Notifications: Show Notifications");
    await notices.filter({ hasText: /The build failed.*Pricing.java:25/ }).waitFor();
  }

  await step("keeps the marks, labelled, when the build breaks after a red run", async () => {
    await workbench.command("AgentFL: Ask Again");
    await workbench.command("Notifications: Show Notifications");
    await question.waitFor();
    await workbench.command("Notifications: Hide Notifications");
    await runBroken();
    await view.filter({ hasText: "from before the build broke" }).waitFor();
    await rows.filter({ hasText: "#1 Pricing.discounted" }).waitFor();
    await lenses.filter({ hasText: /^#1 suspect \(from before the build broke/ }).waitFor();
    await screenshot("broken-build");
  });

  await step("has closed the question about re-runs by running the tests", async () => {
    assert.equal(await question.count(), 0);
    await workbench.command("Notifications: Clear All Notifications");
  });

  await step("shows the error when the build breaks after a green run", async () => {
    shop.edit(pricing, "return 495", "return 495;");
    shop.edit(pricing, "(coupon.percent() / 100)", "coupon.percent() / 100");
    assert.equal(await shop.mavenTest(), 0);
    await page.locator(".sidebar").getByText("No suspects.").waitFor();
    await page.locator(".squiggly-error").waitFor({ state: "hidden" });
    await runBroken();
    assert.equal(await rows.filter({ hasText: "#1 " }).or(lenses).count(), 0);
    assert.doesNotMatch(await page.locator("body").innerText(), /0 of 18/);
    await workbench.command("Notifications: Clear All Notifications");
    shop.edit(pricing, "return 495", "return 495;");
  });
}
