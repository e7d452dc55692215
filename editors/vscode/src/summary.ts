import { faultCount, isBusy, nameOf, type State, type Update } from "./protocol.ts";
import { count, line, withoutIcons } from "./text.ts";

const activities: Partial<Record<State, string>> = {
  testing: "running tests",
  tracing: "tracing tests",
  reviewing: "reviewing suspects",
};

/** What the status bar says, or undefined while it should say nothing. */
export function summarize(updates: Update[]): { text: string; tooltip: string } | undefined {
  const faults = updates.flatMap(({ result }) => result?.faults ?? []);
  const busy = updates.find(({ state }) => isBusy(state));
  if (busy) {
    const text = `$(loading~spin) AgentFL: ${activities[busy.state] ?? busy.state}`;
    return { text, tooltip: line(busy.message ?? "") };
  }
  const failed = updates.find(({ state }) => state === "failed");
  if (failed) return { text: "$(warning) AgentFL", tooltip: line(failed.message ?? "", 1000) };

  const [fault] = faults;
  if (!fault) return undefined;
  const failedTests = updates.reduce((sum, { result }) => sum + (result?.tests.failed ?? 0), 0);
  const tests = count(failedTests, "failed test");
  const tooltip = `AgentFL: ${tests}. Click to see the suspects.`;
  const total = faultCount(updates);
  if (total > 1) return { text: `$(target) ${total} faults`, tooltip };
  const [first] = fault.suspects;
  if (!first || fault.guess) return { text: `$(target) ${tests}`, tooltip };
  const name = line(nameOf(first), 40);
  return { text: `$(target) Suspect: ${withoutIcons(name)}`, tooltip };
}
