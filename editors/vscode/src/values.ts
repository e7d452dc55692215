import * as vscode from "vscode";
import type { Results } from "./results.ts";

/** Writes beside a suspect's lines the values with which the failed test ran them. */
export function showValues(results: Results): vscode.Disposable {
  const style = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("editor.inlineValuesForeground"), margin: "0 0 0 2em" },
  });

  function draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      const wanted = vscode.workspace.getConfiguration("agentfl", document).get<boolean>("values");
      // Of several faults that run a line, the first has it.
      const byLine = new Map<number, vscode.DecorationOptions>();
      for (const { uri, suspect } of wanted ? results.marks : []) {
        if (uri.toString() !== document.uri.toString()) continue;
        for (const { line, text } of suspect.inline ?? []) {
          if (byLine.has(line) || line > document.lineCount) continue;
          const { end } = document.lineAt(line - 1).range;
          byLine.set(line, {
            range: new vscode.Range(end, end),
            renderOptions: { after: { contentText: text } },
          });
        }
      }
      editor.setDecorations(style, [...byLine.values()]);
    }
  }

  return vscode.Disposable.from(
    style,
    results.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("agentfl.values")) draw();
    }),
  );
}
