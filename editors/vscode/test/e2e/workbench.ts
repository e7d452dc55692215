import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { chromium, type Browser, type Locator, type Page } from "playwright-core";

export const repository = path.join(import.meta.dirname, "..", "..", "..", "..");
export const run = promisify(execFile);

/** Generous, since a busy machine must not fail the test. Nothing waits this long when it passes. */
export const patienceMs = Number(process.env.AGENTFL_PATIENCE ?? 180) * 1000;

export const tools =
  process.env.AGENTFL_TOOLS ?? path.join(os.homedir(), ".cache", "agentfl-tools");
// code-server's own launcher takes the first node on PATH, which may not fit its native modules.
const node = path.join(tools, "code-server", "bin", "node");
const entry = path.join(tools, "code-server", "share", "code-server", "out", "node", "entry.js");

/** Repeats a check until it stops throwing. */
export async function eventually(check: () => unknown): Promise<void> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    try {
      await check();
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await setTimeout(200);
  }
}

export function onPath(...names: string[]): string {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const paths = names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = paths.find((file) => fs.existsSync(file));
  if (!found) throw new Error(`${names.join(" or ")} is not on PATH: run scripts/setup`);
  return found;
}

export function write(file: string, text: string, mode = 0o644): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode });
}

/** Waits for a server to print the loopback address that it listens on. */
export async function addressOf(server: ChildProcess): Promise<string> {
  let output = "";
  for (const stream of [server.stdout, server.stderr]) {
    stream?.on("data", (data: Buffer) => (output += data.toString()));
  }
  const address = () => /http:\/\/127\.0\.0\.1:\d+\S*(?=\s)/.exec(output)?.[0];
  await eventually(() => {
    if (!address() && server.exitCode === null) throw new Error(`no address in: ${output}`);
  });
  const found = address();
  if (!found) throw new Error(`${server.spawnfile} exited: ${output}`);
  return found;
}

/** A real VS Code workbench, shown in Chromium, with all its files in one private folder. */
export class Workbench {
  page!: Page;
  readonly data: string;
  readonly env: NodeJS.ProcessEnv;
  readonly #extensions: string;
  readonly #folders: string[];
  #server?: ChildProcess;
  #browser?: Browser;

  constructor(home: string, env: NodeJS.ProcessEnv) {
    this.data = path.join(home, "data");
    this.#extensions = path.join(home, "extensions");
    this.#folders = ["--user-data-dir", this.data, "--extensions-dir", this.#extensions];
    // VSCODE_CLI keeps a login shell from replacing PATH, as when `code` is typed in a terminal.
    this.env = { ...env, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
    for (const kind of ["CONFIG", "DATA", "CACHE", "STATE"]) {
      this.env[`XDG_${kind}_HOME`] = path.join(home, kind.toLowerCase());
    }
  }

  /** Copies an extension from its folder. It counts only if it comes before the first install. */
  add(helper: string): void {
    fs.cpSync(helper, path.join(this.#extensions, path.basename(helper)), { recursive: true });
  }

  /** Installs a .vsix as a user would, beside an extension that is copied from its folder. */
  async install(vsix: string, helper: string): Promise<void> {
    this.add(helper);
    await run(node, [entry, ...this.#folders, "--install-extension", vsix], { env: this.env });
  }

  /** The log files of an output channel. There is none until its extension has been activated. */
  logs(channel: string): string[] {
    const files = fs.readdirSync(this.data, { recursive: true, encoding: "utf8" });
    return files.filter((file) => path.basename(file) === `${channel}.log`);
  }

  /** Replaces the user's settings. */
  configure(settings: object): void {
    write(path.join(this.data, "User", "settings.json"), JSON.stringify(settings));
  }

  async open(folder: string): Promise<void> {
    const options = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry"];
    this.#server = spawn(node, [entry, ...this.#folders, ...options, "--disable-update-check"], {
      env: this.env,
      detached: true,
    });
    this.#browser = await chromium.launch({
      executablePath: onPath("chromium", "chromium-browser"),
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
      timeout: patienceMs,
    });
    this.page = await this.#browser.newPage({ viewport: { width: 1200, height: 720 } });
    this.page.setDefaultTimeout(patienceMs);
    await this.page.goto(`${await addressOf(this.#server)}?folder=${encodeURIComponent(folder)}`);
    await this.page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    await this.#stopAnimations();
  }

  /** Reloads the window, which ends its extensions and starts them again. */
  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent("load");
    await this.command("Developer: Reload Window");
    await loaded;
    await this.page.locator(".statusbar-item").first().waitFor();
    await this.#stopAnimations();
  }

  async #stopAnimations(): Promise<void> {
    // With no GPU, a spinner alone would take most of a core.
    await this.page.addStyleTag({ content: ".codicon { animation: none !important }" });
  }

  /** Runs a command from the palette, which lists only those that were there when it opened. */
  async command(title: string): Promise<void> {
    await eventually(async () => {
      if (await this.#input.isVisible()) await this.#input.press("Escape", { timeout: 5000 });
      await this.page.keyboard.press("F1");
      await this.#input.fill(`>${title}`, { timeout: 5000 });
      await this.#entry(title).click({ timeout: 10_000 });
    });
  }

  async pick(label: string): Promise<void> {
    await this.#entry(label).click();
  }

  async answer(prompt: string, text: string): Promise<void> {
    await this.page.locator(".quick-input-message", { hasText: prompt }).waitFor();
    await this.#input.fill(text);
    await this.#input.press("Enter");
  }

  #entry(label: string): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first();
  }

  get #input(): Locator {
    return this.page.locator(".quick-input-box input");
  }

  /** The name of the open file and the cursor's place, such as "Cart.java Ln 3, Col 1". */
  async cursor(): Promise<string> {
    const tab = await this.page.locator(".editor-group-container.active .tab.active").innerText();
    const place = await this.page.locator("[id='status.editor.selection']").innerText();
    return `${tab.split("\n")[0] ?? ""} ${place.trim()}`;
  }

  /** The numbers of the visible lines that an extension has tinted, and of those it has barred. */
  highlights(): Promise<{ tinted: number[]; barred: number[] }> {
    return this.page.evaluate(() => {
      const numbers = [...document.querySelectorAll(".editor-instance .line-numbers")];
      const marks = [...document.querySelectorAll(".view-overlays [class*=TextEditorDecoration]")];
      const top = (element: Element) => Math.round(element.getBoundingClientRect().top);
      const lines = (has: (style: CSSStyleDeclaration) => boolean) =>
        numbers
          .filter((n) => marks.some((mark) => top(mark) === top(n) && has(getComputedStyle(mark))))
          .map((n) => Number(n.textContent))
          .sort((a, b) => a - b);
      return {
        tinted: lines((style) => style.backgroundColor !== "rgba(0, 0, 0, 0)"),
        barred: lines((style) => style.borderLeftWidth !== "0px"),
      };
    });
  }

  async close(): Promise<void> {
    await this.#browser?.close();
    const server = this.#server;
    if (server?.pid === undefined || server.exitCode !== null) return;
    const exited = once(server, "exit");
    // The group holds the extension host and the language server too.
    process.kill(-server.pid, "SIGTERM");
    await exited;
  }
}
