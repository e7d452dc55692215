// Mistakes that are in no method's body.
import assert from "node:assert/strict";
import * as path from "node:path";
import { test } from "node:test";
import { openShop, prepare } from "./session.ts";
import { eventually, write } from "./workbench.ts";

const mistakes = [
  {
    name: "template",
    file: "src/main/resources/templates/owner.html",
    right: "owner.lastName",
    wrong: "owner.surname",
    label: "owner.html:4",
    line: 4,
    cause: "No property 'surname'",
  },
  {
    name: "annotation",
    file: "src/main/java/pages/Owners.java",
    right: '@Get("/owners")',
    wrong: '@Get("/owner")',
    label: "Owners.list",
    line: 7,
  },
];

test("a mistake in a template and one in an annotation are shown with their edits", async (t) => {
  const { shop, workbench } = prepare(t, "editors/testdata/pages");
  await shop.git("init");
  await shop.git("add", ".");
  await shop.git("commit", "-m", "Start");
  const { page, status, rows, lenses, screenshot } = await openShop(t, shop, workbench, {
    "agentfl.rerun": "never",
    "security.workspace.trust.enabled": false,
    "git.enabled": false,
  });
  const hover = page.locator(".monaco-hover:not(.workbench-hover):visible .monaco-hover-content");
  const isTinted = (line: number) =>
    eventually(async () => {
      const { tinted, barred } = await workbench.highlights();
      assert.ok(tinted.includes(line) && barred.includes(line), JSON.stringify({ tinted, barred }));
    });

  for (const { name, file, right, wrong, label, line, cause } of mistakes) {
    await t.test(name, async () => {
      await shop.git("checkout", ".");
      shop.edit(file, right, wrong);
      write(
        path.join(shop.root, "target", "surefire-reports", "TEST-pages.OwnersTest.xml"),
        shop.read(`failures/${name}.xml`),
      );
      await status.click();
      await eventually(async () => {
        await page.mouse.move(0, 0);
        await rows.getByText(`#1 ${label}`).click({ timeout: 5000 });
        assert.ok((await workbench.cursor()).startsWith(path.basename(file)));
      });
      if (cause) await rows.getByText(`Root cause: ${cause}`).waitFor();
      await lenses.filter({ hasText: /^#1 .*listsOwners/ }).waitFor();
      await isTinted(line);
      await eventually(async () => {
        await page.keyboard.press("Escape");
        await page.mouse.move(0, 0);
        await page.locator(".squiggly-warning").hover({ force: true, timeout: 5000 });
        await hover.filter({ hasText: right }).waitFor({ timeout: 5000 });
      });
      await rows.getByText(`#1 ${label}`).waitFor();
      await screenshot(name);
      const text = await hover.innerText();
      for (const part of ["#1 suspect", wrong, cause ?? "404"])
        assert.ok(text.includes(part), text);
      const hidden = await hover.evaluate((box) => box.scrollHeight - box.clientHeight);
      assert.ok(hidden <= 1, `${hidden} pixels of the hover are out of sight`);

      await page.keyboard.press("Control+Home");
      await page.keyboard.press("Enter");
      await page.keyboard.press("Enter");
      await isTinted(line + 2);
      await workbench.command("File: Revert File");
    });
  }
});
