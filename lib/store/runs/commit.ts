import { stringifyJson } from "../../core/json/json";
import type { RunEvent } from "../../core/run/events";
import { isIdle } from "../../core/run/next";
import { pendingApprovals, type RunState, type Status, statusOf } from "../../core/run/run-state";
import type { Database, Statement } from "../database";
import { insertRows } from "../insert-rows";
import { type Appended, notifyOthers } from "../notifications";
import { settleTotals } from "../totals";
import { conversationRowOf } from "./conversations";
import { identityOf, PROGRESS_COLUMNS, progressOf, toolUsesOf } from "./run-rows";

/** One run's part of a transaction. */
export type Commit = {
  id: string;
  /** The position of the first of `events` in the log. */
  seq: number;
  events: RunEvent[];
  /** The state after `events`. */
  state: RunState;
  /** The status in the run's row before this commit. A new run has no row. */
  storedStatus?: Status;
  callerTokens: string | null;
};

export const appendedBy = ({ seq, state }: Commit): Appended => ({ seq, idle: isIdle(state) });

const runRowOf = ({ id, state, callerTokens }: Commit) => ({
  id,
  callerTokens: state.ended ? null : callerTokens,
  ...identityOf(state),
  ...progressOf(state),
});

/** Keeps one row for each open approval request of an outermost run, so that the inbox does not have to read logs. */
function openApprovalStatements(db: Database, commits: Commit[]): Statement[] {
  const affected = commits.filter(
    ({ state, events }) =>
      !state.started.parent &&
      (state.steps.at(-1)?.calls.some(({ asked }) => asked) || events.some(({ type }) => type === "decided")),
  );
  if (affected.length === 0) return [];
  const open = affected.flatMap((commit) =>
    pendingApprovals(commit.state).map(({ seq }) => ({ row: { runId: commit.id, seq }, isNew: seq >= commit.seq })),
  );
  const kept = open.filter(({ isNew }) => !isNew).map(({ row }) => row);
  const added = open.filter(({ isNew }) => isNew).map(({ row }) => row);
  return [
    db.openApproval.deleteMany({ where: { runId: { in: affected.map(({ id }) => id) }, NOT: kept } }),
    ...insertRows(db, "Notice", added),
  ];
}

function filesNamedIn(event: RunEvent): string[] {
  if (event.type === "started") return event.test?.mocks.flatMap(({ file }) => file ?? []) ?? [];
  return event.type === "call-finished" && event.file ? [event.file] : [];
}

/** A run keeps every file that its events name, including files from a fork's origin and from a test's mocks. */
const runFilesOf = ({ id, events }: Commit) =>
  [...new Set(events.flatMap(filesNamedIn))].map((fileId) => ({ runId: id, fileId }));

/** The statements that store the events, and update everything that is derived from them. */
export function statementsOf(db: Database, commits: Commit[]): Statement[] {
  // A run's row is updated only when its status changes.
  const summarised = commits.filter(({ storedStatus, state }) => storedStatus !== statusOf(state));
  const created = summarised.filter(({ storedStatus }) => !storedStatus);
  const changed = summarised.filter(({ storedStatus }) => storedStatus);
  const batches = commits.map(({ id, seq, events }) => ({ runId: id, seq, events: stringifyJson(events) }));
  // Runs that race for the same turn have the same conversation, and one statement cannot write a row twice.
  const conversations = new Map(
    created.flatMap(({ state }) => conversationRowOf(state.started) ?? []).map((row) => [row.id, row]),
  );
  return [
    ...insertRows(db, "Conversation", [...conversations.values()], { key: ["id"], update: ["context"] }),
    ...insertRows(db, "Run", created.map(runRowOf)),
    // The primary key rejects a second writer of a `seq`. The foreign key rejects a run that has been deleted.
    ...insertRows(db, "EventBatch", batches),
    // The foreign key rejects a file that has been deleted.
    ...insertRows(db, "RunFile", commits.flatMap(runFilesOf), { key: ["runId", "fileId"], update: ["fileId"] }),
    ...insertRows(db, "Run", changed.map(runRowOf), { key: ["id"], update: PROGRESS_COLUMNS }),
    ...insertRows(
      db,
      "ToolUse",
      summarised.flatMap(({ id, state }) => toolUsesOf(id, state)),
      { key: ["runId", "tool"], update: ["calls", "errors", "ms"] },
    ),
    ...openApprovalStatements(db, commits),
    ...commits.flatMap(({ id, events, state }) => settleTotals(db, id, events, state)),
    ...notifyOthers(
      db,
      commits.map((commit) => ({ run: commit.id, appended: appendedBy(commit) })),
    ),
  ];
}
