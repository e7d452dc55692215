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
function markAtCursor(marks: Mark[]): Mark | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const file = editor.document.uri.toString();
  const line = editor.selection.active.line + 1;
  return marks
    .filter(({ uri }) => uri.toString() === file)
    .filter(({ suspect }) => suspect.line <= line && line <= suspect.endLine)
    .sort((a, b) => b.suspect.line - a.suspect.line || a.suspect.rank - b.suspect.rank)[0];
}

/** Moves the cursor through the suspects by rank. */
export class Stepper {
  readonly #results: Results;
  /** One method can be listed under several faults, so the cursor alone does not tell which. */
  #last?: Mark;

  constructor(results: Results) {
    this.#results = results;
  }

  /** Notes the suspect that the user has chosen. */
  visit(mark: Mark): void {
    this.#last = mark;
  }

  /** The suspect around the cursor, under the fault that the user came by. */
  get current(): Mark | undefined {
    return this.#among(this.#results.marks);
  }

  #among(marks: Mark[]): Mark | undefined {
    const last = this.#last;
    const isLast = ({ uri, fault, suspect }: Mark) =>
      fault.index === last?.fault.index &&
      suspect.label === last.suspect.label &&
      uri.toString() === last.uri.toString();
    return markAtCursor(marks.filter(isLast)) ?? markAtCursor(marks);
  }

  /** Goes to the next (1) or previous (-1) suspect whose file can be opened. */
  async step(direction: 1 | -1): Promise<void> {
    const marks = this.#results.marks;
    if (direction === -1) marks.reverse();
    const current = this.#among(marks);
    const next = current ? marks.indexOf(current) + 1 : 0;
    for (const mark of [...marks.slice(next), ...marks.slice(0, next)]) {
      const place = await placeOf(mark).catch(() => undefined);
      if (!place) continue;
      this.visit(mark);
      await goTo(place);
      return;
    }
  }
}
