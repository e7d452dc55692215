import * as vscode from "vscode";
import { isBusy, type Fault, type Status, type Suspect, type Update } from "./protocol.ts";

/** A fault, with the workspace folder that its paths start from. */
export interface FolderFault extends Fault {
  folder: vscode.Uri;
  /** Its place among the faults of that folder. */
  index: number;
}

/** A suspect, with its fault and its file. */
export interface Mark {
  fault: FolderFault;
  suspect: Suspect;
  uri: vscode.Uri;
}

export function marksOf(fault: FolderFault): Mark[] {
  return fault.suspects.map((suspect) => ({
    fault,
    suspect,
    uri: vscode.Uri.joinPath(fault.folder, suspect.path),
  }));
}

/** The server's latest word on each workspace folder. Everything on screen is drawn from it. */
export class Results implements vscode.Disposable {
  readonly #updates = new Map<string, Update>();
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.#changed.event;

  set(update: Update): void {
    this.#updates.set(vscode.Uri.parse(update.folder).toString(), update);
    this.#changed.fire();
  }

  setStatus(status: Status): void {
    const before = this.#updates.get(vscode.Uri.parse(status.folder).toString());
    this.set({ ...status, result: before?.result ?? null });
  }

  /** Forgets one folder, or all. */
  forget(folder?: vscode.Uri): void {
    if (folder) this.#updates.delete(folder.toString());
    else this.#updates.clear();
    this.#changed.fire();
  }

  get updates(): Update[] {
    return [...this.#updates.values()].sort((a, b) => a.folder.localeCompare(b.folder));
  }

  /** A localization that is going on, if there is one. */
  get busy(): Update | undefined {
    return this.updates.find(({ state }) => isBusy(state));
  }

  get faults(): FolderFault[] {
    return this.updates.flatMap(({ folder, result }) =>
      (result?.faults ?? []).map((fault, index) => ({
        ...fault,
        index,
        folder: vscode.Uri.parse(folder),
      })),
    );
  }

  /** Every suspect, in the order of the Suspects view. */
  get marks(): Mark[] {
    return this.faults.flatMap(marksOf);
  }

  dispose(): void {
    this.#changed.dispose();
  }
}
