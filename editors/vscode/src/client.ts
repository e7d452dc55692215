import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { complete, reviewSettings } from "./lm.ts";
import { Questions } from "./questions.ts";
import { serverSettings, type Launch } from "./settings.ts";

/** A language client that takes no risky setting from the workspace and shows no live markup. */
export class Client extends lsp.LanguageClient {
  readonly #launch: Launch;

  constructor(
    server: lsp.Executable,
    launch: Launch,
    log: vscode.LogOutputChannel,
    access: vscode.LanguageModelAccessInformation,
  ) {
    super("agentfl", "AgentFL", server, {
      // A suspect can be in any file. package.json decides when the extension starts.
      documentSelector: [{ scheme: "file" }],
      outputChannel: log,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      markdown: { isTrusted: false, supportHtml: false, supportThemeIcons: false },
      initializationOptions: () => serverSettings(launch),
      middleware: {
        workspace: {
          configuration: async ({ items }) => {
            const review = await reviewSettings(access);
            return items.map(({ section, scopeUri }) => {
              const folder = scopeUri ? vscode.Uri.parse(scopeUri) : undefined;
              return section === "agentfl"
                ? { ...serverSettings(launch, folder), ...review }
                : null;
            });
          },
          didChangeConfiguration: () => this.sendSettings(),
        },
      },
    });
    this.#launch = launch;
    this.onRequest("agentfl/complete", complete);
    const questions = new Questions();
    this.onRequest(
      lsp.ShowMessageRequest.type,
      async (params) => (await questions.ask(params)) ?? null,
    );
    this.onNotification("agentfl/withdrawQuestion", ({ message }: { message: string }) =>
      questions.withdraw(message),
    );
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
    params.capabilities.experimental = {
      agentfl: true,
      agentflCompact: true,
      // VS Code shows the diagnostic above the hover, in one small box.
      agentflStackedHover: true,
      agentflModelSetUp: "Set Up Model",
    };
    // The status bar item shows progress already.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}
