// Stands in for an extension that brings a model. The scripted server at CHAT_URL writes the answers.
import * as vscode from "vscode";

export function activate() {
  vscode.lm.registerLanguageModelChatProvider("scripted", {
    provideLanguageModelChatInformation: () => [
      {
        id: "one",
        name: "Scripted One",
        family: "scripted",
        version: "1",
        maxInputTokens: 128_000,
        maxOutputTokens: 8000,
        capabilities: { toolCalling: true },
      },
    ],
    provideTokenCount: () => Promise.resolve(1),
    async provideLanguageModelChatResponse(_model, messages, { tools, toolMode }, progress) {
      if (tools?.length !== 1 || toolMode !== vscode.LanguageModelChatToolMode.Required) {
        throw new Error("nothing asks for the shape of the answer");
      }
      const [{ name, inputSchema }] = tools;
      const response = await fetch(`${process.env.CHAT_URL}/editor/v1/chat/completions`, {
        method: "POST",
        body: JSON.stringify({
          messages: messages.map(({ content }) => ({ role: "user", content: content[0].value })),
          response_format: { type: "json_schema", json_schema: { name, schema: inputSchema } },
        }),
      });
      const { choices } = await response.json();
      const input = JSON.parse(choices[0].message.content);
      progress.report(new vscode.LanguageModelToolCallPart("call", name, input));
    },
  });
}
