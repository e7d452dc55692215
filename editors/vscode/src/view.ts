import * as path from "node:path";
import * as vscode from "vscode";
import {
  failedCount,
  faultCount,
  grade,
  inFile,
  mayTrace,
  nameOf,
  type FailedTest,
  type Update,
} from "./protocol.ts";
import { marksOf, type FolderFault, type Mark, type Results } from "./results.ts";
import { caveat } from "./summary.ts";
import { count, line, percent } from "./text.ts";

/** A row of the Suspects view. Labels and tooltips are plain strings, never Markdown. */
export class Row extends vscode.TreeItem {
  children: Row[] = [];
  mark?: Mark;
}

/** Fills the Suspects view: each fault, its suspects and its failed tests. */
export function showSuspects(results: Results): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  const view = vscode.window.createTreeView<Row>("agentfl.suspects", {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => row?.children ?? rows(results),
    },
  });
  const subscription = results.onDidChange(() => {
    const { busy, updates } = results;
    const notable = busy ?? updates.find(({ state }) => state === "failed" || state === "waiting");
    const step = notable && !isQuestion(notable) ? line(notable.message ?? "", 1000) : undefined;
    view.message = [step, caveat(updates)].filter(Boolean).join("\n") || undefined;
    const faults = faultCount(updates);
    view.badge = { value: faults, tooltip: count(faults, "fault") };
    changed.fire(undefined);
  });
  return vscode.Disposable.from(view, changed, subscription);
}

function isQuestion({ state, message = "" }: Update): boolean {
  return state === "waiting" && message.endsWith("?");
}

/** Leads back to the server's question, which VS Code soon moves out of sight. */
function questionRow(): Row {
  const row = new Row("Allow re-running the tests?");
  row.tooltip = "Traces of the tests make the ranking more precise. Click to answer.";
  row.iconPath = new vscode.ThemeIcon("question");
  row.command = { title: "Answer", command: "notifications.showList" };
  return row;
}

function traceRow({ folder }: Update): Row {
  const row = new Row("Weak ranking: trace the tests");
  row.tooltip = "Not traced, so this ranking is weak. Click to re-run the failed tests once.";
  row.iconPath = new vscode.ThemeIcon("debug-rerun");
  row.command = { title: "Trace", command: "agentfl.trace", arguments: [{ folder }] };
  return row;
}

function buildErrorRows({ folder, result }: Update): Row[] {
  return (result?.buildErrors ?? []).map((error) => {
    const place = [path.posix.basename(error.path ?? ""), error.line].filter(Boolean).join(":");
    const row = new Row(line(place || error.message));
    if (place) row.description = line(error.message);
    row.tooltip = line(error.message, 2000);
    row.iconPath = new vscode.ThemeIcon("error", new vscode.ThemeColor("errorForeground"));
    row.command = opener(vscode.Uri.parse(folder), error);
    return row;
  });
}

function opener(
  folder: vscode.Uri,
  place: { path?: string; line?: number },
): vscode.Command | undefined {
  if (!place.path) return undefined;
  const at = new vscode.Position((place.line ?? 1) - 1, 0);
  return {
    title: "Open",
    command: "vscode.open",
    arguments: [vscode.Uri.joinPath(folder, place.path), { selection: new vscode.Range(at, at) }],
  };
}

/** Counts the faults that are not shown. It stands first, as the open faults fill the view. */
function moreFaultsRow(more: number): Row {
  const row = new Row(count(more, "more fault"));
  row.description = "show all";
  row.tooltip = "Only the faults with the most failed tests are shown. Click to show all.";
  row.iconPath = new vscode.ThemeIcon("ellipsis");
  row.command = { title: "Show All Faults", command: "agentfl.showAllFaults" };
  return row;
}

function rows(results: Results): Row[] {
  const top = results.faults.map(faultRow);
  const more = faultCount(results.updates) - top.length;
  if (more > 0) top.unshift(moreFaultsRow(more));
  top.unshift(...results.updates.filter(mayTrace).map(traceRow));
  if (results.updates.some(isQuestion)) top.unshift(questionRow());
  top.unshift(...results.updates.flatMap(buildErrorRows));
  const warnings = results.updates.flatMap(({ result }) => result?.warnings ?? []).map(warningRow);
  top.push(...results.updates.flatMap(alsoChangedRows));
  if (warnings.length <= 1) return [...top, ...warnings];
  const group = parent(count(warnings.length, "warning"), "warnings", warnings, false);
  group.iconPath = new vscode.ThemeIcon("warning");
  return [...top, group];
}

/** The chance of a cause outside the list from which the view says so. */
const doubtFrom = 0.25;
const shownChanges = 5;

function causeRows({ rootCause }: FolderFault): Row[] {
  if (!rootCause) return [];
  const type = rootCause.type.replace(/.*\./, "");
  const row = new Row(`Root cause: ${line(rootCause.message || type)}`);
  row.tooltip = `${line(rootCause.type)}\n${line(rootCause.message, 1000)}`;
  row.iconPath = new vscode.ThemeIcon("zap");
  return [row];
}

function doubtRows({ unexplained = 0, suspects }: FolderFault): Row[] {
  if (unexplained < doubtFrom || suspects.length === 0) return [];
  const row = new Row("May be none of these");
  row.description = percent(unexplained);
  row.tooltip = `Estimated chance that the cause is none of the suspects: ${percent(unexplained)}`;
  row.iconPath = new vscode.ThemeIcon("question");
  return [row];
}

function alsoChangedRows({ folder, result }: Update): Row[] {
  const edits = result?.alsoChanged ?? [];
  if (edits.length === 0 || !result?.faults.length) return [];
  const children = edits.slice(0, shownChanges).map((edit) => {
    const row = new Row(line(edit.label));
    const at = new vscode.Position(Math.max(edit.line - 1, 0), 0);
    const file = vscode.Uri.joinPath(vscode.Uri.parse(folder), edit.path);
    const options = { selection: new vscode.Range(at, at) };
    row.command = { title: "Open", command: "vscode.open", arguments: [file, options] };
    return row;
  });
  if (edits.length > shownChanges)
    children.push(new Row(`and ${edits.length - shownChanges} more`));
  const row = parent("Also changed", `${folder} changed`, children, false);
  row.description = String(edits.length);
  row.tooltip = "Recent edits that nothing ties to a failure";
  row.iconPath = new vscode.ThemeIcon("diff");
  return [row];
}

/** The id lets a row stay open or shut while the result improves. */
function parent(label: string, id: string, children: Row[], open: boolean): Row {
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  const row = new Row(label, open ? Expanded : Collapsed);
  row.id = id;
  row.children = children;
  return row;
}

function faultRow(fault: FolderFault, index: number): Row {
  const { failedTests, folder } = fault;
  const first = failedTests[0] ? testName(failedTests[0]) : "";
  const id = `${index} ${first}`;
  const children = [
    ...causeRows(fault),
    ...marksOf(fault).map(suspectRow),
    ...doubtRows(fault),
    testsRow(fault, `${id} tests`),
  ];
  const row = parent(first, id, children, index < 3);
  row.iconPath = new vscode.ThemeIcon("bug");
  const severalFolders = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
  row.description = [
    failedCount(fault) > 1 && `and ${failedCount(fault) - 1} more`,
    fault.suspects.length === 0 && "no suspect",
    fault.guess && "a guess",
    fault.dismissed && `${fault.dismissed} dismissed`,
    severalFolders && vscode.workspace.getWorkspaceFolder(folder)?.name,
  ]
    .filter(Boolean)
    .join(" · ");
  return row;
}

function suspectRow(mark: Mark): Row {
  const { fault, suspect } = mark;
  // The side bar is narrow, so parameters are shown only to tell overloads apart.
  const overloaded = fault.suspects.some((s) => s !== suspect && nameOf(s) === nameOf(suspect));
  const row = new Row(`#${suspect.rank} ${line(overloaded ? suspect.label : nameOf(suspect))}`);
  row.mark = mark;
  row.contextValue = "suspect";
  row.description = percent(suspect.confidence) + (suspect.changed ? " · edited" : "");
  if (inFile(suspect)) {
    // The quoted line would push the percentage out of sight.
    const file = path.posix.basename(suspect.path);
    row.label = `#${suspect.rank} ${line(file)}:${suspect.line}`;
    row.description += ` ${line(suspect.label.slice(`${file}: `.length))}`;
  }
  row.iconPath = new vscode.ThemeIcon(
    "circle-filled",
    new vscode.ThemeColor(`agentfl.${grade(fault, suspect)}Suspect`),
  );
  row.tooltip = [
    `${suspect.label}, ${path.posix.basename(suspect.path)}:${suspect.line}`,
    `Estimated chance that the fault is here: ${percent(suspect.confidence)}`,
    ...(suspect.editLines ?? []),
    ...suspect.facts,
  ]
    .map((text) => line(text))
    .join("\n");
  row.command = { title: "Go to Suspect", command: "agentfl.show", arguments: [row] };
  return row;
}

function testsRow(fault: FolderFault, id: string): Row {
  const { folder, failedTests, moreFailedTests } = fault;
  const [first] = failedTests;
  // The fault's own row has named it.
  if (first && failedTests.length === 1) return testRow(folder, first, false);
  const tests = failedTests.map((test) => testRow(folder, test, true));
  if (moreFailedTests) tests.push(new Row(`and ${moreFailedTests} more`));
  const row = parent(count(failedCount(fault), "failed test"), id, tests, tests.length <= 3);
  row.iconPath = new vscode.ThemeIcon("beaker");
  return row;
}

function testRow(folder: vscode.Uri, test: FailedTest, named: boolean): Row {
  const message = (test.crashed ? "Crashed: " : "") + (test.message || (test.type ?? "no message"));
  const row = new Row(named ? testName(test) : line(message));
  if (named) row.description = line(message);
  row.tooltip = `${testName(test)}\n${line(message, 1000)}`;
  row.iconPath = new vscode.ThemeIcon("error", new vscode.ThemeColor("testing.iconFailed"));
  row.command = opener(folder, test);
  return row;
}

function warningRow(warning: string): Row {
  const row = new Row(line(warning));
  row.tooltip = line(warning, 2000);
  row.iconPath = new vscode.ThemeIcon("warning");
  return row;
}

function testName(test: FailedTest): string {
  return line(test.label ?? test.name);
}
