import * as vscode from "vscode";
import { registerCommands } from "./commands.ts";
import { offerExample } from "./example.ts";
import { showHighlights } from "./highlights.ts";
import { offerTools } from "./mcp.ts";
import { traceLaunches } from "./launches.ts";
import { showValues } from "./values.ts";
import { Results } from "./results.ts";
import { Server } from "./server.ts";
import { showStatus } from "./status.ts";
import { showSuspects } from "./view.ts";

let running: Server | undefined;

/** VS Code calls this only in a trusted workspace: see `untrustedWorkspaces` in package.json. */
export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("AgentFL", { log: true });
  const results = new Results();
  const server = new Server(context, results, log);
  running = server;
  context.subscriptions.push(
    log,
    results,
    showHighlights(results),
    showValues(results),
    showStatus(results),
    showSuspects(results),
    traceLaunches(server, log),
    registerCommands(context.secrets, server, results, log),
    offerExample(context, results),
    offerTools(server, context.extension),
    context.languageModelAccessInformation.onDidChange(() => server.refresh()),
    vscode.lm.onDidChangeChatModels(() => server.refresh()),
    context.secrets.onDidChange(() => server.refresh()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("agentfl")) void server.refresh();
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => {
      for (const { uri } of removed) results.forget(uri);
    }),
  );
  void server.refresh();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
