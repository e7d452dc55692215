import * as vscode from "vscode";
import { grade, type Grade } from "./protocol.ts";
import type { Results } from "./results.ts";

/** The strongest first. High-contrast themes have no tints, so the borders carry the grade too. */
const looks: { grade: Grade; bar: number; outline: string }[] = [
  { grade: "first", bar: 4, outline: "solid" },
  { grade: "likely", bar: 2, outline: "dashed" },
  { grade: "other", bar: 2, outline: "dotted" },
];

/** Draws a bar beside each suspect and tints its suspect lines. */
export function showHighlights(results: Results): vscode.Disposable {
  const styles = looks.map((look) => {
    const color = new vscode.ThemeColor(`agentfl.${look.grade}Suspect`);
    const method = vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      borderColor: color,
      borderStyle: "solid",
      borderWidth: `0 0 0 ${look.bar}px`,
    });
    const line = vscode.window.createTextEditorDecorationType({
      isWholeLine: true,
      backgroundColor: new vscode.ThemeColor(`agentfl.${look.grade}SuspectBackground`),
      borderColor: new vscode.ThemeColor("agentfl.suspectLineBorder"),
      borderStyle: look.outline,
      borderWidth: "1px 0",
      overviewRulerColor: color,
      overviewRulerLane: vscode.OverviewRulerLane.Center,
    });
    return { grade: look.grade, method, line };
  });

  function draw(): void {
    const marks = results.marks;
    for (const editor of vscode.window.visibleTextEditors) {
      const { uri } = editor.document;
      const wanted = vscode.workspace.getConfiguration("agentfl", uri).get<boolean>("highlights");
      const here = wanted ? marks.filter((mark) => mark.uri.toString() === uri.toString()) : [];
      // A method that several faults suspect is drawn once, in its strongest grade.
      const drawn = new Set<string>();
      for (const style of styles) {
        const methods: vscode.Range[] = [];
        const lines: vscode.Range[] = [];
        for (const { fault, suspect } of here) {
          const place = `${suspect.line}:${suspect.column}`;
          if (grade(fault, suspect) !== style.grade || drawn.has(place)) continue;
          drawn.add(place);
          // An annotation lies above the name.
          const top = Math.min(suspect.line, ...suspect.suspectLines);
          methods.push(new vscode.Range(top - 1, 0, suspect.endLine - 1, 0));
          for (const n of suspect.suspectLines.length > 0 ? suspect.suspectLines : [suspect.line]) {
            lines.push(new vscode.Range(n - 1, 0, n - 1, 0));
          }
        }
        editor.setDecorations(style.method, methods);
        editor.setDecorations(style.line, lines);
      }
    }
  }

  return vscode.Disposable.from(
    ...styles.flatMap(({ method, line }) => [method, line]),
    results.onDidChange(draw),
    vscode.window.onDidChangeVisibleTextEditors(draw),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("agentfl.highlights")) draw();
    }),
  );
}
