// Stands in for an editor's own test runner, which shows a failure and writes no report.
import * as vscode from "vscode";
import { registerJava } from "./java.js";

export function activate() {
  registerJava();
  const controller = vscode.tests.createTestController("runner", "Runner");
  vscode.commands.registerCommand("runner.fail", () => {
    const editor = vscode.window.activeTextEditor;
    if (!editor) throw new Error("no file is open");
    const item = controller.createTestItem("test", "test", editor.document.uri);
    item.range = editor.selection;
    controller.items.add(item);
    const message = new vscode.TestMessage(`AssertionError${"\n    at a frame".repeat(6)}`);
    message.location = new vscode.Location(editor.document.uri, editor.selection);
    const run = controller.createTestRun(new vscode.TestRunRequest([item]));
    run.failed(item, message);
    run.end();
  });
}
