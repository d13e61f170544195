import { attendToQuestions } from "../approvals/notices";
import { deleteExpiredRuns } from "../history/deletion";
import type { Stores } from "../runner/live-run";
import type { Runner } from "../runner/runner";
import { forgetOldCounters } from "../store/counters";
import { forgetOldReceipts } from "../store/receipts";
import { logger } from "../telemetry/log";
import { fireDueSchedules } from "../triggers/schedules";

type Services = Stores & { runner: Runner; publicUrl?: string };

/** Work that is done again and again. Each chore is safe to cut short, and to do in two processes at once. */
const CHORES: Record<string, { everyMs: number; work(services: Services): Promise<unknown> }> = {
  schedules: { everyMs: 1000, work: fireDueSchedules },
  questions: { everyMs: 1000, work: attendToQuestions },
  tidying: {
    everyMs: 3_600_000,
    work: ({ db }) => Promise.all([deleteExpiredRuns(db), forgetOldCounters(db), forgetOldReceipts(db)]),
  },
};

export function startChores(services: Services): void {
  for (const [chore, { everyMs, work }] of Object.entries(CHORES)) {
    const again = () =>
      work(services)
        .catch((err) => logger.error({ err, chore }, "A chore failed"))
        .then(() => setTimeout(again, everyMs).unref());
    void again();
  }
}
