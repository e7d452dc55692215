import { test } from "node:test";
import { openShop, prepare } from "./session.ts";
import { patienceMs } from "./workbench.ts";

test("the walkthrough opens the example, and ends at its proof", async (t) => {
  const { shop, workbench } = prepare(t);
  const { step, screenshot } = await openShop(t, shop, workbench, {
    "security.workspace.trust.enabled": false,
  });
  let { page } = workbench;
  const button = (name: string) =>
    page.locator(".getting-started-step.expanded").getByRole("button", { name });
  const done = (id: string) =>
    page.locator(`.codicon.complete[data-done-step-id$='#${id}']`).waitFor();

  await step("opens a copy in a window of its own, and goes on there", async () => {
    await workbench.command("Welcome: Open Walkthrough");
    await workbench.pick("Prove why a test fails");
    const opened = page.context().waitForEvent("page");
    await button("Open the Example").click();
    const first = page;
    workbench.page = page = await opened;
    page.setDefaultTimeout(patienceMs);
    await first.goto("about:blank");
    await button("Run the Tests").waitFor();
  });

  await step("runs the tests, breaks one, and proves the edit", async () => {
    await button("Run the Tests").click();
    await done("run");
    await page.locator(".getting-started-step", { hasText: "Break it" }).click();
    await button("Break It").click();
    await done("proof");
    await page.locator(".codelens-decoration a", { hasText: "#1 suspect (proved)" }).waitFor();
    await screenshot("walkthrough");
  });
});
