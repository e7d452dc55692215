// The walkthrough's example: a copy of examples/shop, which the user breaks and sees proved.
import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import type { Results } from "./results.ts";
import { showError } from "./server.ts";

const pricing = path.join("src", "main", "java", "shop", "Pricing.java");
const right = "amount * coupon.percent() / 100";
const wrong = "amount * (coupon.percent() / 100)";

export function offerExample(
  context: vscode.ExtensionContext,
  results: Results,
): vscode.Disposable {
  const root = vscode.Uri.file(path.join(context.globalStorageUri.fsPath, "shop"));
  const isOpen = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath === root.fsPath;
  const run = vscode.commands.executeCommand;
  const latest = () => (results.updates[0]?.state === "done" ? results.updates[0].result : null);

  async function open(): Promise<void> {
    if (isOpen) return showWalkthrough();
    const file = path.join(root.fsPath, pricing);
    // A copy that is there may hold the user's own tries.
    if (!(await fs.stat(file).catch(() => undefined))) {
      await fs.cp(context.asAbsolutePath(path.join("dist", "shop")), root.fsPath, {
        recursive: true,
      });
      await fs.writeFile(file, (await fs.readFile(file, "utf8")).replace(wrong, right));
    }
    await run("vscode.openFolder", root, { forceNewWindow: !!vscode.workspace.workspaceFolders });
  }

  async function showWalkthrough(): Promise<void> {
    const category = `${context.extension.id}#firstProof`;
    await run("workbench.action.openWalkthrough", { category, step: "run" });
  }

  /** Runs the tests, and returns when their result is there. */
  async function test(): Promise<void> {
    let begun = false;
    const ended = new Promise<void>((resolve) => {
      const listener = results.onDidChange(() => {
        if (results.busy) begun = true;
        else if (begun) resolve(void listener.dispose());
      });
    });
    await run("agentfl.runTests");
    return ended;
  }

  async function breakIt(): Promise<void> {
    if (!isOpen) return open();
    const document = await vscode.workspace.openTextDocument(path.join(root.fsPath, pricing));
    // An edit is known as one by comparison with the last run that passed.
    if (document.getText().includes(right) && latest()?.status !== "passing") await test();
    const at = document.getText().indexOf(right);
    const selection = new vscode.Range(
      document.positionAt(at),
      document.positionAt(at + right.length),
    );
    const editor = await vscode.window.showTextDocument(document, {
      viewColumn: vscode.ViewColumn.Beside,
      selection,
    });
    if (at >= 0) {
      await editor.edit((edit) => {
        edit.replace(selection, wrong);
      });
    }
    await document.save();
    await run("agentfl.runTests");
  }

  const set = (key: string) => void run("setContext", `agentfl.example.${key}`, true);
  if (isOpen) {
    set("open");
    showWalkthrough().catch(showError);
  }
  return vscode.Disposable.from(
    vscode.commands.registerCommand("agentfl.openExample", () => open().catch(showError)),
    vscode.commands.registerCommand("agentfl.breakExample", () => breakIt().catch(showError)),
    results.onDidChange(() => {
      if (isOpen && latest()?.status === "passing") set("passed");
      if (isOpen && results.faults.length > 0) set("failed");
      if (isOpen && results.faults.some((fault) => fault.proof)) set("proved");
    }),
  );
}
