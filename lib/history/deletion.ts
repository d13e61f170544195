import { setImmediate as nextTurn } from "node:timers/promises";
import { isOver, STATUSES } from "../core/run-state";
import { runsNeededByTests } from "../evals/suite";
import type { Prisma } from "../generated/prisma/client";
import type { Database } from "../store/database";

const AT_A_TIME = 500;
const RETENTION = "retention-days";
const HOUR_MS = 3_600_000;

/** Deletes those selected that have ended and that no test needs. An inner run goes only with its parent. */
export async function deleteRuns(db: Database, selected: Prisma.RunWhereInput): Promise<number> {
  const where = { AND: [selected, { parent: null, status: { in: STATUSES.filter(isOver) } }] };
  const needed = await runsNeededByTests(db);
  const ids = (await db.run.findMany({ where, select: { id: true } }))
    .map(({ id }) => id)
    .filter((id) => !needed.has(id));
  for (let at = 0; at < ids.length; at += AT_A_TIME) {
    await db.run.deleteMany({ where: { id: { in: ids.slice(at, at + AT_A_TIME) } } });
    // SQLite blocks while it works, so runs get their turn in between.
    await nextTurn();
  }
  return ids.length;
}

export async function retentionDays(db: Database): Promise<number | null> {
  return JSON.parse((await db.setting.findUnique({ where: { key: RETENTION } }))?.value ?? "null");
}

export async function setRetentionDays(db: Database, days: number | null): Promise<void> {
  const value = JSON.stringify(days);
  await db.setting.upsert({ where: { key: RETENTION }, create: { key: RETENTION, value }, update: { value } });
  await deleteExpiredRuns(db);
}

export async function deleteExpiredRuns(db: Database): Promise<void> {
  const days = await retentionDays(db);
  if (days !== null) await deleteRuns(db, { createdAt: { lt: new Date(Date.now() - days * 24 * HOUR_MS) } });
}
