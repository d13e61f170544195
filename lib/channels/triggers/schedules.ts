import { DUE_IN_BACKUP, type Schedule } from "../../core/definitions/trigger";
import { isConflict, ReinsError } from "../../core/errors";
import { isOver, type Status } from "../../core/run/run-state";
import type { RunServices } from "../../engine/runner/runner";
import { logger } from "../../platform/logger";
import { runIdFor } from "../../store/idempotency";
import { fire } from "./fire";
import { actorFor, fromRow, type StoredTrigger } from "./store";

const AT_A_TIME = 200;

type Due = StoredTrigger<Schedule> & { dueAt: Date };

export async function fireDueSchedules(services: RunServices): Promise<void> {
  const rows = await services.db.trigger.findMany({
    where: { dueAt: { lte: new Date() } },
    orderBy: { dueAt: "asc" },
    take: AT_A_TIME,
  });
  for (const row of rows) {
    await fireAndAdvance(services, fromRow(row) as Due).catch((err) =>
      logger.error({ err, trigger: row.id }, "A schedule could not fire, and stays due"),
    );
  }
}

/**
 * The due time moves only once its run is stored, under an id that the due time decides. So whoever comes second, after
 * a kill or at the same moment, finds that run. It moves past the present, which makes one firing of all that were missed.
 */
async function fireAndAdvance(services: RunServices, schedule: Due): Promise<void> {
  const { id, spec, dueAt } = schedule;
  if (dueAt > DUE_IN_BACKUP) {
    await fire(services, schedule, () => requestOf(services, schedule)).catch((error) => {
      // A conflict, such as an agent that is not published, costs this firing. Anything else passes, and is tried again.
      if (!isConflict(error)) throw error;
    });
  }
  const { nextTime } = await import("./cron");
  const next = nextTime(spec, new Date(Math.max(Date.now(), dueAt.getTime())));
  await services.db.trigger.updateMany({ where: { id, dueAt }, data: { dueAt: next } });
}

async function requestOf({ db }: RunServices, schedule: Due) {
  const by = actorFor(schedule);
  const id = await runIdFor(db, by, schedule.dueAt.toISOString(), "due");
  const last = await db.run.findFirst({
    where: { startedBy: by.id },
    select: { id: true, status: true },
    orderBy: { createdAt: "desc" },
  });
  if (last && last.id !== id && !isOver(last.status as Status) && !schedule.spec.overlap)
    throw new ReinsError("conflict", `Skipped, since its last run was still ${last.status}.`);
  return { id, input: schedule.spec.message };
}
