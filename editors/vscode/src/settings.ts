import * as vscode from "vscode";

/** Settings that only change what is read or shown, and so may come from the workspace. */
const fromAnywhere = ["top", "faults", "reports", "changes"];

/** Settings that run code or spend tokens. */
const fromUser = [
  "rerun",
  "traceRuns",
  "pipeline",
  "contextTokens",
  "tokenBudget",
  "buildArgs",
  "buildTool",
  "budget",
  "integrationTests",
  "prove",
  "values",
  "experiments",
];

/**
 * Settings that hold for the life of a server process. It is given the key of one model server,
 * so it must never be told of another.
 */
export interface Launch {
  serverPath: string;
  model: string;
  baseUrl: string;
}

/** Reads a setting that no workspace may set, whatever scope the manifest gives it. */
export function userSetting(name: string): unknown {
  const values = vscode.workspace.getConfiguration("agentfl").inspect(name);
  return values?.globalValue ?? values?.defaultValue;
}

export function launchSettings(): Launch {
  const text = (name: string) => {
    const value = userSetting(name);
    return typeof value === "string" ? value.trim() : "";
  };
  return { serverPath: text("serverPath"), model: text("model"), baseUrl: text("baseUrl") };
}

/** The only settings that the server ever sees, for one folder or for the window. */
export function serverSettings(launch: Launch, folder?: vscode.Uri): Record<string, unknown> {
  const configuration = vscode.workspace.getConfiguration("agentfl", folder);
  const settings: Record<string, unknown> = { model: launch.model, baseUrl: launch.baseUrl };
  for (const name of fromUser) settings[name] = userSetting(name);
  for (const name of fromAnywhere) settings[name] = configuration.get(name);
  return settings;
}

/** Names the secret that holds a model server's key, so that no other server is sent it. */
export function keyName(baseUrl: string): string {
  return `apiKey:${baseUrl.replace(/\/+$/, "")}`;
}
