import assert from "node:assert/strict";
import { test } from "node:test";
import { openShop, prepare } from "./session.ts";
import { eventually } from "./workbench.ts";

const pricing = "src/main/java/shop/Pricing.java";
const right = "amount * coupon.percent() / 100";
const wrong = "amount * (coupon.percent() / 100)";

test("an edit is proved, shown with its values, and fixed", async (t) => {
  const { shop, workbench } = prepare(t);
  shop.edit(pricing, wrong, right);
  await shop.git("init");
  await shop.git("add", ".");
  await shop.git("commit", "-m", "Start");
  shop.edit(pricing, right, wrong);
  shop.edit(pricing, "return 495;", "return 490 + 5;");
  assert.equal(await shop.mavenTest(), 1);
  const { page, status, lenses, screenshot, step, firstSuspectIsAt } = await openShop(
    t,
    shop,
    workbench,
    { "agentfl.rerun": "always", "security.workspace.trust.enabled": false, "git.enabled": false },
  );
  const values = () =>
    page.evaluate(() =>
      [...document.querySelectorAll(".view-line span[class*=TextEditorDecoration]")]
        .map((span) => getComputedStyle(span, "::after").content)
        .join("\n"),
    );

  await step("proves the guilty edit, and shows the values", async () => {
    await status.click();
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
    await lenses.filter({ hasText: "#1 suspect (proved)" }).waitFor();
    await eventually(async () => {
      assert.match(await values(), /amount = 1050, coupon\.percent = 20, discount = 0/);
    });
    await screenshot("proof");
  });

  await step("finds a fix, and shows it before it changes anything", async () => {
    await lenses.filter({ hasText: "Find a fix" }).click();
    await lenses.filter({ hasText: /Show the fix \(it passed \d+ tests\)/ }).click();
    await page.locator(".view-line", { hasText: /^\+\s+discount/ }).waitFor();
    assert.ok(shop.read(pricing).includes(wrong));
    await screenshot("fix");
  });

  await step("applies it, and the marks go", async () => {
    await lenses.filter({ hasText: "Apply the fix" }).click();
    await eventually(async () => {
      assert.equal(await lenses.count(), 0);
      assert.deepEqual(await workbench.highlights(), { tinted: [], barred: [] });
      assert.doesNotMatch(await values(), /amount/);
    });
    const text = shop.read(pricing);
    assert.ok(text.includes(right) && text.includes("490 + 5"), text);
  });
});
