import { attendToQuestions } from "../approvals/notices";
import { deleteUnused } from "../building/catalog/unused";
import { fireDueSchedules } from "../channels/triggers/schedules";
import type { RecurringTask } from "../engine/runner/dispatcher";
import type { RunServices } from "../engine/runner/runner";
import { deleteExpiredRuns } from "../quality/history/deletion";
import { forgetOldCounters } from "../store/counters";
import { readSetting, writeSetting } from "../store/database";
import { deleteUnusedFiles } from "../store/files";
import { forgetOldReceipts } from "../store/idempotency";

/** Where a server was last reached, for the links of a worker that has no REINS_URL. */
const PUBLIC_URL = "public-url";

export async function recurringTasks(services: RunServices, publicUrl?: string): Promise<RecurringTask[]> {
  const { db } = services;
  if (db.shared && publicUrl) await writeSetting(db, PUBLIC_URL, publicUrl);
  const withUrl = async () => ({
    ...services,
    publicUrl: publicUrl ?? (await readSetting(db, PUBLIC_URL)),
  });
  return [
    { name: "schedules", everyMs: 1000, work: () => fireDueSchedules(services) },
    { name: "questions", everyMs: 1000, work: async () => attendToQuestions(await withUrl()) },
    { name: "unused", everyMs: 6 * 3_600_000, work: () => deleteUnused(services) },
    {
      name: "tidying",
      everyMs: 3_600_000,
      work: () =>
        Promise.all([deleteExpiredRuns(db), forgetOldCounters(db), forgetOldReceipts(db), deleteUnusedFiles(db)]),
    },
  ];
}
