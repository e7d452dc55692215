import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { startsTests, withOption } from "./jvm.ts";
import type { Server } from "./server.ts";

/** After this a run starts without the tracer. The server may be waiting for the user's answer. */
const patienceMs = 45_000;

/** Adds the tracer to the tests that Test Runner for Java starts. Its plain runs are debug sessions too. */
export function traceLaunches(server: Server, log: vscode.LogOutputChannel): vscode.Disposable {
  return vscode.debug.registerDebugConfigurationProvider("java", {
    async resolveDebugConfiguration(folder, configuration, token) {
      const cwd: unknown = configuration.cwd;
      const place = folder?.uri ?? (typeof cwd === "string" ? vscode.Uri.file(cwd) : undefined);
      if (!startsTests(configuration)) return configuration;
      const done = new AbortController();
      const cancelled = token?.onCancellationRequested(() => {
        done.abort();
      });
      try {
        const answer = (await Promise.race([
          server.execute("agentfl.jvmOption", { uri: place?.toString() }),
          setTimeout(patienceMs, null, { signal: done.signal }),
        ])) as { option: string } | null | undefined;
        if (answer) configuration.vmArgs = withOption(configuration.vmArgs, answer.option);
      } catch (error) {
        log.warn(`The tests start without the tracer: ${String(error)}`);
      } finally {
        done.abort();
        cancelled?.dispose();
      }
      return configuration;
    },
  });
}
