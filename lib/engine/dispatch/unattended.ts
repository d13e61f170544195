import type { Database } from "../../store/database";
import { rootOf } from "../runner/steps/inner-run";

export const SWEEP_EVERY_MS = 5000;

/** The runs that have work to do and nobody to do it. Of a run and its inner runs, only the outermost such. */
export async function unattendedRuns(db: Database, isAttended: (id: string) => boolean): Promise<string[]> {
  const unfinished = await db.run.findMany({ where: { status: { in: ["queued", "running"] } }, select: { id: true } });
  const byRoot = new Map<string, string>();
  for (const id of unfinished.map(({ id }) => id).sort()) {
    const root = rootOf(id);
    if (!byRoot.has(root) && !isAttended(root) && !isAttended(id)) byRoot.set(root, id);
  }
  return [...byRoot.values()];
}
