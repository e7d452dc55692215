import * as vscode from "vscode";
import type { Mark, Results } from "./results.ts";
import { character } from "./text.ts";

/** A place in a file, as the server's commands take it. */
export interface Place {
  uri: string;
  position: { line: number; character: number };
  /** Picks the fault, where several suspect one method. */
  fault?: number;
}

/** The place of a suspect's name. */
export async function placeOf({ uri, fault, suspect }: Mark): Promise<Place> {
  const document = await vscode.workspace.openTextDocument(uri);
  const line = Math.min(suspect.line, document.lineCount) - 1;
  const position = { line, character: character(document.lineAt(line).text, suspect.column) };
  return { uri: uri.toString(), position, fault: fault.index };
}

export async function goTo({ uri, position }: Place): Promise<void> {
  const at = new vscode.Position(position.line, position.character);
  // A link in the explanation opens beside it, not over it.
  const editor = vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors[0];
  await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
    selection: new vscode.Range(at, at),
    viewColumn: editor?.viewColumn,
  });
}

/** The innermost suspect around the cursor. */
export function markAtCursor(marks: Mark[]): Mark | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const file = editor.document.uri.toString();
  const line = editor.selection.active.line + 1;
  return marks
    .filter(({ uri }) => uri.toString() === file)
    .filter(({ suspect }) => suspect.line <= line && line <= suspect.endLine)
    .sort((a, b) => b.suspect.line - a.suspect.line || a.suspect.rank - b.suspect.rank)[0];
}

/** Returns a function that moves the cursor to the next (1) or previous (-1) suspect by rank. */
export function stepper(results: Results): (direction: 1 | -1) => Promise<void> {
  let last = -1;
  return async (direction) => {
    const marks = results.marks;
    // One method can be listed under several faults, so the cursor alone does not tell which.
    const current = markAtCursor(marks.slice(last, last + 1)) ?? markAtCursor(marks);
    const fromNowhere = direction === 1 ? 0 : marks.length - 1;
    last = current
      ? (marks.indexOf(current) + direction + marks.length) % marks.length
      : fromNowhere;
    const mark = marks[last];
    if (mark) await goTo(await placeOf(mark));
  };
}
