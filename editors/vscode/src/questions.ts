import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import type { MessageActionItem, ShowMessageRequestParams } from "vscode-languageclient/node";

type Answer = MessageActionItem | undefined;

interface Question {
  show: () => Thenable<Answer>;
  answer: Thenable<Answer>;
  twin?: Thenable<Answer>;
}

/** How long VS Code may take to replace a notification. */
const replaceMs = 5000;

/** The server's questions that are on screen, which it can take back. */
export class Questions {
  readonly #open = new Map<string, Question>();

  async ask({ message, actions = [] }: ShowMessageRequestParams): Promise<Answer> {
    const show = () => vscode.window.showInformationMessage(message, ...actions);
    const question: Question = { show, answer: show() };
    this.#open.set(message, question);
    const answer = await question.answer;
    if (this.#open.get(message) === question) this.#open.delete(message);
    return answer ?? question.twin;
  }

  /**
   * No API closes a notification. But an equal one replaces it and stands first in the list,
   * where a command can clear it and leave the others alone.
   */
  async withdraw(message: string): Promise<void> {
    const question = this.#open.get(message);
    if (!question || question.twin) return;
    question.twin = question.show();
    const replaced = question.answer.then((answer) => answer === undefined);
    if (!(await Promise.race([replaced, setTimeout(replaceMs, false)]))) return;
    for (const command of [
      "notifications.showList",
      "notification.clear",
      "notifications.hideList",
    ]) {
      await vscode.commands.executeCommand(command);
    }
  }
}
