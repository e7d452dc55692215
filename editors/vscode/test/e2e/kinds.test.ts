// Mistakes that are in no method's body. AGENTFL_SCREENSHOTS names a folder for pictures.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { eventually, repository, run, Workbench, write } from "./workbench.ts";

const vsix = path.join(repository, "dist", `agentfl-${process.platform}-${process.arch}.vsix`);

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
  assert.ok(fs.existsSync(vsix), `${vsix} is missing: run "npm run package"`);
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "agentfl-")));
  const root = path.join(home, "pages");
  fs.cpSync(path.join(repository, "editors", "testdata", "pages"), root, { recursive: true });
  const user = ["user.name=test", "user.email=test@localhost", "commit.gpgSign=false"];
  const git = (...args: string[]) =>
    run("git", [...user.flatMap((setting) => ["-c", setting]), ...args], { cwd: root });
  await git("init");
  await git("add", ".");
  await git("commit", "-m", "Start");

  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(AGENTFL|OPENAI|VSCODE|NODE_TEST)_/.test(name),
  );
  const workbench = new Workbench(home, {
    ...Object.fromEntries(inherited),
    AGENTFL_CACHE_DIR: path.join(home, "agentfl-cache"),
    AGENTFL_CONFIG_DIR: path.join(home, "agentfl-config"),
  });
  t.after(async () => {
    await workbench.close();
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  });
  workbench.configure({
    "agentfl.rerun": "never",
    "security.workspace.trust.enabled": false,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.colorTheme": "Default Dark Modern",
    "workbench.reduceMotion": "on",
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "extensions.ignoreRecommendations": true,
    "files.autoSave": "off",
    "git.enabled": false,
  });
  await workbench.install(vsix, path.join(import.meta.dirname, "runner"));
  await workbench.open(root);
  const { page } = workbench;
  const rows = page.locator(".sidebar .customview-tree .monaco-list-row");
  const hover = page.locator(".monaco-hover:visible .monaco-hover-content");
  const isTinted = (line: number) =>
    eventually(async () => {
      const { tinted, barred } = await workbench.highlights();
      assert.ok(tinted.includes(line) && barred.includes(line), JSON.stringify({ tinted, barred }));
    });

  for (const { name, file, right, wrong, label, line, cause } of mistakes) {
    await t.test(name, async () => {
      const read = (...parts: string[]) => fs.readFileSync(path.join(root, ...parts), "utf8");
      await git("checkout", ".");
      write(path.join(root, file), read(file).replace(right, wrong));
      write(
        path.join(root, "target", "surefire-reports", "TEST-pages.OwnersTest.xml"),
        read("failures", `${name}.xml`),
      );
      await page.locator("[id='agentfl.agentfl.status']").click();
      await eventually(async () => {
        await page.mouse.move(0, 0);
        await rows.getByText(`#1 ${label}`).click({ timeout: 5000 });
        assert.ok((await workbench.cursor()).startsWith(path.basename(file)));
      });
      if (cause) await rows.getByText(`Root cause: ${cause}`).waitFor();
      await page.locator(".codelens-decoration a", { hasText: /^#1 .*listsOwners/ }).waitFor();
      await isTinted(line);
      await eventually(async () => {
        await page.keyboard.press("Escape");
        await page.mouse.move(0, 0);
        await page.locator(".squiggly-warning").hover({ force: true, timeout: 5000 });
        await hover.filter({ hasText: right }).waitFor({ timeout: 5000 });
      });
      await rows.getByText(`#1 ${label}`).waitFor();
      const folder = process.env.AGENTFL_SCREENSHOTS;
      if (folder) await page.screenshot({ path: path.join(folder, `${name}.png`) });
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
