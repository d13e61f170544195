import { announcementSender } from "../approvals/announcements";
import { denyExpired, scheduleNewRequests } from "../approvals/timers";
import { ANNOUNCEMENT } from "../approvals/webhook";
import { deleteUnused } from "../building/catalog/unused";
import { fireDueSchedules } from "../channels/triggers/schedules";
import type { Jobs } from "../engine/jobs/jobs";
import { Outbox } from "../engine/outbox/outbox";
import type { RecurringTask } from "../engine/runner/dispatcher";
import type { GlobalServices } from "../engine/runner/runner";
import { deleteExpiredRuns } from "../quality/history/deletion";
import { deleteOldCounters } from "../store/counters";
import { readSetting, writeSetting } from "../store/database";
import { deleteUnusedFiles } from "../store/files";
import { deleteOldRequestKeys } from "../store/idempotency";
import { deleteOldTotals } from "../store/totals";

/** The address of the server that started last. A worker without REINS_URL uses it in the links that it sends. */
const PUBLIC_URL = "public-url";

/** BullMQ stores a schedule under each name, so renaming a task would leave its old schedule behind. */
export async function recurringTasks(
  services: GlobalServices,
  jobs: Jobs,
  publicUrl?: string,
): Promise<RecurringTask[]> {
  const { db } = services;
  if (db.shared && publicUrl) await writeSetting(db, PUBLIC_URL, publicUrl);
  const readPublicUrl = async () => publicUrl ?? (await readSetting(db, PUBLIC_URL)) ?? "";
  const outbox = new Outbox(db, { [ANNOUNCEMENT]: announcementSender(services, readPublicUrl) });
  return [
    { name: "schedules", everyMs: 1000, work: () => fireDueSchedules(services) },
    { name: "questions", everyMs: 1000, work: () => scheduleNewRequests(services).then(() => denyExpired(services)) },
    { name: "outbox", everyMs: 1000, work: () => outbox.sendDue() },
    { name: "jobs", everyMs: 1000, work: () => jobs.resumeAbandoned() },
    { name: "unused", everyMs: 6 * 3_600_000, work: () => deleteUnused(services) },
    {
      name: "tidying",
      everyMs: 3_600_000,
      work: () =>
        Promise.all([
          deleteExpiredRuns(db),
          deleteOldCounters(db),
          deleteOldRequestKeys(db),
          deleteOldTotals(db),
          deleteUnusedFiles(db),
        ]),
    },
  ];
}
