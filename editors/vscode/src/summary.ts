import {
  buildFailed,
  faultCount,
  isBusy,
  mayTrace,
  nameOf,
  type State,
  type Update,
} from "./protocol.ts";
import { count, line, withoutIcons } from "./text.ts";

const activities: Partial<Record<State, string>> = {
  testing: "running tests",
  tracing: "tracing tests",
  reviewing: "reviewing suspects",
};

/** What the status bar says, or undefined while it should say nothing. */
export function summarize(updates: Update[]): { text: string; tooltip: string } | undefined {
  const busy = updates.find(({ state }) => isBusy(state));
  if (busy) {
    const { state, message = "" } = busy;
    // A spinner alone would not tell a model that hangs from one that works.
    const activity = message.startsWith("Waiting for ") ? withoutIcons(message) : activities[state];
    return { text: `$(loading~spin) AgentFL: ${activity ?? state}`, tooltip: line(message) };
  }
  const failed = updates.find(({ state }) => state === "failed");
  if (failed) return { text: "$(warning) AgentFL", tooltip: line(failed.message ?? "", 1000) };
  const broken = updates.find(buildFailed);
  if (broken) {
    const tooltip = `AgentFL: ${headline(broken)} Click to see why.`;
    return { text: "$(error) AgentFL: build failed", tooltip };
  }

  const red = updates.filter((update) => faultCount([update]) > 0 || crashed(update));
  if (red.length === 0) return undefined;
  const tooltip = `AgentFL: ${red.map(headline).join(" ")} Click to see the suspects.`;
  const notes = [red.some(crashed) && "a test crashed", red.some(mayTrace) && "not traced"];
  const note = notes.filter(Boolean).join(", ");
  return { text: `$(target) ${subject(red)}${note && ` (${note})`}`, tooltip };
}

function crashed({ result }: Update): boolean {
  return result?.status === "crashed";
}

function subject(updates: Update[]): string {
  const total = faultCount(updates);
  if (total > 1) return `${total} faults`;
  const [fault] = updates.flatMap(({ result }) => result?.faults ?? []);
  const first = fault?.suspects[0];
  if (first && !fault.guess) return `Suspect: ${withoutIcons(line(nameOf(first), 40))}`;
  const failed = updates.reduce((sum, { result }) => sum + (result?.tests.failed ?? 0), 0);
  return failed > 0 ? count(failed, "failed test") : "AgentFL";
}

function headline({ result }: Update): string {
  return `${line(result?.headline ?? count(result?.tests.failed ?? 0, "failed test"))}.`;
}

/** What a reader must know before the rows of the Suspects view, if anything. */
export function caveat(updates: Update[]): string | undefined {
  const update = updates.find(buildFailed) ?? updates.find(crashed);
  if (!update) return undefined;
  const stale = buildFailed(update) && faultCount([update]) > 0;
  return headline(update) + (stale ? " The suspects are from before the build broke." : "");
}
