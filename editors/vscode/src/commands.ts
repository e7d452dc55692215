import * as vscode from "vscode";
import { Explanation } from "./explanation.ts";
import { chooseModel } from "./lm.ts";
import { openCommand } from "./markdown.ts";
import { setUpModel } from "./model.ts";
import { goTo, placeOf, Stepper, type Place } from "./navigation.ts";
import { PatchView } from "./patch.ts";
import type { Results } from "./results.ts";
import { showError, type Server } from "./server.ts";
import { Row } from "./view.ts";

export function registerCommands(
  secrets: vscode.SecretStorage,
  server: Server,
  results: Results,
  log: vscode.LogOutputChannel,
): vscode.Disposable {
  const explanation = new Explanation(server, results);
  const patch = new PatchView(server);
  const stepper = new Stepper(results);

  /** The suspect that a command is about: a row's, a lens's, or the one around the cursor. */
  async function target(argument: unknown): Promise<Place | undefined> {
    if (argument instanceof Object && "uri" in argument && "position" in argument) {
      return argument as Place;
    }
    const mark = argument instanceof Row ? argument.mark : stepper.current;
    if (mark) stepper.visit(mark);
    return mark && placeOf(mark);
  }

  const handlers: Record<string, (...args: unknown[]) => unknown> = {
    "agentfl.runTests": async (argument) => {
      if (vscode.workspace.getConfiguration("testing").get<boolean>("saveBeforeTest")) {
        await vscode.workspace.saveAll(false);
      }
      await server.execute("agentfl.runTests", folderOf(argument));
    },
    "agentfl.explain": async (argument) => explanation.show(await target(argument)),
    "agentfl.review": async (argument) => {
      const place = await target(argument);
      const model = await chooseModel();
      if (model) await server.execute("agentfl.review", { ...place, model });
    },
    "agentfl.showFix": async (argument) => patch.show(await target(argument)),
    "agentfl.applyFix": async (argument) => patch.apply(await target(argument)),
    "agentfl.dismiss": async (argument) => {
      const place = await target(argument);
      if (place) await server.execute("agentfl.dismiss", place);
      else void vscode.window.showInformationMessage("Put the cursor in a suspect to dismiss it.");
    },
    "agentfl.show": async (argument) => {
      const place = await target(argument);
      if (place) await goTo(place);
    },
    [openCommand]: async (uri, line) => {
      if (!vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(String(uri)))) return;
      const position = { line: Math.max(Number(line) - 1, 0), character: 0 };
      await goTo({ uri: String(uri), position });
    },
    "agentfl.next": () => stepper.step(1),
    "agentfl.previous": () => stepper.step(-1),
    "agentfl.setUpModel": () => setUpModel(secrets, server),
    "agentfl.restart": () => server.restart(),
    "agentfl.showLog": () => {
      log.show();
    },
  };

  for (const name of [
    "localize",
    "trace",
    "experiment",
    "fix",
    "cancel",
    "clear",
    "askAgain",
    "showAllFaults",
  ]) {
    const command = `agentfl.${name}`;
    handlers[command] = (argument) => server.execute(command, folderOf(argument));
  }

  const commands = Object.entries(handlers).map(([name, handler]) =>
    vscode.commands.registerCommand(name, async (...args: unknown[]) => {
      try {
        await handler(...args);
      } catch (error) {
        void showError(error);
      }
    }),
  );
  return vscode.Disposable.from(explanation, patch, ...commands);
}

/** Menus pass their own context objects. Only a file or a `{folder}` narrows a command. */
function folderOf(argument: unknown): { folder: string } | undefined {
  if (argument instanceof vscode.Uri) {
    const folder = vscode.workspace.getWorkspaceFolder(argument);
    return folder && { folder: folder.uri.toString() };
  }
  if (argument instanceof Object && "folder" in argument && typeof argument.folder === "string") {
    return { folder: argument.folder };
  }
  return undefined;
}
