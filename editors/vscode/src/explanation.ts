import * as vscode from "vscode";
import { openCommand, render } from "./markdown.ts";
import type { Place } from "./navigation.ts";
import type { Results } from "./results.ts";
import type { Server } from "./server.ts";

const style = `
  body { max-width: 52em; line-height: 1.5; }
  h1 { font-size: 1.4em; }
  h2 { font-size: 1.15em; margin-top: 1.6em; }
  h3 { font-size: 1em; margin-top: 1.4em; }
  ul, ol { padding-left: 1.6em; }
  code { padding: 0; color: inherit; background: none; overflow-wrap: anywhere; }
  pre { padding: 0.6em; white-space: pre-wrap; background: var(--vscode-textCodeBlock-background); }
  blockquote { margin-left: 0; padding: 0.1em 1em; border-left-width: 3px; border-left-style: solid; }
  table { border-collapse: collapse; }
  th, td { padding: 0.2em 0.6em; text-align: left; border-bottom: 1px solid var(--vscode-panel-border); }`;

/**
 * The panel with the full account of a fault. VS Code's Markdown preview would not follow its
 * links to files, and would load images.
 */
export class Explanation implements vscode.Disposable {
  readonly #server: Server;
  readonly #subscription: vscode.Disposable;
  #panel?: vscode.WebviewPanel;
  #place?: Place;

  constructor(server: Server, results: Results) {
    this.#server = server;
    this.#subscription = results.onDidChange(() => {
      if (!this.#panel || results.busy) return;
      if (results.faults.length === 0) this.#panel.dispose();
      // If this fails, the account on screen stays, and the next result tries again.
      else this.#update().catch(() => undefined);
    });
  }

  /** Explains the fault that has a suspect at this place, or else the first. */
  async show(place?: Place): Promise<void> {
    this.#place = place;
    const html = await this.#fetch();
    if (!html) return;
    if (!this.#panel) {
      this.#panel = vscode.window.createWebviewPanel(
        "agentfl.explanation",
        "Explain Suspicion",
        { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
        { enableCommandUris: [openCommand], enableFindWidget: true, localResourceRoots: [] },
      );
      this.#panel.onDidDispose(() => (this.#panel = undefined));
    }
    this.#panel.webview.html = html;
    this.#panel.reveal(undefined, true);
  }

  async #update(): Promise<void> {
    const html = await this.#fetch();
    if (html && this.#panel) this.#panel.webview.html = html;
  }

  async #fetch(): Promise<string | undefined> {
    const answer = await this.#server.execute("agentfl.explain", this.#place);
    const markdown = (answer as { markdown?: string } | null | undefined)?.markdown;
    if (!markdown) return undefined;
    return `<!DOCTYPE html>
      <html lang="en">
      <head>
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
        <style>${style}</style>
      </head>
      <body>${render(markdown)}</body>
      </html>`;
  }

  dispose(): void {
    this.#subscription.dispose();
    this.#panel?.dispose();
  }
}
