import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { serverSettings, type Launch } from "./settings.ts";
import { withoutIcons, withoutLinks } from "./text.ts";

/** A language client that takes no risky setting from the workspace and shows no live markup. */
export class Client extends lsp.LanguageClient {
  readonly #launch: Launch;

  constructor(server: lsp.Executable, launch: Launch, log: vscode.LogOutputChannel) {
    super("agentfl", "AgentFL", server, {
      documentSelector: [{ scheme: "file", language: "java" }],
      outputChannel: log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      markdown: { isTrusted: false, supportHtml: false, supportThemeIcons: false },
      initializationOptions: () => serverSettings(launch),
      middleware: {
        workspace: {
          configuration: ({ items }) =>
            items.map(({ section, scopeUri }) =>
              section === "agentfl"
                ? serverSettings(launch, scopeUri ? vscode.Uri.parse(scopeUri) : undefined)
                : null,
            ),
          didChangeConfiguration: () => this.sendSettings(),
        },
        provideCodeLenses: async (document, token, next) => {
          const lenses = await next(document, token);
          for (const { command } of lenses ?? []) {
            if (command) command.title = withoutIcons(command.title);
          }
          return lenses;
        },
      },
    });
    this.#launch = launch;
    this.onNotification(lsp.ShowMessageNotification.type, (params) => void showMessage(params));
    this.onRequest(lsp.ShowMessageRequest.type, showMessage);
  }

  async sendSettings(): Promise<void> {
    if (!this.isRunning()) return;
    const settings = { agentfl: serverSettings(this.#launch) };
    await this.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings });
  }

  /** Leaves the commands to the extension, so that they outlive a server. */
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    const method = "registrationType" in feature ? feature.registrationType.method : "";
    if (method !== lsp.ExecuteCommandRequest.method) super.registerFeature(feature);
  }

  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { agentfl: true };
    // The status bar item shows progress already.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}

async function showMessage(
  params: lsp.ShowMessageRequestParams,
): Promise<lsp.MessageActionItem | null> {
  const message = withoutLinks(params.message);
  const actions = params.actions ?? [];
  switch (params.type) {
    case lsp.MessageType.Error:
      return (await vscode.window.showErrorMessage(message, ...actions)) ?? null;
    case lsp.MessageType.Warning:
      return (await vscode.window.showWarningMessage(message, ...actions)) ?? null;
    default:
      return (await vscode.window.showInformationMessage(message, ...actions)) ?? null;
  }
}
