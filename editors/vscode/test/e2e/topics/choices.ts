import assert from "node:assert/strict";
import * as path from "node:path";
import type { Session } from "../session.ts";
import { eventually, write } from "../workbench.ts";

function failure(test: string, exception: string, frame: string): string {
  const [className, name] = test.split("#");
  const stack = `java.lang.${exception}\n\tat shop.${frame}`;
  return `<testcase classname="shop.${className}" name="${name}"><error>${stack}</error></testcase>`;
}

/** What the user has dismissed or cleared, of two faults that share a suspect. */
export async function choices(session: Session): Promise<void> {
  const { shop, workbench, status, rows, notices, screenshot, step, reload } = session;

  const settings = path.join(shop.root, ".vscode", "settings.json");
  const shared = rows.filter({ hasText: "Cart.total" });
  const likeliest = rows.filter({ hasText: "#1 Cart.remove" });
  const dismiss = async (row: typeof rows) => {
    await row.click();
    await row.getByRole("button", { name: "Dismiss Suspect" }).click();
  };

  await step("dismisses a suspect under one fault only", async () => {
    shop.replaceReports(
      failure("CartTest#removesItems", "Error", "Cart.remove(Cart.java:16)") +
        failure("CartTest#sumsItems", "Exception", "Item.cost(Item.java:12)"),
    );
    await shared.nth(1).waitFor();
    await rows.getByText("Allow re-running").waitFor();
    await screenshot("two-faults");
    const faults = await rows.filter({ hasText: /CartTest\.(removes|sums)Items/ }).allInnerTexts();
    await dismiss(shared.nth(faults[0]?.includes("sumsItems") ? 0 : 1));
    await rows.filter({ hasText: /sumsItems.*1 dismissed/s }).waitFor();
    assert.equal(await shared.count(), 1);
  });

  await step("gives a dismissed suspect's confidence to the rest", async () => {
    assert.match(await likeliest.innerText(), /9\d%/);
    assert.match(await shared.innerText(), /\D\d%/);
    await dismiss(likeliest);
    await likeliest.waitFor({ state: "hidden" });
    assert.match(await shared.innerText(), /\d\d%/);
  });

  await step("keeps the dismissals through a reload", async () => {
    await reload();
    await rows.filter({ hasText: /removesItems.*1 dismissed/s }).waitFor();
    assert.deepEqual([await shared.count(), await likeliest.count()], [1, 0]);
  });

  await step("stays cleared through new settings and a reload", async () => {
    await workbench.command("AgentFL: Clear Suspects");
    await status.waitFor({ state: "hidden" });
    // The answer to a command shows that the server has dealt with what came before it.
    const stillCleared = async () => {
      // A window that is still loading can lose a click in the palette.
      await eventually(async () => {
        await workbench.command("AgentFL: Ask Again");
        await workbench.command("Notifications: Show Notifications");
        const question = notices.filter({ hasText: "May it run the build" });
        await question.first().waitFor({ timeout: 15_000 });
      });
      await workbench.command("Notifications: Clear All Notifications");
      assert.equal(await status.or(rows).count(), 0);
    };
    write(settings, JSON.stringify({ "agentfl.top": 1, "agentfl.changes": false }));
    await stillCleared();
    await workbench.reload();
    await stillCleared();

    await workbench.command("AgentFL: Localize from Existing Reports");
    await status.click();
    await likeliest.waitFor();
    assert.equal(await rows.filter({ hasText: "#2 " }).count(), 0);
  });

  await step("calls a tie a guess", async () => {
    const source = (folder: string, name: string, body: string) => {
      write(
        path.join(shop.root, "src", folder, "java", "shop", `${name}.java`),
        `package shop;\nclass ${name} {\n${body}\n}`,
      );
    };
    source("main", "Box", "static int north() { return 1; }\nstatic int south() { return 2; }");
    source(
      "test",
      "BoxTest",
      "@Test void measures() { assertEquals(9, Box.north() + Box.south()); }",
    );
    shop.replaceReports(
      failure("BoxTest#measures", "AssertionError", "BoxTest.measures(BoxTest.java:3)"),
    );
    await rows.filter({ hasText: /BoxTest.measures\s*a guess/ }).waitFor();
  });
}
