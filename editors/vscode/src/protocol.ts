// The parts of the `agentfl/result` notification that the extension reads. localizer/result.go
// defines the whole. Paths are relative to the folder and lines count from 1.

export type State =
  "idle" | "waiting" | "testing" | "tracing" | "reviewing" | "done" | "cancelled" | "failed";

/** `agentfl/status`: the result is as it was. */
export interface Status {
  folder: string;
  state: State;
  message?: string;
}

export interface Update extends Status {
  result: Result | null;
}

export interface Result {
  /** The newest thing known. An older server sends neither this nor the headline. */
  status?: "failing" | "passing" | "buildFailed" | "crashed";
  headline?: string;
  buildErrors?: BuildError[];
  tests: { total: number; failed: number };
  faults: Fault[];
  /** The number of smaller faults that are not shown. */
  moreFaults?: number;
  warnings: string[];
  /** Recent edits that nothing ties to a failure. The line is 0 for a whole file. */
  alsoChanged?: { label: string; path: string; line: number }[];
}

export interface BuildError {
  path?: string;
  line?: number;
  message: string;
}

export interface Fault {
  failedTests: FailedTest[];
  /** The number of failed tests beyond those listed. */
  moreFailedTests?: number;
  /** Whether the evidence singles out no suspect. */
  guess: boolean;
  /** Whether it was ranked without a trace. */
  untraced?: boolean;
  /** The number of suspects that the user has ruled out. */
  dismissed?: number;
  suspects: Suspect[];
  /** The chance that the cause is none of the suspects. */
  unexplained?: number;
  /** The change that made its tests pass. */
  proof?: { kind: "undo" | "patch" };
  rootCause?: { type: string; message: string };
}

export interface FailedTest {
  name: string;
  /** Names the test for a reader. An older server sends none. */
  label?: string;
  message: string;
  type?: string;
  path?: string;
  line?: number;
  /** Whether its JVM ended while it ran. */
  crashed?: boolean;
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
  kind?: "method" | "field" | "class" | "resource" | "build";
  /** The first changed lines of its recent edit. */
  editLines?: string[];
  /** The values to show beside its lines. */
  inline?: { line: number; text: string }[];
  confidence: number;
  facts: string[];
  /** Set once it has been edited since the run. */
  changed?: boolean;
}

/** Waiting does not count: it lasts as long as the user's build, or their silence at a question. */
export function isBusy(state: State): boolean {
  return ["testing", "tracing", "reviewing"].includes(state);
}

export function buildFailed({ result }: Update): boolean {
  return result?.status === "buildFailed";
}

/** Whether a fault lacks a trace that is not on its way, and could get one. */
export function mayTrace(update: Update): boolean {
  const untraced = update.result?.faults.some((fault) => fault.untraced) ?? false;
  return untraced && !buildFailed(update) && !["testing", "tracing"].includes(update.state);
}

/** How many tests a fault has, listed or not. */
export function failedCount(fault: Fault): number {
  return fault.failedTests.length + (fault.moreFailedTests ?? 0);
}

/** How many faults there are, shown or not. */
export function faultCount(updates: Update[]): number {
  return updates.reduce(
    (sum, { result }) => sum + (result?.faults.length ?? 0) + (result?.moreFaults ?? 0),
    0,
  );
}

/** Whether it is a place in a resource or a build file, whose label may quote its line. */
export function inFile({ kind }: Suspect): boolean {
  return kind === "resource" || kind === "build";
}

/** The suspect's label without its parameters. */
export function nameOf(suspect: Suspect): string {
  if (inFile(suspect)) return suspect.label;
  return suspect.label.replace(/\([^(]*\)$/, "");
}

export type Grade = "first" | "likely" | "other";

/** How strongly to mark a suspect. A guess does not get the strongest mark. */
export function grade(fault: Fault, suspect: Suspect): Grade {
  if (suspect.rank === 1 && !fault.guess) return "first";
  return suspect.rank <= 3 ? "likely" : "other";
}
