import * as vscode from "vscode";
import { whyUnreachable } from "./reach.ts";
import type { Server } from "./server.ts";
import { keyName, launchSettings } from "./settings.ts";
import { withoutLinks } from "./text.ts";

const title = "Set Up Model";

const servers = [
  { label: "Ollama on this machine", description: "http://localhost:11434/v1" },
  { label: "OpenAI", description: "https://api.openai.com/v1" },
];
const other = { label: "Another OpenAI-compatible server…" };
const none = { label: "No model", description: "Rank from evidence alone, and forget the key" };

/** Asks for a server, a model and a key. Nothing changes unless all three are answered. */
export async function setUpModel(secrets: vscode.SecretStorage, server: Server): Promise<void> {
  const before = launchSettings();
  const choice = await vscode.window.showQuickPick([...servers, other, none], {
    title,
    placeHolder: "Failed tests and the text of the suspects are sent to this server",
    ignoreFocusOut: true,
  });
  if (!choice) return;
  if (choice === none) {
    await server.whileStopped(async () => {
      await save("", "");
      await secrets.delete(keyName(before.baseUrl));
    });
    return;
  }

  const baseUrl = await confirmUrl(
    servers.find((known) => known === choice)?.description ?? (await askUrl(before.baseUrl)),
  );
  if (!baseUrl) return;
  const model = await ask({
    prompt: "The model's name, as the server knows it",
    value: baseUrl === before.baseUrl ? before.model : "",
    validateInput: (name) => (name.trim() ? undefined : "Enter a name."),
  });
  if (!model) return;
  const key = await ask({
    prompt: "The API key, if the server needs one. It is kept in VS Code's secret storage.",
    value: await secrets.get(keyName(baseUrl)),
    password: true,
  });
  if (key === undefined) return;

  await server.whileStopped(async () => {
    await (key ? secrets.store(keyName(baseUrl), key) : secrets.delete(keyName(baseUrl)));
    await save(model, baseUrl);
  });
  vscode.window.setStatusBarMessage("$(check) AgentFL: the model is set", 5000);
}

function askUrl(value: string): Promise<string | undefined> {
  const prompt = "The server's base URL, which usually ends in /v1";
  return ask({ prompt, value, validateInput: checkUrl });
}

/** Returns an address at which a server answers, or on which the user insists. */
async function confirmUrl(url: string | undefined): Promise<string | undefined> {
  if (!url) return undefined;
  const { origin } = new URL(url);
  const progress = {
    location: vscode.ProgressLocation.Notification,
    title: withoutLinks(`AgentFL: trying ${origin}`),
  };
  const problem = await vscode.window.withProgress(progress, () => whyUnreachable(url));
  if (!problem) return url;
  const [again, correct, insist] = ["Try again", "Change the address", "Use it anyway"];
  const choice = await vscode.window.showQuickPick([again, correct, insist], {
    title: `No server answers at ${origin}: ${problem}`,
    placeHolder: "Start the server and try again, or change the address",
    ignoreFocusOut: true,
  });
  if (choice === insist) return url;
  return choice && confirmUrl(choice === again ? url : await askUrl(url));
}

async function ask(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ title, ignoreFocusOut: true, ...options }))?.trim();
}

function checkUrl(text: string): string | undefined {
  if (!/^https?:\/\//.test(text.trim()) || !URL.canParse(text)) {
    return "Enter a URL that starts with http:// or https://.";
  }
  const { username, password } = new URL(text);
  return username || password ? "Leave the key out of the URL: it is asked for later." : undefined;
}

/** The model goes first and comes last, so that no window pairs it with the wrong server. */
async function save(model: string, baseUrl: string): Promise<void> {
  const settings = vscode.workspace.getConfiguration("agentfl");
  await settings.update("model", undefined, vscode.ConfigurationTarget.Global);
  await settings.update("baseUrl", baseUrl || undefined, vscode.ConfigurationTarget.Global);
  await settings.update("model", model || undefined, vscode.ConfigurationTarget.Global);
}
