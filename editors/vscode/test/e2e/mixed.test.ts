// A Java test that fails in Kotlin, and a Kotlin test that fails in Java.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { openShop, prepare } from "./session.ts";
import { eventually, write } from "./workbench.ts";

const failures = [
  { language: "kotlin", label: "Texts.cut", file: "Text.kt", line: 15, test: /^#\d .*longName/ },
  { language: "java", label: "Customs.duty", file: "Customs.java", line: 12, test: /^#\d .*one/ },
];

test("a mixed project is marked in both languages", async (t) => {
  const { shop, workbench } = prepare(t, "e2e/testdata/parcels");
  const { page, status, rows, lenses } = await openShop(t, shop, workbench, {
    "agentfl.rerun": "never",
    "security.workspace.trust.enabled": false,
  });
  for (const { language, label, file, line, test } of failures) {
    await t.test(language, async () => {
      write(
        path.join(shop.root, "target", "surefire-reports", "TEST-post.Tests.xml"),
        readFileSync(`../testdata/parcels/${language}.xml`, "utf8"),
      );
      await status.click();
      await eventually(async () => {
        await page.mouse.move(0, 0);
        await rows.getByText(new RegExp(`^#\\d ${label}`)).click({ timeout: 5000 });
        assert.ok((await workbench.cursor()).startsWith(file));
      });
      await lenses.filter({ hasText: test }).first().waitFor();
      await page.locator("[class*=squiggly-]").first().waitFor({ state: "attached" });
      await eventually(async () => {
        const marked = Object.values(await workbench.highlights()).flat();
        assert.ok(marked.includes(line), JSON.stringify(marked));
      });
    });
  }
});
