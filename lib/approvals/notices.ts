// The journal keeps a notice for each open question, by which its expiry and its announcement are found without reading
// any log. The log has the last word: whoever acts on a notice looks there first.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { RunServices } from "../engine/runner/runner";
import type { Prisma } from "../generated/prisma/client";
import { announceDue, isAnnounced } from "./announce";
import { denyExpired } from "./expiry";
import { openRequestsOf } from "./open-requests";
import { webhookOf } from "./webhook";

const AT_A_TIME = 500;

export async function attendToQuestions(services: RunServices & { publicUrl?: string }): Promise<void> {
  await schedule(services);
  await denyExpired(services);
  await announceDue(services);
}

/** Works out when new questions expire, and whether they are announced. */
async function schedule(stores: RunServices): Promise<void> {
  const { db } = stores;
  // In one order everywhere, so that two processes cannot deadlock.
  const fresh = await db.notice.findMany({
    where: { scheduled: false },
    orderBy: [{ runId: "asc" }, { seq: "asc" }],
    take: AT_A_TIME,
  });
  if (fresh.length === 0) return;
  const webhook = await webhookOf(stores);
  const writes: Prisma.PrismaPromise<unknown>[] = [];
  for (const { runId, seq } of fresh) {
    // SQLite blocks while it works, so runs get their turn in between.
    await nextTurn();
    const run = await openRequestsOf(db, runId);
    const question = run.requests.find((open) => open.seq === seq);
    const announced =
      question && webhook && question.askedAt.getTime() >= webhook.since && (await isAnnounced(stores, run, question));
    const data = { scheduled: true, expiresAt: question?.expiresAt, dueAt: announced ? question.askedAt : null };
    writes.push(db.notice.updateMany({ where: { runId, seq, scheduled: false }, data }));
  }
  await db.$transaction(writes);
}
