// Tells VS Code's coding agents of `agentfl-lsp mcp`.
import * as vscode from "vscode";
import type { Server } from "./server.ts";
import { launchSettings, userSetting } from "./settings.ts";

/** These came in VS Code 1.101, after the oldest that we run in, and so after its types. */
interface Mcp {
  McpStdioServerDefinition?: new (
    label: string,
    command: string,
    args: string[],
    env: Record<string, string>,
    version: string,
  ) => { cwd?: vscode.Uri };
  lm: {
    registerMcpServerDefinitionProvider?: (id: string, provider: object) => vscode.Disposable;
  };
}

/** The user's settings about running tests hold for agents too. */
function flags(): string[] {
  const buildArgs = userSetting("buildArgs");
  const budget = Number(userSetting("budget"));
  return [
    ...(userSetting("rerun") === "never" ? ["--rerun=never"] : []),
    ...(userSetting("prove") === false ? ["--prove=off"] : []),
    ...(userSetting("integrationTests") === true ? ["--integration-tests"] : []),
    ...(userSetting("buildTool") === "installed" ? ["--build-tool=installed"] : []),
    ...(budget > 0 ? [`--budget=${budget}s`] : []),
    ...(Array.isArray(buildArgs) ? buildArgs.map((arg) => `--build-arg=${String(arg)}`) : []),
  ];
}

export function offerTools(
  server: Server,
  extension: vscode.Extension<unknown>,
): vscode.Disposable {
  const { McpStdioServerDefinition: Definition, lm } = vscode as Mcp;
  if (!Definition || !lm.registerMcpServerDefinitionProvider) return vscode.Disposable.from();
  const { version } = extension.packageJSON as { version: string };
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("agentfl")) changed.fire();
    }),
    lm.registerMcpServerDefinitionProvider("agentfl", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: async () => {
        if (userSetting("mcp") === false) return [];
        const program = await server.program(launchSettings().serverPath);
        const definition = new Definition("AgentFL", program, ["mcp", ...flags()], {}, version);
        // An agent that names no folder means this one.
        definition.cwd = vscode.workspace.workspaceFolders?.[0]?.uri;
        return [definition];
      },
    }),
  );
}
