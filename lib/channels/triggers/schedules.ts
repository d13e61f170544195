import { DUE_IN_BACKUP, type Schedule } from "../../core/definitions/trigger";
import { isConflict, ReinsError } from "../../core/errors";
import { isOver, type Status } from "../../core/run/run-state";
import type { GlobalServices } from "../../engine/runner/runner";
import { logger } from "../../platform/logger";
import { runOfKey } from "../../store/idempotency";
import { fire, type TriggerMessage } from "./fire";
import { actorFor, fromRow, type StoredTrigger } from "./store";

const BATCH_SIZE = 200;

type DueSchedule = StoredTrigger<Schedule> & { dueAt: Date };

export async function fireDueSchedules(services: GlobalServices): Promise<void> {
  const rows = await services.db.trigger.findMany({
    where: { dueAt: { lte: new Date() } },
    orderBy: { dueAt: "asc" },
    take: BATCH_SIZE,
  });
  for (const row of rows) {
    await fireAndAdvance(services, fromRow(row) as DueSchedule).catch((err) =>
      logger.error({ err, trigger: row.id }, "A schedule could not fire, and stays due"),
    );
  }
}

/**
 * The due time is the run's idempotency key, and advances only after the run is stored. So a second attempt, after a
 * crash or in another process, finds the same run. The next due time is in the future, so missed firings become one.
 */
async function fireAndAdvance(services: GlobalServices, schedule: DueSchedule): Promise<void> {
  const { id, spec, dueAt } = schedule;
  if (dueAt > DUE_IN_BACKUP) {
    await fire(services, schedule, () => prepareMessage(services, schedule)).catch((error) => {
      // A conflict, such as an unpublished agent, skips this firing. After other errors it stays due and is retried.
      if (!isConflict(error)) throw error;
    });
  }
  const { nextTime } = await import("./cron");
  const next = nextTime(spec, new Date(Math.max(Date.now(), dueAt.getTime())));
  await services.db.trigger.updateMany({ where: { id, dueAt }, data: { dueAt: next } });
}

async function prepareMessage({ db }: GlobalServices, schedule: DueSchedule): Promise<TriggerMessage> {
  const by = actorFor(schedule);
  const [key, fingerprint] = [schedule.dueAt.toISOString(), "due"];
  const last = await db.run.findFirst({
    where: { startedBy: by.id },
    select: { id: true, status: true },
    orderBy: { createdAt: "desc" },
  });
  const wouldOverlap = last && !isOver(last.status as Status) && !schedule.spec.overlap;
  // The unfinished run may be this same firing, from an earlier attempt.
  if (wouldOverlap && last.id !== (await runOfKey(db, by, key, fingerprint)))
    throw new ReinsError("conflict", `Skipped, since its last run was still ${last.status}.`);
  return { input: schedule.spec.message, idempotency: { key, fingerprint } };
}
