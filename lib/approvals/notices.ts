// A notice is a row for one open question, by which its expiry and its announcement are found without reading any log.
// The log has the last word: whoever acts on a notice looks there first.

import { setImmediate as nextTurn } from "node:timers/promises";
import { Refusal } from "../core/refusal";
import { pendingOf } from "../core/run-state";
import type { Prisma } from "../generated/prisma/client";
import type { Database } from "../store/database";
import type { Journal } from "../store/journal";
import { announceDue, isAnnounced, type Services } from "./announce";
import { denyExpired } from "./expiry";
import { questionsOf } from "./questions";
import { webhookOf } from "./webhook";

const AT_A_TIME = 200;
const SWEEP_EVERY_MS = 60_000;

/** The runs whose notices may be out of date. Losing it loses nothing, since the sweep finds them again. */
type Backlog = { runs: Set<string>; sweptAt: number };

const backlogs = new WeakMap<Journal, Backlog>();

function follow(journal: Journal): Backlog {
  const backlog = { runs: new Set<string>(), sweptAt: 0 };
  backlogs.set(journal, backlog);
  journal.commits.on("commit", ({ id, events, state }) => {
    const answers = events.some(({ type }) => type === "decided" || type === "stop-requested");
    if (!state.started.parent && (answers || pendingOf(state).length > 0)) backlog.runs.add(id);
  });
  return backlog;
}

export async function attendToQuestions(services: Services): Promise<void> {
  const backlog = backlogs.get(services.journal) ?? follow(services.journal);
  if (Date.now() - backlog.sweptAt > SWEEP_EVERY_MS) {
    for (const id of await runsAheadOfNotices(services.db)) backlog.runs.add(id);
    backlog.sweptAt = Date.now();
  }
  const ids = [...backlog.runs].slice(0, AT_A_TIME);
  for (const id of ids) backlog.runs.delete(id);
  if (ids.length > 0) await updateNotices(services, ids);
  await denyExpired(services);
  await announceDue(services);
}

/** Waiting runs that stored something after their last noticed question, as when a process died before noticing. */
async function runsAheadOfNotices(db: Database): Promise<string[]> {
  const latest = await db.eventBatch.groupBy({
    by: ["runId"],
    where: { run: { status: "waiting", parent: null } },
    _max: { seq: true },
  });
  const noticed = await db.notice.groupBy({ by: ["runId"], _max: { seq: true } });
  const reached = new Map(noticed.map(({ runId, _max }) => [runId, _max.seq]));
  return latest.filter(({ runId, _max }) => (reached.get(runId) ?? -1) < (_max.seq ?? 0)).map(({ runId }) => runId);
}

async function updateNotices(services: Services, ids: string[]): Promise<void> {
  const { db } = services;
  const webhook = await webhookOf(services);
  const writes: Prisma.PrismaPromise<unknown>[] = [];
  for (const runId of ids) {
    // SQLite blocks while it works, so runs get their turn in between.
    await nextTurn();
    const run = await questionsOf(db, runId).catch((error) => {
      if (!(error instanceof Refusal && error.code === "not_found")) throw error;
    });
    if (!run) continue;
    // Another process may have noticed a question that is newer than the log read here.
    const closed = { lt: run.state.seq, notIn: run.questions.map(({ seq }) => seq) };
    writes.push(db.notice.deleteMany({ where: { runId, seq: closed } }));
    for (const question of run.questions) {
      const { seq, askedAt, expiresAt } = question;
      const announced = webhook && askedAt.getTime() >= webhook.since && (await isAnnounced(services, run, question));
      const create = { runId, seq, expiresAt, dueAt: announced ? askedAt : null };
      writes.push(db.notice.upsert({ where: { runId_seq: { runId, seq } }, create, update: { seq } }));
    }
  }
  await db.$transaction(writes);
}
