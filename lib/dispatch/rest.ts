import { on } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { isAtRest } from "../core/next";
import type { Journal } from "../store/journal";
import type { Growth } from "../store/news";
import type { RunLog } from "../store/run-log";
import { Setback } from "../store/storage-failure";

const RETRY_MS = 500;

/** The run outlasts an outage of the database, and so should the wait for it. */
async function openOnceReachable(journal: Journal, id: string, closed: AbortSignal): Promise<RunLog> {
  for (;;) {
    try {
      return await journal.open(id);
    } catch (error) {
      if (!(error instanceof Setback)) throw error;
      await sleep(RETRY_MS, undefined, { signal: closed });
    }
  }
}

/** Waits until whoever drives the run has brought it to rest, or until `closed` fires. A new run needs no first look. */
export async function untilAtRest(journal: Journal, id: string, closed: AbortSignal, isNew = false): Promise<RunLog> {
  if (closed.aborted) return journal.open(id);
  const growth = on(journal.growth, id, { signal: closed }) as AsyncIterableIterator<[Growth]>;
  try {
    for (let mayRest = !isNew; ; mayRest = (await growth.next()).value[0].resting) {
      if (!mayRest) continue;
      const log = await openOnceReachable(journal, id, closed);
      if (isAtRest(log.state)) return log;
    }
  } catch (error) {
    if (closed.aborted) return journal.open(id);
    throw error;
  } finally {
    await growth.return?.();
  }
}
