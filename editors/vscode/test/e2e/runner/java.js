// Stands in for Test Runner for Java and the Java debugger, which no package registry has. It makes
// the launch configuration that the first does, and starts Eclipse's real runner as the second does.
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as net from "node:net";
import * as path from "node:path";
import * as vscode from "vscode";

/**
 * @typedef {object} Launch
 * @property {string} cwd
 * @property {string} mainClass
 * @property {string[]} classPaths
 * @property {string[]} vmArgs
 * @property {string[]} args
 * @property {boolean} noDebug
 */

/** @implements {vscode.DebugAdapter} */
class Adapter extends vscode.Disposable {
  /** @type {vscode.EventEmitter<vscode.DebugProtocolMessage>} */
  #sent = new vscode.EventEmitter();
  onDidSendMessage = this.#sent.event;

  constructor() {
    super(() => {
      this.#sent.dispose();
    });
  }

  /** @param {{ seq: number, command: string, arguments: Launch }} request */
  handleMessage({ seq, command, arguments: launch }) {
    this.#sent.fire({ type: "response", request_seq: seq, command, success: true, body: {} });
    if (command !== "launch") return;
    const debug = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";
    const options = [...(launch.noDebug ? [] : [debug]), ...launch.vmArgs];
    const classPath = launch.classPaths.join(path.delimiter);
    const args = [...options, "-cp", classPath, launch.mainClass, ...launch.args];
    spawn("java", args, { cwd: launch.cwd, stdio: "ignore" }).on("exit", (code) => {
      fs.appendFileSync(process.env.RUNNER_LOG ?? "", `${JSON.stringify({ code, options })}\n`);
      this.#sent.fire({ type: "event", event: "terminated" });
    });
  }
}

/** @param {boolean} noDebug */
async function runTest(noDebug) {
  const folder = vscode.workspace.workspaceFolders?.[0];
  const results = net.createServer((socket) => socket.resume().on("end", () => results.close()));
  await once(results.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {net.AddressInfo} */ (results.address());
  await vscode.debug.startDebugging(folder, {
    name: "Launch Java Tests - appliesCoupon",
    type: "java",
    request: "launch",
    cwd: folder?.uri.fsPath,
    mainClass: "org.eclipse.jdt.internal.junit.runner.RemoteTestRunner",
    classPaths: process.env.RUNNER_CLASS_PATH?.split(path.delimiter),
    vmArgs: ["-ea"],
    args: [
      ...["-version", "3", "-host", "127.0.0.1", "-port", String(port)],
      ...["-testLoaderClass", "org.eclipse.jdt.internal.junit5.runner.JUnit5TestLoader"],
      ...["-loaderpluginname", "org.eclipse.jdt.junit5.runtime"],
      ...["-test", "shop.CartTest:appliesCoupon"],
    ],
    noDebug,
    internalConsoleOptions: "neverOpen",
  });
}

export function registerJava() {
  vscode.debug.registerDebugAdapterDescriptorFactory("java", {
    createDebugAdapterDescriptor: () => new vscode.DebugAdapterInlineImplementation(new Adapter()),
  });
  vscode.commands.registerCommand("runner.run", () => runTest(true));
  vscode.commands.registerCommand("runner.debug", () => runTest(false));
}
