import type { Database } from "../../store/database";
import type { RecurringTask } from "../runner/dispatcher";
import { rootOf } from "../runner/steps/inner-run";

const SWEEP_EVERY_MS = 5000;

/** The sweep resumes runs that were abandoned, for example by a crash. */
export const sweepTask = (work: RecurringTask["work"]): RecurringTask => ({
  name: "sweep",
  everyMs: SWEEP_EVERY_MS,
  work,
});

/** The unfinished runs that no process is driving. Of a run and its inner runs, it returns only the outermost. */
export async function abandonedRuns(db: Database, isDriven: (id: string) => boolean): Promise<string[]> {
  const unfinished = await db.run.findMany({ where: { status: { in: ["queued", "running"] } }, select: { id: true } });
  const byRoot = new Map<string, string>();
  for (const id of unfinished.map(({ id }) => id).sort()) {
    const root = rootOf(id);
    if (!byRoot.has(root) && !isDriven(root) && !isDriven(id)) byRoot.set(root, id);
  }
  return [...byRoot.values()];
}
