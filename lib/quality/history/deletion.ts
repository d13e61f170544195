import { setImmediate as nextTurn } from "node:timers/promises";
import { isOver, STATUSES } from "../../core/run/run-state";
import type { Prisma } from "../../generated/prisma/client";
import type { Database } from "../../store/database";
import { readSetting, writeSetting } from "../../store/database";
import { deleteUnusedFiles } from "../../store/files";
import { deleteEmptyConversations } from "../../store/runs/conversations";

const AT_A_TIME = 500;
const RETENTION = "retention-days";
const HOUR_MS = 3_600_000;

/** Deletes those selected that have ended. An inner run goes only with its parent. */
export async function deleteRuns(db: Database, selected: Prisma.RunWhereInput): Promise<number> {
  const where = { AND: [selected, { parent: null, status: { in: STATUSES.filter(isOver) } }] };
  let deleted = 0;
  for (let after = ""; ; ) {
    const page = await db.run.findMany({
      where: { ...where, id: { gt: after } },
      select: { id: true, conversation: true },
      orderBy: { id: "asc" },
      take: AT_A_TIME,
    });
    const ids = page.map(({ id }) => id);
    deleted += (await db.run.deleteMany({ where: { id: { in: ids } } })).count;
    await deleteEmptyConversations(
      db,
      page.map(({ conversation }) => conversation),
    );
    const last = page[AT_A_TIME - 1];
    if (!last) break;
    after = last.id;
    // SQLite blocks the event loop while it works, so this lets runs continue in between.
    await nextTurn();
  }
  if (deleted > 0) await deleteUnusedFiles(db);
  return deleted;
}

export async function retentionDays(db: Database): Promise<number | null> {
  return JSON.parse((await readSetting(db, RETENTION)) ?? "null");
}

export async function setRetentionDays(db: Database, days: number | null): Promise<void> {
  await writeSetting(db, RETENTION, JSON.stringify(days));
  await deleteExpiredRuns(db);
}

export async function deleteExpiredRuns(db: Database): Promise<void> {
  const days = await retentionDays(db);
  if (days !== null) await deleteRuns(db, { createdAt: { lt: new Date(Date.now() - days * 24 * HOUR_MS) } });
}
