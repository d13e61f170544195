// A notice is a row for one open question, by which its expiry and its announcement are found without reading any log.
// The log has the last word: whoever acts on a notice looks there first.

import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../core/refusal";
import { pendingOf } from "../core/run-state";
import type { Prisma } from "../generated/prisma/client";
import type { Database } from "../store/database";
import type { Journal } from "../store/journal";
import { logger } from "../telemetry/log";
import { announceDue, isAnnounced, type Services } from "./announce";
import { denyExpired } from "./expiry";
import { questionsOf } from "./questions";
import { webhookOf } from "./webhook";

const AT_A_TIME = 200;
/** Lets the questions of many runs share a write. */
const GATHER_MS = 100;
const SWEEP_EVERY_MS = 60_000;

/** Keeps notices up with this process's commits. What it misses, as when it is killed, any process's sweep finds. */
class Follower {
  readonly #behind = new Set<string>();
  #busy = false;
  #sweptAt = 0;

  constructor(private readonly services: Services) {
    services.journal.commits.on("commit", ({ id, events, state }) => {
      const answers = events.some(({ type }) => type === "decided" || type === "stop-requested");
      if (!state.started.parent && (answers || pendingOf(state).length > 0)) void this.#catchUp([id]);
    });
  }

  async sweepIfDue(): Promise<void> {
    if (Date.now() - this.#sweptAt < SWEEP_EVERY_MS) return;
    this.#sweptAt = Date.now();
    void this.#catchUp(await runsAheadOfNotices(this.services.db));
  }

  async #catchUp(ids: string[]): Promise<void> {
    for (const id of ids) this.#behind.add(id);
    if (this.#busy) return;
    this.#busy = true;
    while (this.#behind.size > 0) {
      await sleep(GATHER_MS, undefined, { ref: false });
      // In one order everywhere, so that two processes cannot deadlock.
      const batch = [...this.#behind].slice(0, AT_A_TIME).sort();
      for (const id of batch) this.#behind.delete(id);
      await updateNotices(this.services, batch).catch((err) => logger.error({ err }, "Questions could not be noticed"));
    }
    this.#busy = false;
  }
}

const followers = new WeakMap<Journal, Follower>();

/** For every process that drives runs. Calling it again changes nothing. */
export function followQuestions(services: Services): Follower {
  const follower = followers.get(services.journal) ?? new Follower(services);
  followers.set(services.journal, follower);
  return follower;
}

export async function attendToQuestions(services: Services): Promise<void> {
  await followQuestions(services).sweepIfDue();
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
