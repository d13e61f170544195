import { on } from "node:events";
import { isAtRest } from "../core/next";
import type { Journal } from "../store/journal";
import type { Growth } from "../store/news";
import type { RunLog } from "../store/run-log";
import { Setback } from "../store/storage-failure";

/** Waits until whoever drives the run has brought it to rest, or until `closed` fires. A new run needs no first look. */
export async function untilAtRest(journal: Journal, id: string, closed: AbortSignal, isNew = false): Promise<RunLog> {
  if (closed.aborted) return journal.open(id);
  const growth = on(journal.growth, id, { signal: closed }) as AsyncIterableIterator<[Growth]>;
  try {
    for (let mayRest = !isNew; ; mayRest = (await growth.next()).value[0].resting) {
      if (!mayRest) continue;
      // If the database is away, its return is announced like growth.
      const log = await journal
        .open(id)
        .catch((error) => (error instanceof Setback ? undefined : Promise.reject(error)));
      if (log && isAtRest(log.state)) return log;
    }
  } catch (error) {
    if (closed.aborted) return journal.open(id);
    throw error;
  } finally {
    await growth.return?.();
  }
}
