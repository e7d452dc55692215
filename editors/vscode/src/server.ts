import * as fs from "node:fs/promises";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { Client } from "./client.ts";
import type { Status, Update } from "./protocol.ts";
import type { Results } from "./results.ts";
import { keyName, launchSettings } from "./settings.ts";
import { withoutLinks } from "./text.ts";

/** The server ends the builds that it started before it answers a shutdown. */
const stopTimeoutMs = 10_000;

/** Keeps one server process running with the user's present settings and key. */
export class Server {
  readonly #context: vscode.ExtensionContext;
  readonly #results: Results;
  readonly #log: vscode.LogOutputChannel;
  #client?: Client;
  /** What the present process was started with. */
  #startedWith?: string;
  /** Starts and stops take turns. */
  #turn = Promise.resolve();

  constructor(context: vscode.ExtensionContext, results: Results, log: vscode.LogOutputChannel) {
    this.#context = context;
    this.#results = results;
    this.#log = log;
  }

  /** Starts the server, or tells it the settings. A new path, model or key replaces it. */
  refresh(): Promise<void> {
    return this.#inTurn(() => this.#refresh());
  }

  restart(): Promise<void> {
    void this.stop();
    return this.refresh();
  }

  stop(): Promise<void> {
    return this.#inTurn(() => this.#stop());
  }

  /** Stops the server for the length of a change, so that none runs with half of it. */
  whileStopped(change: () => Promise<void>): Promise<void> {
    void this.stop();
    void this.#inTurn(change);
    return this.refresh();
  }

  /** Runs one of the server's commands, and first starts the server if it is down. */
  async execute(command: string, argument?: object): Promise<unknown> {
    await this.#turn;
    if (!this.#client || this.#client.state === lsp.State.Stopped) await this.restart();
    return this.#client?.sendRequest(lsp.ExecuteCommandRequest.type, {
      command,
      arguments: argument ? [argument] : [],
    });
  }

  #inTurn(step: () => Promise<void>): Promise<void> {
    this.#turn = this.#turn.then(step).catch((error: unknown) => {
      this.#log.error(String(error));
      void showError(error);
    });
    return this.#turn;
  }

  async #refresh(): Promise<void> {
    const launch = launchSettings();
    // Reading a secret can make the system ask to unlock a keyring, so only a model does it.
    const key = launch.model ? await this.#context.secrets.get(keyName(launch.baseUrl)) : undefined;
    const startedWith = JSON.stringify([launch, key]);
    if (startedWith === this.#startedWith) return this.#client?.sendSettings();
    await this.#stop();
    this.#startedWith = startedWith;

    const command = await this.program(launch.serverPath);
    const env = key ? { ...process.env, AGENTFL_API_KEY: key } : process.env;
    // Outside the workspace, which then can neither supply a program nor be locked by this one.
    const options = { cwd: os.homedir(), env };
    const client = new Client(
      { command, args: ["serve"], options },
      launch,
      this.#log,
      this.#context.languageModelAccessInformation,
    );
    client.onNotification("agentfl/result", (update: Update) => {
      this.#results.set(update);
    });
    client.onNotification("agentfl/status", (status: Status) => {
      this.#results.setStatus(status);
    });
    client.onDidChangeState(({ newState }) => {
      const running = newState === lsp.State.Running;
      void vscode.commands.executeCommand("setContext", "agentfl.running", running);
      if (!running) this.#results.forget();
    });
    await client.start();
    this.#client = client;
  }

  async #stop(): Promise<void> {
    const client = this.#client;
    this.#client = undefined;
    this.#startedWith = undefined;
    await client?.dispose(stopTimeoutMs).catch((error: unknown) => {
      this.#log.warn(`The server did not stop in good order: ${String(error)}`);
    });
  }

  /** The path of the server's program. */
  async program(serverPath: string): Promise<string> {
    if (serverPath && !path.isAbsolute(serverPath)) {
      throw new Error(`agentfl.serverPath must be an absolute path, and is ${serverPath}.`);
    }
    const name = process.platform === "win32" ? "agentfl-lsp.exe" : "agentfl-lsp";
    const program = serverPath || this.#context.asAbsolutePath(path.join("dist", name));
    await fs.access(program, fs.constants.X_OK).catch((cause: unknown) => {
      const remedy = serverPath ? "Correct or empty agentfl.serverPath" : "Reinstall the extension";
      throw new Error(`There is no program to run at ${program}. ${remedy}.`, { cause });
    });
    return program;
  }
}

export async function showError(error: unknown): Promise<void> {
  const message = withoutLinks(error instanceof Error ? error.message : String(error));
  if (await vscode.window.showErrorMessage(`AgentFL: ${message}`, "Show Log")) {
    await vscode.commands.executeCommand("agentfl.showLog");
  }
}
