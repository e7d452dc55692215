import * as vscode from "vscode";
import type { Place } from "./navigation.ts";
import type { Server } from "./server.ts";

const uri = vscode.Uri.parse("agentfl-fix:fix.diff");

/** Shows a fault's patch in a document that cannot be edited. */
export class PatchView implements vscode.Disposable {
  readonly #server: Server;
  readonly #changed = new vscode.EventEmitter<vscode.Uri>();
  readonly #provider: vscode.Disposable;
  #diff = "";

  constructor(server: Server) {
    this.#server = server;
    this.#provider = vscode.workspace.registerTextDocumentContentProvider(uri.scheme, {
      onDidChange: this.#changed.event,
      provideTextDocumentContent: () => this.#diff,
    });
  }

  async show(place?: Place): Promise<void> {
    const answer = await this.#server.execute("agentfl.showFix", place);
    this.#diff = (answer as { diff?: string } | null | undefined)?.diff ?? "";
    this.#changed.fire(uri);
    await vscode.window.showTextDocument(uri, {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
    });
  }

  async apply(place?: Place): Promise<void> {
    await this.#server.execute("agentfl.applyFix", place);
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(
        ({ input }) => input instanceof vscode.TabInputText && input.uri.scheme === uri.scheme,
      ),
    );
  }

  dispose(): void {
    this.#provider.dispose();
    this.#changed.dispose();
  }
}
