import * as vscode from "vscode";
import { buildFailed, faultCount, mayTrace } from "./protocol.ts";
import type { Results } from "./results.ts";
import { summarize } from "./summary.ts";

/** Keeps the status bar item, and the context keys that show the view and the commands. */
export function showStatus(results: Results): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "AgentFL";
  item.command = "agentfl.suspects.focus";
  const set = (key: string, value: boolean) =>
    void vscode.commands.executeCommand("setContext", `agentfl.${key}`, value);

  const subscription = results.onDidChange(() => {
    set("busy", results.busy !== undefined);
    set("hasFaults", results.faults.length > 0);
    set("buildFailed", results.updates.some(buildFailed));
    set("mayTrace", results.updates.some(mayTrace));
    set("hasMoreFaults", faultCount(results.updates) > results.faults.length);
    const summary = summarize(results.updates);
    if (!summary) {
      item.hide();
      return;
    }
    // Never unset: a view that vanished with the fix would take the side bar with it.
    set("used", true);
    item.text = summary.text;
    item.tooltip = summary.tooltip;
    item.show();
  });
  return vscode.Disposable.from(item, subscription);
}
