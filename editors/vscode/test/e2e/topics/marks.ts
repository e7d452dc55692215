import assert from "node:assert/strict";
import { assertInert, markup } from "../model.ts";
import type { Session } from "../session.ts";
import { eventually } from "../workbench.ts";

/** The view, the marks and the ways between them, after a traced failure. */
export async function marks(session: Session): Promise<void> {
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
    cursorIsAt,
    firstSuspectIsAt,
    hoverShows,
    assertHoverIsBrief,
  } = session;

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
    await hover.getByText("CartTest.appliesCoupon fails").waitFor();
    await screenshot("hover");
    await assertHoverIsBrief();
  });

  await step("follows an unsaved edit", async () => {
    await page.keyboard.press("Control+Home");
    await page.keyboard.press("Enter");
    await eventually(async () => {
      assert.deepEqual((await workbench.highlights()).barred, [13, 14, 15, 16, 17, 18, 19]);
    });
    await firstSuspectIsAt("Pricing.java Ln 13, Col 23");
    await hoverShows("Line 16 is run by");
    assert.doesNotMatch(await hover.innerText(), /line 15/i);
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
}
