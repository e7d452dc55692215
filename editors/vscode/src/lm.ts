// Lends VS Code's own language models to the server's agents.
import * as vscode from "vscode";
import { userSetting } from "./settings.ts";

/** A model as the server is told of it. */
export interface Lent {
  id: string;
  name: string;
  contextTokens: number;
}

/** `agentfl/complete`: one question of an agent. */
interface Prompt {
  model: string;
  system: string;
  messages: { role: "user" | "assistant"; text: string }[];
  schema: object;
  schemaName: string;
}

/** The agents' prompts fit in no less. */
const leastContext = 4000;

/** Tools came after the oldest VS Code that we run in, and so after its types. */
interface Tools {
  LanguageModelChatToolMode?: { Required: number };
}

const idOf = (model: vscode.LanguageModelChat): string => `${model.vendor}/${model.id}`;

function lent(model: vscode.LanguageModelChat): Lent {
  return { id: idOf(model), name: model.name, contextTokens: model.maxInputTokens };
}

async function usableModels(): Promise<vscode.LanguageModelChat[]> {
  const models = await vscode.lm.selectChatModels();
  return models.filter((model) => model.maxInputTokens >= leastContext);
}

/** A model that was chosen and is gone is not replaced: its text would go to another vendor. */
function chosen(models: vscode.LanguageModelChat[]): vscode.LanguageModelChat | undefined {
  const id = userSetting("editorModel");
  if (id) return models.find((model) => idOf(model) === id);
  return models.length === 1 ? models[0] : undefined;
}

/** The model for a click. It asks only if there is a choice that the user has not made. */
export async function chooseModel(): Promise<Lent | undefined> {
  const models = await usableModels();
  if (models.length === 0) {
    const message =
      "VS Code has no language model. Sign in to one, such as GitHub Copilot, or name a server.";
    void vscode.window.showInformationMessage(message, "Set Up Model…").then((choice) => {
      if (choice) void vscode.commands.executeCommand("agentfl.setUpModel");
    });
    return undefined;
  }
  const known = chosen(models);
  if (known) return lent(known);
  const picked = await vscode.window.showQuickPick(
    models.map((model) => ({ label: model.name, description: idOf(model), model })),
    { title: "Ask a Model", placeHolder: "Failed tests and the suspects' text are sent to it" },
  );
  if (!picked) return undefined;
  await vscode.workspace
    .getConfiguration("agentfl")
    .update("editorModel", picked.description, vscode.ConfigurationTarget.Global);
  return lent(picked.model);
}

/** The server's settings about these models. Without a click, only one with consent is named. */
export async function reviewSettings(
  access: vscode.LanguageModelAccessInformation,
): Promise<{ offerReview: boolean; editorModel?: Lent }> {
  const review = userSetting("review");
  const model = review === "always" ? chosen(await usableModels()) : undefined;
  const allowed = model !== undefined && access.canSendRequest(model) === true;
  return { offerReview: review !== "never", editorModel: allowed ? lent(model) : undefined };
}

/** Answers `agentfl/complete`. After a refusal the server asks no more. */
export async function complete(
  prompt: Prompt,
  token: vscode.CancellationToken,
): Promise<{ text: string } | { refused: string }> {
  const model = (await usableModels()).find((model) => idOf(model) === prompt.model);
  if (!model) return { refused: `VS Code no longer has ${prompt.model}` };
  try {
    return { text: await ask(model, prompt, token) };
  } catch (error) {
    const final = ["NoPermissions", "Blocked", "NotFound"];
    if (error instanceof vscode.LanguageModelError && final.includes(error.code)) {
      return { refused: error.message || error.code };
    }
    throw error;
  }
}

/** There is no system role and no schema, so the role leads the text, and one tool takes the answer. */
async function ask(
  model: vscode.LanguageModelChat,
  { system, messages, schema, schemaName }: Prompt,
  token: vscode.CancellationToken,
): Promise<string> {
  const turns = messages.map(({ role, text }, i) =>
    role === "assistant"
      ? vscode.LanguageModelChatMessage.Assistant(text)
      : vscode.LanguageModelChatMessage.User(i === 0 ? `${system}\n\n${text}` : text),
  );
  const plain = { justification: "AgentFL's agents review the suspects of your failed tests." };
  const toolMode = (vscode as Tools).LanguageModelChatToolMode?.Required;
  const tools = [{ name: schemaName, description: "Takes your answer.", inputSchema: schema }];
  const withTool = { ...plain, tools, toolMode };
  if (toolMode === undefined) return read(await model.sendRequest(turns, plain, token));
  try {
    return await read(await model.sendRequest(turns, withTool, token));
  } catch (error) {
    // VS Code does not tell which models take tools. The prompt describes the answer in words too.
    if (!(error instanceof Error) || !/\btool/i.test(error.message)) throw error;
    return read(await model.sendRequest(turns, plain, token));
  }
}

/** Returns the input of the first tool call as JSON, or else the text. */
async function read(response: vscode.LanguageModelChatResponse): Promise<string> {
  const parts = (response as { stream?: AsyncIterable<unknown> }).stream ?? response.text;
  let text = "";
  for await (const part of parts) {
    if (typeof part === "string") text += part;
    else if (typeof part !== "object" || part === null) continue;
    else if ("callId" in part && "input" in part) return JSON.stringify(part.input);
    else if ("value" in part && typeof part.value === "string") text += part.value;
  }
  return text;
}
