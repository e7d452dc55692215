import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { openShop, prepare } from "./session.ts";
import { eventually, run, tools, write } from "./workbench.ts";

const pricing = "src/main/java/shop/Pricing.java";
const right = "amount * coupon.percent() / 100";
const wrong = "amount * (coupon.percent() / 100)";

test("a click beside a test is traced, with no build and no report", async (t) => {
  const { home, shop, workbench } = prepare(t, undefined, (home) => {
    const libraries = fs.readFileSync(path.join(tools, "tracer", "eclipse", "classpath"), "utf8");
    // An editor may compile to a folder of its own.
    const classPath = [path.join(home, "classes"), libraries].join(path.delimiter);
    return { RUNNER_CLASS_PATH: classPath, RUNNER_LOG: path.join(home, "launches") };
  });
  const log = path.join(home, "launches");
  write(log, "");
  const filesOf = (ending: string) =>
    fs
      .readdirSync(shop.root, { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(ending))
      .map((file) => path.join(shop.root, file));
  const compile = () =>
    run("javac", [
      ...["-g", "-cp", shop.env.RUNNER_CLASS_PATH ?? "", "-d", path.join(home, "classes")],
      ...filesOf(".java"),
    ]);
  shop.edit(pricing, wrong, right);
  await shop.git("init");
  await shop.git("add", ".");
  await shop.git("commit", "-m", "Start");
  shop.edit(pricing, right, wrong);
  await compile();
  const { page, status, lenses, screenshot, step, firstSuspectIsAt } = await openShop(
    t,
    shop,
    workbench,
    {
      "security.workspace.trust.enabled": false,
      "git.enabled": false,
      "debug.openDebug": "neverOpen",
    },
  );
  const question = page.locator(".notification-toast", { hasText: "tests that you start" });

  /** Waits for a launch to end well, and returns its JVM's options. */
  async function launched(count: number): Promise<string> {
    const launches = () => fs.readFileSync(log, "utf8").split("\n").filter(Boolean);
    await eventually(() => {
      assert.equal(launches().length, count);
    });
    assert.match(launches().at(-1) ?? "", /^\{"code":0,.*"-ea","-javaagent:[^"]+"\]/);
    return launches().at(-1) ?? "";
  }

  await step("asks once, and then marks and proves the failure", async () => {
    await workbench.command("Click Run Beside the Test");
    await question.getByRole("button", { name: "Allow", exact: true }).click();
    await launched(1);
    await status.filter({ hasText: "Pricing.discounted" }).click();
    await firstSuspectIsAt("Pricing.java Ln 12, Col 23");
    await lenses.filter({ hasText: "#1 suspect (proved)" }).waitFor();
    assert.doesNotMatch(await status.innerText(), /not traced/);
    await screenshot("gutter");
  });

  await step("clears the marks when the test passes", async () => {
    shop.edit(pricing, wrong, right);
    await compile();
    await workbench.command("Click Run Beside the Test");
    await launched(2);
    await eventually(async () => {
      assert.equal(await lenses.count(), 0);
      assert.deepEqual(await workbench.highlights(), { tinted: [], barred: [] });
    });
  });

  await step("traces a debug session too", async () => {
    shop.edit(pricing, right, wrong);
    await compile();
    await workbench.command("Click Debug Beside the Test");
    assert.match(await launched(3), /jdwp/);
    await lenses.filter({ hasText: "#1 suspect (proved)" }).waitFor();
    assert.doesNotMatch(await status.innerText(), /not traced/);
  });

  assert.equal(await question.count(), 0);
  assert.deepEqual(shop.mavenCalls, []);
  assert.deepEqual(filesOf(".xml"), [path.join(shop.root, "pom.xml")]);
});
