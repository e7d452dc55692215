// The parts of the `agentfl/result` notification that the extension reads. localizer/result.go
// defines the whole. Paths are relative to the folder and lines count from 1.

export type State =
  "idle" | "waiting" | "testing" | "tracing" | "reviewing" | "done" | "cancelled" | "failed";

export interface Update {
  folder: string;
  state: State;
  message?: string;
  result: Result | null;
}

export interface Result {
  tests: { total: number };
  faults: Fault[];
  warnings: string[];
}

export interface Fault {
  failedTests: FailedTest[];
  suspects: Suspect[];
}

export interface FailedTest {
  class: string;
  name: string;
  message: string;
  type?: string;
  path?: string;
  line?: number;
}

export interface Suspect {
  rank: number;
  label: string;
  path: string;
  line: number;
  /** The first byte of the name in UTF-8, from 1. */
  column: number;
  endLine: number;
  suspectLines: number[];
  confidence: number;
  facts: string[];
  /** Set once the method has been edited since the run. */
  changed?: boolean;
}

/** Waiting does not count: it lasts as long as the user's build, or their silence at a question. */
export function isBusy(state: State): boolean {
  return ["testing", "tracing", "reviewing"].includes(state);
}

/** Whether the evidence singles out no suspect. The rule is that of Fault.IsGuess. */
export function isGuess(fault: Fault): boolean {
  const confidence = fault.suspects[0]?.confidence ?? 0;
  return confidence > 0 && (confidence < 0.25 || fault.suspects[1]?.confidence === confidence);
}

/** The suspect's label without its parameters. */
export function nameOf(suspect: Suspect): string {
  return suspect.label.replace(/\([^(]*\)$/, "");
}

export type Grade = "first" | "likely" | "other";

/** How strongly to mark a suspect. A guess does not get the strongest mark. */
export function grade(fault: Fault, suspect: Suspect): Grade {
  if (suspect.rank === 1 && !isGuess(fault)) return "first";
  return suspect.rank <= 3 ? "likely" : "other";
}
