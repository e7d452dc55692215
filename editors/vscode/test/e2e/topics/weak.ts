import assert from "node:assert/strict";
import type { Session } from "../session.ts";

/** A failure for which the user declines the re-run, and later asks for a trace. */
export async function weakRanking(session: Session): Promise<void> {
  const { shop, page, status, rows, lenses, hover, screenshot, step } = session;

  const offer = rows.filter({ hasText: "Weak ranking: trace the tests" });

  await step("says that the ranking is weak while it asks, and after a no", async () => {
    assert.equal(await shop.mavenTest(), 1);
    await status.filter({ hasText: "(not traced)" }).click();
    await offer.waitFor();
    await session.answerQuestion("Don't allow");
    await rows.getByText("Allow re-running").waitFor({ state: "hidden" });
    await rows.getByText("#1 ").click();
    await lenses.filter({ hasText: "Weak ranking" }).waitFor();
    await page.locator(".squiggly-warning").hover({ force: true });
    await hover.filter({ hasText: "this ranking is weak" }).waitFor();
    await screenshot("weak");
    assert.equal(shop.mavenCalls.length, 1);
  });

  await step("traces once on request", async () => {
    await offer.click();
    await status.filter({ hasText: /Suspect: Pricing.discounted\s*$/ }).waitFor();
    await offer.waitFor({ state: "hidden" });
  });
}
