import assert from "node:assert/strict";
import * as path from "node:path";
import { assertInert, markup } from "../model.ts";
import type { Session } from "../session.ts";
import { eventually, write } from "../workbench.ts";

/** A green run, and then reports that are awkward to show. */
export async function laterReports(session: Session): Promise<void> {
  const {
    shop,
    workbench,
    page,
    status,
    rows,
    lenses,
    hover,
    screenshot,
    step,
    firstSuspectIsAt,
    hoverShows,
  } = session;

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
    await hoverShows("Evidence");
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
}
