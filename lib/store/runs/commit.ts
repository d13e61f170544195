import { stringifyJson } from "../../core/json/json";
import type { RunEvent } from "../../core/run/events";
import { isIdle } from "../../core/run/next";
import { pendingApprovals, type RunState, statusOf } from "../../core/run/run-state";
import type { Prisma } from "../../generated/prisma/client";
import type { Database } from "../database";
import { insertRows } from "../insert-rows";
import { type Appended, notifyOthers } from "../notifications";
import { conversationRowOf } from "./conversations";
import type { RunLog } from "./run-log";
import { identityOf, PROGRESS_COLUMNS, progressOf, toolUsesOf } from "./run-rows";

/** One run's part of a transaction. `state` is the state after `events`. */
export type Commit = { log: RunLog; id: string; events: RunEvent[]; state: RunState; appended: Appended };

export function takeCommit(log: RunLog): Commit {
  const { id, state, sent } = log;
  return { log, id, state, events: log.unsaved.splice(0), appended: { seq: sent, idle: isIdle(state) } };
}

const rowOf = ({ id, state, log }: Commit) => ({
  id,
  callerTokens: state.ended ? null : log.callerTokens,
  ...identityOf(state),
  ...progressOf(state),
});

/** A notice stands for each open question of an outermost run, so that nothing has to read logs to find them. */
function noticesOf(db: Database, commits: Commit[]): Prisma.PrismaPromise<unknown>[] {
  const asking = commits.filter(
    ({ state, events }) =>
      !state.started.parent &&
      (state.steps.at(-1)?.calls.some(({ asked }) => asked) || events.some(({ type }) => type === "decided")),
  );
  if (asking.length === 0) return [];
  const open = asking.flatMap(({ id, state, appended: growth }) =>
    pendingApprovals(state).map(({ seq }) => ({ runId: id, seq, isNew: seq >= growth.seq })),
  );
  const kept = open.filter(({ isNew }) => !isNew).map(({ runId, seq }) => ({ runId, seq }));
  const added = open.filter(({ isNew }) => isNew).map(({ runId, seq }) => ({ runId, seq }));
  return [
    db.notice.deleteMany({ where: { runId: { in: asking.map(({ id }) => id) }, NOT: kept } }),
    ...insertRows(db, "Notice", added),
  ];
}

function filesNamedIn(event: RunEvent): string[] {
  if (event.type === "started") return event.test?.mocks.flatMap(({ file }) => file ?? []) ?? [];
  return event.type === "call-finished" && event.file ? [event.file] : [];
}

/** A run holds every file that its events name, also those that came from a fork's origin or with a test's mocks. */
const runFilesOf = ({ id, events }: Commit) =>
  [...new Set(events.flatMap(filesNamedIn))].map((fileId) => ({ runId: id, fileId }));

export function statementsOf(db: Database, commits: Commit[]): Prisma.PrismaPromise<unknown>[] {
  // A run's row is brought up to date only when its status changes.
  const summarised = commits.filter(({ log, state }) => log.savedStatus !== statusOf(state));
  const created = summarised.filter(({ log }) => !log.savedStatus);
  const changed = summarised.filter(({ log }) => log.savedStatus);
  const batches = commits.map(({ id, appended: growth, events }) => ({
    runId: id,
    seq: growth.seq,
    events: stringifyJson(events),
  }));
  return [
    ...insertRows(
      db,
      "Conversation",
      // Runs that race for one turn have the same conversation, and one statement cannot write a row twice.
      [
        ...new Map(
          created.flatMap(({ state }) => conversationRowOf(state.started) ?? []).map((row) => [row.id, row]),
        ).values(),
      ],
      { key: ["id"], update: ["context"] },
    ),
    ...insertRows(db, "Run", created.map(rowOf)),
    // These keys refuse a second writer, and a run that has been deleted.
    ...insertRows(db, "EventBatch", batches),
    // And this one, a file that has been deleted.
    ...insertRows(db, "RunFile", commits.flatMap(runFilesOf), { key: ["runId", "fileId"], update: ["fileId"] }),
    ...insertRows(db, "Run", changed.map(rowOf), { key: ["id"], update: PROGRESS_COLUMNS }),
    ...insertRows(
      db,
      "ToolUse",
      summarised.flatMap(({ id, state }) => toolUsesOf(id, state)),
      { key: ["runId", "tool"], update: ["calls", "errors", "ms"] },
    ),
    ...noticesOf(db, commits),
    ...notifyOthers(
      db,
      commits.map(({ id, appended: growth }) => ({ run: id, growth })),
    ),
  ];
}
